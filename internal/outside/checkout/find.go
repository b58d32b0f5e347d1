// Package checkout is everything Dipper asks of the user's repository. It
// changes one thing there: the link, a key in the local git config.
package checkout

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/gitcmd"
)

// ErrNone is returned by Find for a folder that is in no git worktree.
var ErrNone = errors.New("not in a git checkout")

const linkKey = "dipper.project"

// A Checkout is one worktree of the user's repository.
type Checkout struct {
	// Top is the worktree's top folder, with symbolic links resolved.
	Top string
	// GitDir is the worktree's own git folder.
	GitDir string
	// Project is the id that the repository is linked to, or empty.
	Project string
}

// Git runs git at the top of the worktree.
func (c Checkout) Git() gitcmd.Git { return gitcmd.Checkout(c.Top) }

// Find returns the worktree around dir. Every command does this, so the usual
// layouts are read directly; whatever is unusual is left to git.
func Find(ctx context.Context, dir string) (Checkout, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return Checkout{}, fmt.Errorf("find the checkout: %w", err)
	}
	if os.Getenv("GIT_CEILING_DIRECTORIES") != "" {
		return askGit(ctx, dir)
	}
	for top := dir; ; top = filepath.Dir(top) {
		info, err := os.Stat(filepath.Join(top, ".git"))
		if err == nil && disk.Owned(info) {
			if c, ok := readPlain(top, info); ok {
				return c, nil
			}
		}
		// A folder with a HEAD in it may be a bare repository.
		if _, headErr := os.Lstat(filepath.Join(top, "HEAD")); headErr == nil || !errors.Is(err, fs.ErrNotExist) {
			return askGit(ctx, dir)
		}
		if top == filepath.Dir(top) {
			return Checkout{}, ErrNone
		}
	}
}

// readPlain reads a worktree whose .git is a folder, or a file that names one.
func readPlain(top string, dotGit fs.FileInfo) (Checkout, bool) {
	c := Checkout{Top: top, GitDir: filepath.Join(top, ".git")}
	if dotGit.Mode().IsRegular() {
		c.GitDir = follow(c.GitDir, "gitdir: ")
	}
	if _, err := os.Stat(filepath.Join(c.GitDir, "HEAD")); c.GitDir == "" || err != nil {
		return c, false
	}
	common := follow(filepath.Join(c.GitDir, "commondir"), "")
	if common == "" {
		common = c.GitDir
	}
	data, err := os.ReadFile(filepath.Join(common, "config"))
	parsed := config.New()
	if err != nil || config.NewDecoder(bytes.NewReader(data)).Decode(parsed) != nil {
		return c, false
	}
	c.Project = parsed.Section("dipper").Option("project")
	return c, !parsed.Section("core").HasOption("worktree")
}

// follow returns the folder named, after prefix, in one of git's pointer files.
func follow(file, prefix string) string {
	data, err := os.ReadFile(file)
	target, ok := strings.CutPrefix(strings.TrimRight(string(data), "\r\n"), prefix)
	if err != nil || !ok {
		return ""
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	target, _ = filepath.EvalSymlinks(target) // Empty if it leads nowhere.
	return target
}

func askGit(ctx context.Context, dir string) (Checkout, error) {
	git := gitcmd.Checkout(dir)
	top, err := git.Line(ctx, "rev-parse", "--show-toplevel")
	if failure, ok := errors.AsType[*gitcmd.Error](err); ok {
		if strings.Contains(failure.Stderr, "not a git repository") || strings.Contains(failure.Stderr, "must be run in a work tree") {
			return Checkout{}, ErrNone
		}
	}
	if err != nil {
		return Checkout{}, err
	}
	gitDir, err := git.Line(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return Checkout{}, err
	}
	project, err := git.Line(ctx, "config", "--local", "--get", linkKey)
	if err != nil && !gitcmd.Exited(err, 1) {
		return Checkout{}, err
	}
	return Checkout{filepath.Clean(top), filepath.Clean(gitDir), project}, nil
}

// Link ties the repository, with all its worktrees, to a project.
func (c Checkout) Link(ctx context.Context, project string) error {
	return c.configure(ctx, "--replace-all", linkKey, project)
}

// Unlink removes the link, and the heading of its section if nothing is left under it.
func (c Checkout) Unlink(ctx context.Context) error {
	if err := c.configure(ctx, "--unset-all", linkKey); err != nil {
		return err
	}
	_ = dropEmptySection(disk.Resolved(c.configPath(ctx))) // The link is gone, and an empty section does no harm.
	return nil
}

// emptySection matches Dipper's heading when only comments follow it in its section.
const emptySection = `(?m)^\[dipper\]\r?\n((?:[ \t]*(?:[#;].*)?\r?\n)*(?:[ \t]*\[|[ \t]*(?:[#;].*)?\z))`

// dropEmptySection takes that heading out of a config, under git's own lock. git
// keeps it if a comment stands next to it, and its --remove-section takes the comments too.
func dropEmptySection(path string) error {
	empty := regexp.MustCompile(emptySection)
	config, err := os.ReadFile(path)
	if err != nil || !empty.Match(config) {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	lock, err := os.OpenFile(path+".lock", os.O_WRONLY|os.O_CREATE|os.O_EXCL, disk.FileMode)
	if err != nil {
		return err
	}
	// It is read again, since a git may have written it before the lock was taken.
	config, err = os.ReadFile(path)
	err = errors.Join(err, lock.Chmod(info.Mode()), disk.Fill(lock, empty.ReplaceAll(config, []byte("$1")), true))
	if err == nil {
		err = os.Rename(lock.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(lock.Name()))
	}
	return nil
}

func (c Checkout) configure(ctx context.Context, args ...string) error {
	_, err := c.Git().Run(ctx, append([]string{"config", "--local"}, args...)...)
	if _, ran := errors.AsType[*gitcmd.Error](err); !ran {
		return err
	}
	failure := fault.Environment(fault.CodeLinkFailed, "cannot change the checkout's git config: %w", err)
	lock := c.configPath(ctx) + ".lock"
	// A sandbox may put a device in the lock's place.
	if info, err := os.Stat(lock); err == nil && info.Mode().IsRegular() {
		return failure.WithHint("another git holds %s; wait for it, or remove that file if no git is running", lock)
	}
	return failure.WithHint("agent sandboxes keep .git/config read-only; run this one command outside the sandbox")
}

// configPath returns the path of the repository's config, or "" if git cannot tell.
func (c Checkout) configPath(ctx context.Context) string {
	path, _ := c.Git().Line(ctx, "rev-parse", "--path-format=absolute", "--git-path", "config")
	return path
}

// UserName returns git's user.name, or "" if there is none.
func (c Checkout) UserName(ctx context.Context) string {
	name, _ := c.Git().Line(ctx, "config", "--get", "user.name")
	return strings.TrimSpace(name)
}
