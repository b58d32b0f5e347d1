package panel

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/proc"
	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/jury"
)

// An Answer is what came of asking one member. Credentials in it are masked.
type Answer struct {
	// Text is empty if the command failed: some clients print their errors where
	// the reply should be.
	Text string
	// State is set if no pick can be read from Text, whatever it says.
	State jury.State
	// Ran is true if the command exited 0, and Failure is set if there is no reply.
	Ran     bool
	Failure *Failure
	Masked  int
	Took    time.Duration
}

// A Failure tells of a command that gave no reply. It describes this machine,
// and must not sync.
type Failure struct {
	Command string `json:"command"`
	// Error is the last line that it printed.
	Error string `json:"error"`
}

// Ask sends m the prompt, and nothing else, in a new folder that is gone when it returns.
func (m Member) Ask(ctx context.Context, prompt string, timeout time.Duration) Answer {
	l := m.launch()
	r := l.run(ctx, prompt, timeout)
	a := Answer{Ran: r.Passed(), Took: r.Duration}
	if r.Passed() && strings.TrimSpace(r.Output.String()) != "" {
		a.Text, a.Masked = secret.Mask(r.Output.String())
		if r.Output.Cut() {
			a.State = jury.Truncated
		}
		return a
	}

	how, said := r.Outcome(), r.Output.String()
	if stderr := r.Stderr.String(); strings.TrimSpace(stderr) != "" && (m.Preset != Claude || strings.TrimSpace(said) == "") {
		said = stderr
	}
	switch r.Ending {
	case proc.NotLaunched:
		how, said = "not launched", r.Err.Error()
		if len(m.Command) == 1 && strings.Contains(m.Command[0], " ") {
			said += `; a command is a list, such as ["sh", "-c", "…"]`
		}
	case proc.TimedOut:
		how = "timed out"
	default:
	}
	// Masking goes first: the last line of a private key is no longer recognisable.
	said, _ = secret.Mask(strings.TrimSpace(said))
	a.State = jury.NoReply(how)
	a.Failure = &Failure{m.Line(), text.Line(said[strings.LastIndexAny(said, "\r\n")+1:], 500)}
	return a
}

// Line writes m's command for a reader.
func (m Member) Line() string {
	var words []string
	for _, arg := range m.launch().args {
		arg, _ = secret.Mask(arg)
		if arg == "" || strings.ContainsAny(arg, " \t\n\"'") {
			arg = strconv.Quote(arg)
		}
		words = append(words, arg)
	}
	return strings.Join(words, " ")
}

func (l launch) run(ctx context.Context, prompt string, timeout time.Duration) proc.Result {
	dir, err := os.MkdirTemp("", "juror-")
	if err != nil {
		return proc.Result{Err: err}
	}
	defer os.RemoveAll(dir)
	for name, content := range l.files {
		if err := disk.Replace(filepath.Join(dir, filepath.FromSlash(name)), []byte(content), false); err != nil {
			return proc.Result{Err: err}
		}
	}
	// The rest of the environment stays, since logins and keys live in it.
	env := []string{"PWD=" + dir, "OLDPWD=" + dir, "DIPPER_ROOT=", "DIPPER_ACTOR=", "CLAUDE_PROJECT_DIR=", "GEMINI_PROJECT_DIR="}
	if l.scratchVariable != "" {
		scratch, err := os.MkdirTemp("", "juror-home-")
		if err != nil {
			return proc.Result{Err: err}
		}
		defer os.RemoveAll(scratch)
		if l.furnish != nil {
			if err := l.furnish(scratch); err != nil {
				return proc.Result{Err: err}
			}
		}
		env = append(env, l.scratchVariable+"="+scratch)
	}
	if l.escape != nil {
		prompt = l.escape(prompt)
	}
	return proc.Run(ctx, proc.Command{
		Args: l.args, Dir: dir, Env: append(env, l.env...), Stdin: []byte(prompt), Timeout: timeout, Keep: input.MaxText / 2, Apart: true,
	})
}
