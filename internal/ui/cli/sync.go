package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sync"
)

func cacheCommand(e *env) *cobra.Command {
	return noun("cache", "Free what is disposable", cachePrune(e))
}

func connect(e *env) *cobra.Command {
	var req sync.ConnectRequest
	c := e.command("connect REMOTE", `Set this machine's memory remote

REMOTE is OWNER/REPO on GitHub (or on GH_HOST), reached with gh's token, or any
git URL or path, reached with your own git credentials. One remote holds many
projects. Nothing is uploaded until you run "dipper share" in one.

With --encrypt the host can read nothing. It makes a key, which "dipper key show"
prints, and which every other machine gives with --key-from or in DIPPER_KEY.`,
		"dipper connect OWNER/memory --create", "dipper connect OWNER/memory --create --encrypt",
		"dipper connect OWNER/memory --key-from key.txt", "dipper connect git@git.example.com:team/memory.git").args(&req.Remote)
	c.Flags().BoolVar(&req.Create, "create", false, "make it: private on GitHub, or bare at a path")
	c.Flags().BoolVar(&req.Encrypt, "encrypt", false, "encrypt all that goes there; it must hold no project yet")
	c.textFrom("key-from", "read an encrypted remote's key from a `FILE`, or - for standard input", &req.Key)
	c.then(func([]string) error {
		if e.interactive() {
			req.Login = e.runOnTerminal
		}
		return nil
	})
	return run(c, &req, sync.Connect, func(p *printer, r sync.Connected) {
		verb := "Connected to"
		if r.Created {
			verb = "Created and connected to"
		}
		if r.Private {
			p.line("%s %s, which is private.", verb, p.bold(*r.GitHub))
		} else {
			p.line("%s %s.", verb, p.bold(r.Remote))
		}
		switch {
		case r.NewKey:
			p.line("%s", p.yellow("It is encrypted, with a key that only this machine has. Keep what `dipper key show` prints in a password manager: without it, nobody can read the remote."))
		case r.KeyNotKept:
			p.line("It is encrypted with the key in DIPPER_KEY, which is not stored: keep that set.")
		case r.Encrypted:
			p.line("It is encrypted, and this machine has its key.")
		case !r.Private:
			p.line("%s", p.yellow("Dipper cannot check that this remote is private. Whoever can read it can read all that you share."))
		}
		if r.Shared > 0 {
			p.line("Syncing with it: %s.", text.Count(r.Shared, "project"))
		}
		if r.SharedElsewhere > 0 {
			p.line("Shared with another remote, and now not syncing: %s.", text.Count(r.SharedElsewhere, "project"))
		}
		if r.PersonalElsewhere {
			p.line("Your personal memory was shared with another remote, and syncs again after `dipper share --personal`.")
		}
		p.line("Upload a project with `dipper share`, or fetch one with `dipper attach`.")
	})
}

func disconnect(e *env) *cobra.Command {
	c := e.command("disconnect", "Stop syncing; every project stays, here and on the remote", "dipper disconnect")
	return run(c, &struct{}{}, sync.Disconnect, func(p *printer, r sync.Disconnected) {
		if r.Remote == nil {
			p.line("This machine had no remote.")
			return
		}
		p.line("Disconnected from %s. Everything stays on this machine; connect to it again to go on syncing.", *r.Remote)
	})
}

func share(e *env) *cobra.Command {
	var req memory.Transfer
	c := e.command("share", `Upload this project's memory, and keep it in sync from now on

Only this project's events go: no other project, and none of this machine's
cursors, paths or lists of dirty files.`, "dipper share")
	send := orPersonal(c, "share your personal notes instead; whoever can read the remote can read them", sync.Share)
	return runTransfer(c, &req, &req, send, func(p *printer, r sync.Synced) {
		name := r.ProjectID
		if name == project.PersonalID {
			name = "--personal"
		}
		p.line("Shared with %s. On another machine, connect to it and run `dipper attach %s`.", p.bold(r.Remote), name)
		p.synced(r)
	})
}

