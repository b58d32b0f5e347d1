package cli

import (
	"github.com/spf13/cobra"

	"github.com/dipper/dipper/cards"
)

func cardStatus(e *env) *cobra.Command {
	var req cards.StatusRequest
	c := e.command("status CARD STATUS", `Move a card to planned, in-progress, blocked, review or done

Review and done are refused, with exit 1, by the same rules as in a handoff,
so the card's checks are run.`,
		`dipper card status vega-3k7q blocked --reason "Waiting for a staging Redis"`)
	c.text(&req.Reason, "reason", "why")
	c.text(&req.Integration, "integration", "how the card's stated integration was met")
	c.proving(&req.Proving).target(&req.Target).args(&req.Card, (*string)(&req.Status)).writes(&req.Authored)
	from(c, &req)
	return run(c, &req, cards.SetStatus, (*printer).cardChanged)
}

func cardAccept(e *env) *cobra.Command {
	var req cards.AcceptSeveralRequest
	c := e.command("accept CARD...", `Record that a person accepts finished work

When an agent relays the person's word, the record names both. A card in review
becomes done on the proof that was recorded for its work, whatever is checked out
here. The answer says where the work is, and whether it has landed.
Several cards are accepted in one commit, or none is.`, "dipper card accept vega-3k7q", "dipper card accept vega-3k7q mira-8f2c")
	c.text(&req.By, "by", "the `PERSON` who accepts (default: you, or for an agent, git's user.name)")
	c.text(&req.Reason, "reason", "what they said")
	from(c.proving(&req.Proving).target(&req.Target).writes(&req.Authored), &req.AcceptRequest)
	return runSeveral(c, &req.OtherCards,
		calling(c, &req.AcceptRequest, cards.Accept, (*printer).cardChanged), calling(c, &req, cards.AcceptSeveral, (*printer).cardsChanged))
}
