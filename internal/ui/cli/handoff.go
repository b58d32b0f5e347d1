package cli

import (
	"github.com/spf13/cobra"

	"github.com/dipper/dipper/sessions"
)

func handoff(e *env) *cobra.Command {
	var req sessions.HandoffRequest
	c := e.command("handoff SUMMARY", `Record where the work stands, and release the card

It also records the branch, HEAD, whether that is pushed, and the number of dirty
files. Review and done are refused, with exit 1, while a dependency or child is
unfinished, a field is in conflict, a stated integration is not addressed, or a
check does not pass. The checks are run now, so there is no need to verify first.
The summary and notes are saved before that, and after a refusal you keep the card.`,
		`dipper handoff "Limiter works; headers are missing" --next "Add Retry-After"`,
		`dipper handoff "All acceptance holds" --status done --commit HEAD`)
	c.Flags().SortFlags = false
	choose(c, &req.Status, "status", "the `STATUS` to leave it in, the first by default")
	c.list(&req.Commits, "commit", "a `COMMIT` that this work made")
	c.text(&req.Integration, "integration", "how the card's stated integration was met")
	c.proving(&req.Proving)
	c.progressFlags(&req.CheckpointRequest)
	from(c, &req)
	return run(c, &req, sessions.Handoff, func(p *printer, r sessions.HandedOff) {
		p.line("Handed off %s, which is %s.", p.cyan(r.Card.Callsign), p.stage(r.Card))
		p.proof(r.Card)
		p.field("Code", r.Code.String())
		p.repeated(r.Receipt, "handoff")
		p.news(r.Recorded)
		p.nowReady(r.NowReady, r.NowReadyTotal)
	})
}