func attach(e *env) *cobra.Command {
	var req sync.AttachRequest
	c := e.command("attach [PROJECT_ID]", `Fetch a shared project, and link this checkout to it

Without an id it takes the remote's only project, or the one that was made for
this repository. It never makes a project.`, "dipper attach", "dipper attach 0b7e6a52").args(&req.ProjectID)
	c.then(func([]string) error {
		if e.interactive() {
			req.Pick = func(labels []string) (int, bool) { return e.pickNumbered(c.Context(), "Attach which project?", labels) }
		}
		return nil
	})
	fetch := orPersonal(c, "fetch your personal notes instead, and share this machine's from now on", sync.Attach)
	return runTransfer(c, &req, &req.Transfer, fetch, func(p *printer, r sync.Attached) {
		if r.ProjectID == project.PersonalID {
			p.line("Fetched %s of your personal memory, which syncs with %s from now on.", text.Count(r.Received, "event"), p.bold(r.Remote))
			return
		}
		p.line("Attached %s with %s, and linked this checkout.", p.bold(r.Name), text.Count(r.Cards, "card"))
		p.field("Project", r.ProjectID)
		p.line("See where it stands with `dipper orient`.")
	})
}

func syncNow(e *env) *cobra.Command {
	var req memory.Transfer
	c := e.command("sync", `Fetch, merge and push now

A shared project syncs by itself, so this is for when you want to be sure. It
never stops on a conflict. It exits 4 if the remote could not be brought in step.`, "dipper sync", "dipper sync status")
	c.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			return needVerb(cmd, args)
		}
		return nil
	}
	c.AddCommand(syncStatus(e), background(e))
	return runTransfer(c, &req, &req, orPersonal(c, "sync your personal notes instead", sync.Now), (*printer).synced)
}

// runTransfer is run for a command that may keep the user waiting on the network.
func runTransfer[Q, R any](c *command, req *Q, t *memory.Transfer, call func(context.Context, *memory.Memory, Q) (R, error), render func(*printer, R)) *cobra.Command {
	var timeout time.Duration
	c.timeout(&timeout, "give up after this `DURATION`, such as 30s (default: when the remote falls silent)")
	return run(c, req, func(ctx context.Context, m *memory.Memory, _ Q) (R, error) {
		if timeout > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, timeout)
			defer cancel()
		}
		var wipe func()
		t.Progress, wipe = c.env.meter()
		defer wipe()
		return call(ctx, m, *req)
	}, render)
}

func (p *printer) synced(r sync.Synced) {
	if r.Sent == 0 && r.Received == 0 {
		p.line("In step with the remote: nothing sent, nothing received.")
	} else {
		p.line("Sent %s, received %d.", text.Count(r.Sent, "event"), r.Received)
	}
	if r.ConflictsTotal > 0 {
		p.heading(fmt.Sprintf("New conflicts (%d)", r.ConflictsTotal))
	}
	for _, c := range r.Conflicts {
		p.line("- %s", text.Join(": ", c.Callsign, c.Text))
		p.line("  %s", p.dim(c.Hint))
	}
	if rest := r.ConflictsTotal - len(r.Conflicts); rest > 0 {
		p.line("%s", p.dim(fmt.Sprintf("(%d more: dipper inbox)", rest)))
	}
	p.syncNotices(r.Notices)
}

func (p *printer) syncNotices(notices []sync.Notice) {
	for _, n := range notices {
		p.line("%s %s", p.yellow("Noticed "+p.ago(n.Time)+":"), n.Message)
	}
}

func syncStatus(e *env) *cobra.Command {
	c := e.command("status", "Show what is unsent and how the last sync went, without the network", "dipper sync status")
	return run(c, &struct{}{}, orPersonal(c, "tell of your personal notes instead", sync.ShowStatus), func(p *printer, s sync.Status) {
		switch {
		case s.Remote == nil:
			p.line("Not shared: this machine has no remote. Set one with `dipper connect`.")
			return
		case !s.Shared:
			p.line("Not shared with %s. Upload it with `dipper share`.", *s.Remote)
			return
		}
		ago := func(t *time.Time) string {
			if t == nil {
				return "never"
			}
			return p.ago(*t)
		}
		if s.Encrypted {
			p.field("Remote", *s.Remote+" (encrypted)")
		} else {
			p.field("Remote", *s.Remote)
		}
		p.field("Unsynced", text.Count(s.Unsynced, "event"))
		p.field("Last success", ago(s.LastSuccess))
		if f := s.LastFailure; f != nil {
			p.field("Last failure", p.ago(f.Time)+": "+f.Message)
			p.field("Mend", f.Hint)
		}
		if s.Offline {
			p.field("Automatic sync", "off (offline)")
		} else if s.RetryAt != nil {
			p.field("Automatic sync", "paused for "+text.Span(s.RetryAt.Sub(p.now))+"; `dipper sync` tries now")
		}
		p.syncNotices(s.Notices)
	})
}
