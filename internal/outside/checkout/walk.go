package checkout

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/journey"
)

// historian returns a Git whose view of history does not depend on the user's
// settings. Those that have a flag are overridden where they matter.
func (c Checkout) historian() gitcmd.Git {
	git := c.Git()
	git.Args = append(git.Args, "--literal-pathspecs")
	for _, setting := range []string{
		"core.quotePath=true", "diff.algorithm=myers", "diff.indentHeuristic=true", "diff.suppressBlankEmpty=false",
		"diff.orderFile=" + os.DevNull, "diff.renames=true", "diff.renameLimit=1000", "diff.ignoreSubmodules=none",
		"log.follow=false", "log.showRoot=true", "log.showSignature=false", "color.ui=never", "color.diff=never",
	} {
		git.Args = append(git.Args, "-c", setting)
	}
	git.Env = append(git.Env, "GIT_DIFF_OPTS=")
	return git
}

// ErrPartial is returned where git would have to fetch content to answer, which
// would write to the repository.
var ErrPartial = errors.New("this partial clone lacks the old content of some files")

// errEnough ends a stream whose reader has what it needs.
var errEnough = errors.New("enough was read")

// stream runs git and hands its output to read, so that none of it need be held.
func (c Checkout) stream(ctx context.Context, stdin string, read func(*bufio.Reader) error, args ...string) error {
	ctx, cancel := context.WithTimeout(ctx, gitcmd.Deadline)
	defer cancel()
	var stderr bytes.Buffer
	cmd := c.historian().Command(ctx, args...)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stderr = &stderr
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return gitcmd.NotStarted(err)
	}
	if err := read(bufio.NewReaderSize(out, 64<<10)); !errors.Is(err, io.EOF) {
		cancel()
		_ = cmd.Wait() // It was ended on purpose.
		if errors.Is(err, errEnough) {
			return nil
		}
		return fmt.Errorf("read git %s: %w", args[0], err)
	}
	switch err := cmd.Wait(); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("git %s: %w", args[0], ctx.Err())
	case strings.Contains(stderr.String(), "lazy fetching disabled") || strings.Contains(stderr.String(), "promisor remote"):
		return ErrPartial
	// Newer gits say only that they cannot read the object.
	case (strings.Contains(stderr.String(), "Cannot read blob") || strings.Contains(stderr.String(), "unable to read")) && c.partial(ctx):
		return ErrPartial
	}
	return &gitcmd.Error{Command: args[0], Exit: cmd.ProcessState.ExitCode(), Stderr: strings.TrimSpace(stderr.String())}
}

// partial reports whether the repository counts on a remote for some of its objects.
func (c Checkout) partial(ctx context.Context) bool {
	_, err := c.Git().Run(ctx, "config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`)
	return err == nil
}

// lines is stream for output that is taken a line at a time, until visit says no.
func (c Checkout) lines(ctx context.Context, stdin string, visit func(string) bool, args ...string) error {
	return c.stream(ctx, stdin, func(r *bufio.Reader) error {
		for {
			line, err := r.ReadString('\n')
			if err != nil {
				return err
			}
			if !visit(strings.TrimSuffix(line, "\n")) {
				return errEnough
			}
		}
	}, args...)
}

// commitFormat is what parseCommit reads. No path starts with its slash.
const commitFormat = "--format=/%H%x00%P%x00%T%x00%ae%x00%at%x00%ct%x00%s"

// mostSubject is the most bytes that are kept of a commit's subject.
const mostSubject = 200

func parseCommit(line string) (journey.Commit, bool) {
	line, marked := strings.CutPrefix(line, "/")
	f := strings.SplitN(line, "\x00", 7)
	if !marked || len(f) < 7 {
		return journey.Commit{}, false
	}
	subject, _ := secret.Mask(f[6])
	return journey.Commit{
		ID: f[0], Parents: strings.Fields(f[1]), Tree: f[2], Subject: text.Line(subject, mostSubject),
		Origin: digest.Of([]string{f[3], f[4], f[6]}), Authored: gitTime(f[4]), Committed: gitTime(f[5]),
	}, true
}

// gitTime reads a count of seconds. Git accepts dates that JSON cannot hold,
// and those count as the start of 1970.
func gitTime(seconds string) time.Time {
	n, err := strconv.ParseUint(seconds, 10, 37)
	if err != nil {
		n = 0
	}
	return time.Unix(int64(n), 0).UTC()
}

func (c Checkout) walk(ctx context.Context, visit func(journey.Commit) bool, stdin []string, args ...string) error {
	args = slices.Concat([]string{"rev-list", "--no-commit-header", "--encoding=UTF-8", commitFormat, "--ignore-missing"}, args, []string{"--"})
	return c.lines(ctx, strings.Join(stdin, "\n")+"\n", func(line string) bool {
		commit, ok := parseCommit(line)
		return !ok || visit(commit)
	}, args...)
}

// Walk shows visit the commits of HEAD, newest first, until it returns false.
func (c Checkout) Walk(ctx context.Context, visit func(journey.Commit) bool) error {
	return c.walk(ctx, visit, nil, "HEAD")
}

// WalkElsewhere is Walk for the commits that other branches have and HEAD lacks.
func (c Checkout) WalkElsewhere(ctx context.Context, visit func(journey.Commit) bool) error {
	return c.walk(ctx, visit, nil, "--branches", "--remotes", "--not", "HEAD")
}

// Lineage returns the commits with the given full ids and, of several, the
// recent history between them. Children come before their parents.
func (c Checkout) Lineage(ctx context.Context, ids []string) ([]journey.Commit, error) {
	var history []journey.Commit
	wanted := map[string]bool{}
	for _, id := range ids {
		wanted[id] = true
	}
	err := c.walk(ctx, func(commit journey.Commit) bool {
		history = append(history, commit)
		delete(wanted, commit.ID)
		return len(wanted) > 0 && len(history) < len(ids)+2*journey.MostInRange
	}, ids, "--stdin")
	if err == nil && len(wanted) > 0 {
		var distant []journey.Commit
		distant, err = c.Describe(ctx, slices.Sorted(maps.Keys(wanted)))
		history = append(history, distant...)
	}
	return childrenFirst(history), err
}

// childrenFirst mends the order in which git lists commits of the same second.
// Git's own --topo-order would read the whole history first.
func childrenFirst(history []journey.Commit) []journey.Commit {
	pending := make(map[string]journey.Commit, len(history))
	for _, c := range history {
		pending[c.ID] = c
	}
	var ordered []journey.Commit
	var place func(id string)
	place = func(id string) {
		if c, ok := pending[id]; ok {
			delete(pending, id)
			for _, parent := range c.Parents {
				place(parent)
			}
			ordered = append(ordered, c)
		}
	}
	for _, c := range slices.Backward(history) {
		place(c.ID)
	}
	slices.Reverse(ordered)
	return ordered
}

// Shallow reports whether the repository's history is cut off. It runs no git.
func (c Checkout) Shallow() bool {
	common := follow(filepath.Join(c.GitDir, "commondir"), "")
	if common == "" {
		common = c.GitDir
	}
	_, err := os.Stat(filepath.Join(common, "shallow"))
	return err == nil
}
