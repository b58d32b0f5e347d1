//go:build browser

package webmap

import (
	"fmt"
	"net"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/freshness"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/memory"
)

// crowd makes more ready cards than are drawn at first.
func (f *fixture) crowd() []cards.Card {
	f.t.Helper()
	tranche := cards.TrancheRequest{Title: "Crowd"}
	for i, title := range numbered("Card", 120) {
		tranche.Nodes = append(tranche.Nodes, cards.Node{Key: fmt.Sprint("n", i), Patch: card.Patch{Title: &title}})
	}
	return call(f, cards.CreateTranche, tranche).Cards
}

func starOf(c cards.Card) string { return fmt.Sprintf(`.star[data-id="%s"]`, c.ID) }

func scrollOf(selector string) string {
	return fmt.Sprintf("document.querySelector(%q).scrollTop", selector)
}

// reload loads the page again, and waits until the old one has gone.
func (b *tab) reload() {
	b.t.Helper()
	b.eval("window.old = true")
	b.do(chromedp.Reload())
	b.until("!window.old")
}

func TestBackAndReloadKeepTheReadersPlace(t *testing.T) {
	f := serve(t, Options{})
	far := f.crowd()[100]
	call(f, freshness.Verify, freshness.VerifyRequest{Card: far.ID, Command: "seq 100"})

	b := open(t, f, "#/stage/ready")
	b.counts(".star", 54)
	b.press(kb.PageDown)
	b.until(scrollOf(".heavens") + " > 0")
	b.click("#more-sky")
	b.counts(".star", 108)
	b.click(starOf(far))
	b.sees("aside h1", "Card 100")
	b.click("aside summary")
	b.until(`document.querySelector("aside details").open`)
	b.eval(scrollOf("aside") + " = 300")
	sky := b.eval(scrollOf(".heavens"))
	inPlace := func() {
		t.Helper()
		b.sees(".crumbs", "Ready")
		b.counts(".star", 108)
		b.counts("aside details[open]", 1)
		b.until(fmt.Sprintf("%[1]s > 0 && %[2]s === %[1]s && %[3]s === 300", sky, scrollOf(".heavens"), scrollOf("aside")))
	}

	b.reload()
	inPlace()
	b.goTo("#/loose")
	b.sees(".crumbs", "Cards in no family")
	b.eval("history.back()")
	inPlace()

	b.goTo("#/list")
	b.counts(".card-row", 100)
	b.press(kb.PageDown)
	b.until(scrollOf("main") + " > 0")
	b.click(".card-row:nth-child(90)")
	b.sees("aside h1", "Card 89")
	b.eval("history.back()")
	b.until(scrollOf("main") + ` > 1000 && document.activeElement.matches(".card-row:nth-child(90)")`)
}

func TestANarrowPageLeadsWithWhatWaitsAndReturnsToTheStar(t *testing.T) {
	f := serve(t, Options{})
	far := f.crowd()[40]
	call(f, memory.AddNote, memory.AddNoteRequest{Kind: note.Question, Text: "Are admins exempt?"})

	b := open(t, f, "")
	b.do(chromedp.EmulateViewport(400, 800))
	b.sees(".heavens .waiting", "Are admins exempt?")
	b.until(`document.querySelector(".waiting .rows").getBoundingClientRect().bottom < innerHeight`)
	for _, leave := range []func(){func() { b.press(kb.Escape) }, func() { b.eval("history.back()") }} {
		b.click(starOf(far))
		b.until(`document.activeElement.matches("aside.card") && ` + scrollOf("main") + " === 0")
		leave()
		b.until(fmt.Sprintf(`document.activeElement.matches(%q) && ((box) => box.top > 0 && box.top < innerHeight)(document.activeElement.getBoundingClientRect())`, starOf(far)))
	}
}

func TestAWatchedPageOutlastsWritesTimeAndADrop(t *testing.T) {
	f := serve(t, Options{Watch: true})
	c := f.card("Token bucket", card.Patch{})
	remark := func(text string) { call(f, memory.AddNote, memory.AddNoteRequest{Text: text, Card: c.ID}) }
	remark("Worth copying")

	b := open(t, f, "#/card/"+c.Callsign)
	b.sees(`[data-id="Notes"]`, "Worth copying")
	b.eval(`getSelection().selectAllChildren(document.querySelector('[data-id="Notes"] .text'))`)
	remark("A newer note")
	b.sees(`[data-id="Notes"]`, "A newer note")
	b.until(`getSelection().toString() === "Worth copying"`)

	b.cutOff.Store(true)
	f.stop()
	b.sees("#live", "Reconnecting")
	b.sees("aside h1", "Token bucket")
	remark("Written meanwhile")
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp4", f.server.listener.Addr().String())
	f.must(err)
	f.server = &Server{memory: f.Memory, watch: true, token: f.server.token, listener: listener}
	f.start()
	b.sees("#live", "Live")
	b.sees(`[data-id="Notes"]`, "Written meanwhile")

	b.eval(`Date.now = ((now) => () => now() + 2.5 * 3600e3)(Date.now)`)
	b.sees(`[data-id="Notes"] time`, "2 h ago")
}

func TestTrustingACommandEmptiesAWatchedInbox(t *testing.T) {
	f := serve(t, Options{Watch: true})
	agent := *f.Memory
	agent.Caller.Trusted = false
	_, err := cards.Create(t.Context(), &agent, cards.CreateRequest{Patch: card.Patch{Title: new("Token bucket"), Checks: &[]string{"exit 0"}}})
	f.must(err)

	b := open(t, f, "#/inbox")
	b.sees(".rows", "is not trusted")
	call(f, freshness.Trust, freshness.TrustRequest{All: true})
	b.sees(".empty", "Nothing waits on you")
}
