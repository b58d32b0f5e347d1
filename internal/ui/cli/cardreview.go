package cli

import (
	"github.com/spf13/cobra"

	"github.com/dipper/dipper/cards"
)

func cardReject(e *env) *cobra.Command {
	var req cards.RejectRequest
	c := e.command("reject CARD", `Send back work that is in review or done

The card is planned again, and the reason leads its brief until the next handoff.`,
		`dipper card reject vega-3k7q --reason "Add a test for the burst"`)
	c.text(&req.Reason, "reason", "what is missing")
	from(c.target(&req.Target).writes(&req.Authored), &req)
	return run(c, &req, cards.Reject, (*printer).cardChanged)
}

func cardDefer(e *env) *cobra.Command {
	var req cards.DeferRequest
	c := e.command("defer CARD", `Keep a card and its children from being ready until a date

It wakes by itself. To wake it sooner, pass --until now, or start it by name.`,
		"dipper card defer vega-3k7q --until 2w", `dipper card defer vega-3k7q --until 2027-03-01 --reason "After the audit"`)
	c.text(&req.Until, "until", "a `DATE`, or a span such as 3d or 2w")
	c.text(&req.Reason, "reason", "why it can wait")
	from(c.target(&req.Target).writes(&req.Authored), &req)
	return run(c, &req, cards.Defer, (*printer).cardChanged)
}
