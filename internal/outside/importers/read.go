package importers

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"

	"golang.org/x/text/unicode/norm"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
)

// A Request says what to read.
type Request struct {
	// Path is a file, a tool's folder, a checkout that has one, or "-" for Stdin.
	// If it is relative, it starts from Dir.
	Path, Dir string
	// Top is the top folder of the checkout.
	Top   string
	Stdin io.Reader
	// Format is recognised if it is empty.
	Format Format
	// Namespace replaces the source's own.
	Namespace string
}

func (r Request) abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.Dir, path)
}

// Contents is what was found at a Location: a Backup for Dipper's own format,
// and a Source for any other.
type Contents struct {
	Location
	Source *Source
	Backup *Backup
}

// Bad lists the records that could not be parsed.
func (c Contents) Bad() []Skipped {
	if c.Backup != nil {
		return c.Backup.Bad
	}
	return c.Source.Bad
}

// Read recognises a source and parses it. Records that cannot be parsed are no
// error: they are listed in the result.
func Read(ctx context.Context, r Request) (Contents, error) {
	c := Contents{Location: Location{r.Format, r.Path}}
	if r.Format == Markdown {
		s, err := r.readMarkdown(ctx)
		if err == nil {
			s.finish()
		}
		c.Source = s
		return c, err
	}
	isFolder := func() bool {
		info, err := os.Stat(r.abs(c.Path))
		return err == nil && info.IsDir() && c.Path != "-"
	}
	var data []byte
	var err error
	if isFolder() {
		c.Location, err = r.findIn(r.Path, r.Format)
	}
	if err == nil && !isFolder() {
		c.Format, data, err = r.load(c.Location)
	}
	if err != nil {
		return c, err
	}

	s := &Source{Format: c.Format, Namespace: r.Namespace}
	label := input.Label(c.Path)
	switch c.Format {
	case Dipper:
		if bytes.HasPrefix(data, []byte("[")) || bytes.HasPrefix(data, []byte("{\n")) {
			return c, fault.Usage(fault.CodeInvalidInput, "%s is a backup that was reformatted: each event must be a line of its own", label).
				WithHint("import the file as `dipper export` wrote it, or make lines of it again with `jq -c`")
		}
		c.Backup = readBackup(label, data)
		return c, nil
	case Beads:
		if c.Path != "-" {
			r.warnOfBeadsBeside(s, c.Path)
		}
		err = s.readBeads(label, data)
	case TaskMaster:
		err = s.readTaskMaster(label, data)
		if err == nil && c.Path != r.Path {
			err = r.readTaskMasterDocs(ctx, s, filepath.Dir(filepath.Dir(c.Path)))
		}
	case Backlog:
		err = r.readBacklog(ctx, s, c.Path, data, isFolder())
	}
	if err == nil {
		s.finish()
	}
	c.Source = s
	return c, err
}

// finish readies a source that has been read whole.
func (s *Source) finish() {
	s.Namespace = said(norm.NFC.String(s.Namespace))
	s.tidy()
	s.endDecisions()
}

func unreadable(err error) error {
	return fault.Usage(fault.CodeUnreadableInput, "%w", err).WithHint("give the path of a file or a folder that you can read, or - for standard input")
}

func tooLarge(path string) error {
	return fault.Usage(fault.CodeTooLarge, "%s is over the limit of %s for an import", input.Label(path), input.Size(input.MaxImport)).
		WithHint("split it, and import one part after another")
}

// load reads one file as UTF-8. A backup is the only one without a limit.
func (r Request) load(l Location) (Format, []byte, error) {
	from, size := r.Stdin, int64(0)
	if l.Path != "-" || from == nil {
		f, err := os.Open(r.abs(l.Path))
		if err != nil {
			return "", nil, unreadable(err)
		}
		defer f.Close()
		if info, err := f.Stat(); err == nil {
			size = info.Size()
		}
		from = f
	}
	head, err := peek(from)
	if err != nil {
		return "", nil, unreadable(err)
	}
	format := cmp.Or(l.Format, recognise(head))
	limit := int64(input.MaxImport)
	if format == "" && filepath.Base(l.Path) == "tasks.json" {
		format = TaskMaster
	}
	switch {
	case format == Dipper && recognise(head) == Dipper:
		limit = math.MaxInt64 - 1
	case len(head) == 0 && format == "":
		return "", nil, fault.Usage(fault.CodeInvalidInput, "%s is empty", input.Label(l.Path)).WithHint("check that the export which wrote it succeeded")
	case size > limit:
		return "", nil, tooLarge(l.Path)
	case format == "":
		return "", nil, unknownFormat(l.Path)
	}

	all, err := input.ReadRest(from, head, size, limit)
	if errors.Is(err, input.ErrOverLimit) {
		return "", nil, tooLarge(l.Path)
	}
	if err != nil {
		return "", nil, unreadable(err)
	}
	data, err := input.Transcode(all)
	if err == nil && format != Backlog && bytes.HasPrefix(bytes.TrimSpace(data), []byte("```")) {
		data, err = input.Unfence(data)
	}
	return format, unwrapAnswer(data), inFile(input.Label(l.Path), err)
}

func inFile(file string, err error) error {
	if err == nil {
		return nil
	}
	f := fault.From(err)
	f.Message = file + ": " + f.Message
	return f
}
