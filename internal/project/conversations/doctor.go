package conversations

import (
	"context"
	"fmt"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/store/conversationdb"
)

// Findings checks that the conversations are sound, and that each client's latest
// transcripts can still be understood. It finds nothing while they are off.
func Findings(ctx context.Context, p *project.Project) []project.Finding {
	const name = "conversations"
	if !Enabled(p) {
		return nil
	}
	failing := func(err error) []project.Finding {
		f := fault.From(err)
		return []project.Finding{{Name: name, Status: project.Failing, Detail: f.Error(), Mend: f.Hint}}
	}
	log, err := Open(ctx, p)
	if err != nil {
		return failing(err)
	}
	defer log.Close()
	if err := log.Check(); err != nil {
		return failing(err)
	}
	if err := log.Sweep(ctx, nil); err != nil {
		return failing(err)
	}
	var findings []project.Finding
	for _, trouble := range log.Troubles(ctx) {
		findings = append(findings, project.Finding{
			Name: name, Status: project.Warning,
			Detail: fmt.Sprintf("the transcripts of %s cannot be understood: %s", trouble.Client.Title(), trouble.Why),
			Mend:   "if the file is readable, the client may have changed its format: upgrade Dipper, then run `dipper conversation enable`",
		})
	}
	if findings != nil {
		return findings
	}
	_, total := log.List(conversationdb.Filter{}, 1, 0)
	return []project.Finding{{Name: name, Status: project.Healthy, Detail: text.Count(total, "conversation") + " on this machine"}}
}
