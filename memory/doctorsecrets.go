package memory

import (
	"context"

	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/store/index"
)

// checkSecrets names the items whose history holds what would be refused today.
// It may have been allowed, restored from a backup, or missed by an older Dipper.
func checkSecrets(ctx context.Context, p *project.Project) Finding {
	const name = "secrets"
	holders, err := project.View(ctx, p, func(v *index.View) ([]string, error) {
		var holders []string
		named := map[event.Subject]bool{}
		for subject, line := range v.Lines() {
			kind := secret.Find(line)
			if kind != "" && !named[subject] {
				named[subject] = true
				holders = append(holders, string(subject)+" holds what looks like "+kind)
			}
		}
		return holders, nil
	})
	if err != nil {
		return failing(name, project.Explain(p.Memory, err))
	}
	if len(holders) == 0 {
		return healthy(name, "none is recognised in what is stored")
	}
	return Finding{
		Name: name, Status: project.Warning, Detail: flawLines(holders, len(holders)),
		Mend: "if one is real, rotate it, and remove it with `dipper erase REF --reason TEXT`; " +
			"`dipper erase --text-from -` removes only the value",
	}
}
