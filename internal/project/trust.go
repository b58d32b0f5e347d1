package project

import (
	"errors"

	"github.com/dipper/dipper/internal/store/local"
)

// approval holds the exact text of a stored command that this machine may run.
func (p *Project) approval(command string) local.File[string] {
	return local.At[string](p.Home.Approval(command))
}

// Trusted reports whether a stored command may run here.
func (p *Project) Trusted(command string) bool {
	return command != "" && p.approval(command).Recall() == command
}

// Approve lets stored commands run here. If a power cut loses an approval, it is asked for again.
func (p *Project) Approve(commands ...string) error {
	var err error
	for _, command := range commands {
		err = errors.Join(err, p.approval(command).Jot(command))
	}
	return err
}

// ApproveOwn approves the commands that a caller has just written, if it wrote
// them from this machine's command line or terminal workspace.
func (p *Project) ApproveOwn(commands ...string) {
	if p.Caller.Trusted {
		p.WarnUnsaved(p.Approve(commands...))
	}
}
