package remote

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/internal/base/text"
)

// An update moves one ref of the remote.
type update struct {
	ref string
	// from is where the ref must stand, or "" if it must not exist.
	from, to string
	// replaces is true if to does not descend from from, which only an erasure brings about.
	replaces bool
	// further holds refs, each "id:name", that the remote is free to refuse.
	further []string
}

// push makes an update. moved is false if the ref was there already.
func (c *conn) push(ctx context.Context, u update) (moved bool, err error) {
	if err := c.guard(ctx); err != nil {
		return false, c.explain(err)
	}
	command := []string{
		"push", "--porcelain", "--progress", "--no-verify", "--no-follow-tags", "--recurse-submodules=no",
		"--no-force-if-includes", "--force-with-lease=" + u.ref + ":" + u.from,
	}
	if u.replaces && c.isFolderOfFirstRelease(ctx) {
		command = append(command, "--receive-pack=git -c receive.denyNonFastForwards=false receive-pack")
	}
	ref := u.to + ":" + u.ref
	out, err := c.transfer(ctx, command, append([]string{ref}, u.further...)...)
	for line := range strings.Lines(out) {
		flag, summary, ours := strings.Cut(strings.TrimSuffix(line, "\n"), "\t"+ref+"\t")
		switch {
		case !ours:
		case flag == "=":
			return false, nil
		case flag == "*" || flag == " " || flag == "+":
			return true, nil
		case strings.Contains(summary, "rejected]"):
			return false, c.rejection(u, summary, err)
		}
	}
	return false, c.explain(cmp.Or[error](err, &gitcmd.Error{Command: "push", Stderr: "git did not say what became of the push"}))
}

// isFolderOfFirstRelease reports whether the first release's `connect --create`
// made the remote. git then set it to refuse forced pushes, as a side effect of
// making it private, and nobody chose that.
func (c *conn) isFolderOfFirstRelease(ctx context.Context) bool {
	if !filepath.IsAbs(c.URL) {
		return false
	}
	settings, _ := c.git.Line(ctx, "config", "--file", filepath.Join(c.URL, "config"), "--get-regexp", `^(core\.sharedrepository|dipper\..*)$`)
	return settings == "core.sharedrepository 0600"
}

func (c *conn) rejection(u update, summary string, err error) error {
	if failure, ok := errors.AsType[*gitcmd.Error](err); ok {
		if tellsOfDamage(failure) || tellsOfFullDisk(failure) {
			return c.explain(err)
		}
		for line := range strings.Lines(failure.Stderr) {
			if strings.HasPrefix(line, "remote:") {
				summary += " " + line
			}
		}
	}
	refusal := fault.Environment(fault.CodeRejected, "%s did not take the push: %s", c.URL, text.Line(c.masked(summary), 500))
	if u.replaces {
		return refusal.WithHint("the remote keeps the erased text until it allows a forced push to branches named dipper/*; allow that, then run `dipper sync`")
	}
	return refusal.WithHint("nothing is lost; check that the remote lets you push to branches named dipper/*, then run `dipper sync`")
}
