package project

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"

	"github.com/dipper/dipper/internal/store/local"
)

// approval holds the exact text of a stored command that this machine may run.
func (p *Project) approval(command string) local.File[string] {
	sum := sha256.Sum256([]byte(command))
	return local.At[string](p.Home.Local("trust", hex.EncodeToString(sum[:16])+".json"))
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
