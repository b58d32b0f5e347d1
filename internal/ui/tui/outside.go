package tui

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
)

// editorCommand runs an editor's command line on a file. As for git, the line may have arguments and quotes.
func editorCommand(line, path string) *exec.Cmd {
	if runtime.GOOS == "windows" {
		args := strings.Fields(line)
		return exec.Command(args[0], append(args[1:], path)...)
	}
	return exec.Command("/bin/sh", "-c", line+` "$@"`, "editor", path)
}

// editOutside hands a field to the person's own editor. What comes back is in
// the form, not yet saved.
func (m *model) editOutside(f *form, field *field) {
	if strings.TrimSpace(m.Editor) == "" {
		f.err = fault.Usage(fault.CodeNoEditor, "no editor is set").WithHint("set VISUAL or EDITOR before you start the workspace")
		return
	}
	file, err := os.CreateTemp("", "dipper-*.md")
	if err == nil {
		err = disk.Fill(file, []byte(field.Text()), false)
	}
	if err != nil {
		f.err = fmt.Errorf("write a file for the editor: %w", err)
		return
	}
	path := file.Name()
	m.pending = append(m.pending, tea.ExecProcess(editorCommand(m.Editor, path), func(failed error) tea.Msg {
		edited, err := readBack(path)
		return effect(func() {
			f.err = err
			if err != nil {
				return
			}
			if !f.tall {
				edited = strings.TrimRight(edited, "\r\n")
			}
			// An editor that failed may have saved first, so its text is kept all the same.
			field.Replace(edited)
			if failed != nil {
				f.err = fault.Environment(fault.CodeEditorFailed, "the editor failed: %w", failed).
					WithHint("check VISUAL and EDITOR; Ctrl-Z takes back whatever it changed")
			}
		})
	}))
}

// readBack returns the text of an edited file, and removes the file unless that would lose the text.
func readBack(path string) (string, error) {
	data, err := input.ReadFile(path, nil, "the edited text", input.MaxRequest)
	if err != nil {
		return "", err
	}
	edited, err := input.Text(data)
	if err != nil {
		return "", fault.From(err).WithHint("what you wrote is still in %s", path)
	}
	_ = os.Remove(path) // It is private, and lies where the system clears up.
	return edited, nil
}
