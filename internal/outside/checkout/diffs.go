package checkout

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/zeebo/blake3"

	"github.com/dipper/dipper/internal/rules/journey"
)

// A Span is the change from one commit to another, by their full ids. From is
// empty for a root commit.
type Span struct{ From, To string }

// SpanOf returns the span of a commit's own change.
func SpanOf(c journey.Commit) Span { return Span{c.Parent(), c.ID} }

// spanMark opens the output for each span: diff-tree echoes a line that is no
// commit, and neither a path nor a line of a patch starts with a slash.
const spanMark = "/"

func diffTree(spans []Span, format ...string) (stdin string, args []string) {
	var in strings.Builder
	for _, s := range spans {
		in.WriteString(spanMark + "\n" + strings.TrimSpace(s.To+" "+s.From) + "\n")
	}
	return in.String(), append([]string{"diff-tree", "--stdin", "-r", "--root", "--no-commit-id", "--no-renames", "--ignore-submodules=none"}, format...)
}

// unquote reads a path as git prints it, into text that JSON keeps as it is.
func unquote(path string) string {
	if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		path = plain
	}
	return strings.ToValidUTF8(path, "\uFFFD")
}

// Touching returns those of commits that keep accepts, given the files that
// each changed. It reads no file's content.
func (c Checkout) Touching(ctx context.Context, commits []journey.Commit, keep func(journey.Commit, []string) bool) ([]journey.Commit, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	spans := make([]Span, len(commits))
	for i, commit := range commits {
		spans[i] = SpanOf(commit)
	}
	var kept []journey.Commit
	var files []string
	at := -1
	judge := func() {
		if at >= 0 && keep(commits[at], files) {
			kept = append(kept, commits[at])
		}
		at, files = at+1, nil
	}
	stdin, args := diffTree(spans, "--name-only")
	err := c.lines(ctx, stdin, func(line string) bool {
		if line == spanMark {
			judge()
		} else {
			files = append(files, unquote(line))
		}
		return true
	}, args...)
	judge()
	return kept, err
}

// Diffs returns the hashes of each span's change. Every file is diffed as text,
// so that attributes and drivers, which differ between machines, play no part.
// With ErrPartial it still answers for every span, leaving empty those it cannot read.
func (c Checkout) Diffs(ctx context.Context, spans []Span) ([]journey.Diff, error) {
	diffs, err := c.diffs(ctx, spans)
	if !errors.Is(err, ErrPartial) {
		return diffs, err
	}
	diffs = make([]journey.Diff, len(spans))
	for i := range spans {
		if one, err := c.diffs(ctx, spans[i:i+1]); err == nil {
			diffs[i] = one[0]
		} else if !errors.Is(err, ErrPartial) {
			return nil, err
		}
	}
	return diffs, ErrPartial
}

func (c Checkout) diffs(ctx context.Context, spans []Span) ([]journey.Diff, error) {
	if len(spans) == 0 {
		return nil, nil
	}
	stdin, args := diffTree(spans, "--patch", "--text", "--unified=3", "--inter-hunk-context=0", "--full-index",
		"--no-ext-diff", "--no-textconv", "--submodule=short", "--src-prefix=a/", "--dst-prefix=b/")
	p := patchReader{patch: blake3.New(), lines: blake3.New()}
	if err := c.stream(ctx, stdin, p.read, args...); err != nil {
		return nil, err
	}
	p.endFile()
	if len(p.diffs) != len(spans) {
		return nil, errors.New("git diff-tree did not answer for every commit")
	}
	return p.diffs, nil
}

// A patchReader hashes patches as they pass.
type patchReader struct {
	diffs        []journey.Diff
	file         journey.FileDiff
	patch, lines *blake3.Hasher
	inHunk       bool
}

func (p *patchReader) read(r *bufio.Reader) error {
	var inPatch, inLines bool
	for fresh := true; ; {
		piece, err := r.ReadSlice('\n')
		long := errors.Is(err, bufio.ErrBufferFull)
		if err != nil && !long {
			return err
		}
		if fresh {
			inPatch, inLines = p.begin(piece)
		}
		// A hasher never fails.
		if inPatch {
			_, _ = p.patch.Write(piece)
		}
		if inLines {
			_, _ = p.lines.Write(piece)
		}
		fresh = !long
	}
}

// begin takes the start of a line, and says which hashes the line counts towards.
func (p *patchReader) begin(line []byte) (inPatch, inLines bool) {
	if names, ok := bytes.CutPrefix(line, []byte("diff --git ")); ok {
		// Without renames, the two names are equally long.
		path := strings.TrimPrefix(unquote(string(names[:max(0, len(names)/2-1)])), "a/")
		if path != p.file.Path { // A change of type comes as a removal and an addition.
			p.endFile()
		}
		p.file.Path, p.inHunk = path, false
		return false, false
	}
	switch first := line[0]; {
	case first == spanMark[0]:
		p.endFile()
		p.diffs = append(p.diffs, nil)
	case first == '@':
		p.inHunk = true
	case !p.inHunk:
		mode := bytes.HasPrefix(line, []byte("new ")) || bytes.HasPrefix(line, []byte("old ")) || bytes.HasPrefix(line, []byte("deleted "))
		return mode, mode
	case first == '+' || first == '-':
		p.file.Size++
		return true, true
	default:
		return true, false
	}
	return false, false
}

func (p *patchReader) endFile() {
	if last := len(p.diffs) - 1; last >= 0 && p.file.Path != "" {
		p.file.Patch, p.file.Lines = hex.EncodeToString(p.patch.Sum(nil)), hex.EncodeToString(p.lines.Sum(nil))
		p.diffs[last] = append(p.diffs[last], p.file)
	}
	p.file, p.inHunk = journey.FileDiff{}, false
	p.patch.Reset()
	p.lines.Reset()
}

// Staged returns the commit of HEAD, which is empty before the first, and a
// hash of what the index holds.
func (c Checkout) Staged(ctx context.Context) (head, index string, err error) {
	hash := blake3.New()
	err = c.walk(ctx, func(commit journey.Commit) bool {
		head = commit.ID
		return true
	}, nil, "--max-count=1", "HEAD")
	if err == nil {
		err = c.stream(ctx, "", func(r *bufio.Reader) error {
			_, err := r.WriteTo(hash)
			return cmp.Or(err, io.EOF)
		}, "ls-files", "--stage", "-z")
	}
	return head, hex.EncodeToString(hash.Sum(nil)), err
}
