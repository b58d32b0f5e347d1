//go:build browser

package webmap

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/freshness"
	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sessions"
	"github.com/dipper/dipper/stars/jury"
)

func (f *fixture) write(name, content string) {
	f.t.Helper()
	f.must(os.WriteFile(filepath.Join(f.Dir, name), []byte(content), 0o600))
}

func (f *fixture) move(id string, status card.Status) {
	f.t.Helper()
	call(f, cards.SetStatus, cards.StatusRequest{Target: cards.Target{Card: id}, Status: status})
}

// handOff starts a card, and hands it off unfinished.
func (f *fixture) handOff(id string, said sessions.CheckpointRequest) {
	f.t.Helper()
	call(f, sessions.Start, sessions.StartRequest{Card: id})
	said.Card = id
	call(f, sessions.Handoff, sessions.HandoffRequest{CheckpointRequest: said})
}

// numbered returns n texts that differ.
func numbered(words string, n int) []string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = fmt.Sprint(words, " ", i)
	}
	return texts
}

func TestOnlyAPassLooksGood(t *testing.T) {
	f := serve(t, Options{})
	f.write("limit.go", "before")
	// With no paths, a card's evidence rests on the whole checkout.
	failing := f.card("Failing", card.Patch{Checks: &[]string{"exit 3"}})
	call(f, freshness.Verify, freshness.VerifyRequest{Card: failing.ID})
	call(f, freshness.ReportEvidence, freshness.ReportRequest{Card: failing.ID, Reported: freshness.Reported{Summary: "It works for me"}})
	doubted := f.card("Doubtful", card.Patch{Checks: &[]string{"false | tail -1"}})
	f.move(doubted.ID, card.Review)

	b := open(t, f, "#/card/"+failing.Callsign)
	b.sees(`[data-id="Evidence"]`, "✕failedon the present codefailed (exit 3)")
	b.sees(`[data-id="Evidence"]`, "?reported")
	b.sees(".timeline .badge.bad", "failed")
	b.lacks(".timeline", "proven")
	b.counts("aside .badge.good", 0)

	b.sees(".star.review", "proof doubted")
	b.click(".star.review")
	b.sees(".card-head .badge.warn", "doubted")
	b.sees("aside .callout", "Doubt: ")
	b.sees(`aside [data-id="Evidence"]`, "✓passed✓fresh")
	b.goTo("#/freshness")
	b.sees(`[data-id="Evidence"]`, "✓passed✓fresh")
	b.counts("li:has(.badge.bad)", 1)
	b.counts("li:has(.badge.bad):has(.badge.good)", 0)
}

func TestASearchLeadsToTheWholeOfWhatItFinds(t *testing.T) {
	f := serve(t, Options{})
	f.write("limit.go", "before")
	c := f.card("Token bucket", card.Patch{})
	call(f, memory.AddNote, memory.AddNoteRequest{Kind: note.DeadEnd, Text: "A ticker leaked goroutines", Card: c.ID, Paths: []string{"limit.go"}})
	f.handOff(c.ID, sessions.CheckpointRequest{Summary: strings.Repeat("Taking works. ", 50) + "Refill does not.", Next: "Pass the clock in"})
	f.write("limit.go", "after")

	b := open(t, f, "")
	b.sees(".star", "Token bucket")
	b.search("goroutines")
	b.sees(".lead", "1 result for “goroutines”")
	b.sees(".rows .badge", "stale")
	b.counts(".rows time", 0)
	b.press(kb.Escape)
	b.search("why has the ticker leaked memory")
	b.sees(".lead", "of “why has the ticker leaked memory”. These come closest")
	b.sees(".rows .badge", "stale")
	b.press(kb.Enter)
	b.sees(".entry .meta", "▲staledead-endownerjust now")
	b.sees(".entry", "Changed since: limit.go")
	b.sees(".card-row", "Token bucket")

	b.search("refill" + kb.Enter)
	b.sees(".entry .text:not(.next)", "Refill does not.")
	b.sees(".entry .next", "Next: Pass the clock in")
	b.click(".card-row")
	b.sees(`[data-id="Last handoff"]`, "Refill does not.Next: Pass the clock in")
	b.sees(".timeline", "Refill does not.Next: Pass the clock in")

	call(f, memory.AddNote, memory.AddNoteRequest{Kind: note.Decision, Text: "Indent with tabs", Personal: true})
	b.search("indent tabs" + kb.Enter)
	b.sees(".entry .meta", "decisionownerjust now")
	b.sees(".entry .meta", "personal, for every project")
}

func TestAJuryShowsWhichVotesCount(t *testing.T) {
	f := serve(t, Options{})
	run := f.convene("", "A, if the hosts are sticky", "B", "none", "B")
	call(f, jury.Confirm, jury.ConfirmRequest{Target: jury.Target{Run: run}, Juror: "anthropic", Holds: new(false)})

	b := open(t, f, "#/jury/"+run)
	b.sees(".vote.uncounted", "anthropic (anthropic) ▲not counted")
	b.sees(".vote.uncounted", "Its condition failed: the hosts are sticky")
	b.counts(".vote.uncounted", 1)
	b.sees(".option", "None of the options mistral")
	b.sees(".count", "Tally: B 2, none 1 (3 of 4 jurors counted)")
}

func TestACardTellsHowItStands(t *testing.T) {
	f := serve(t, Options{})
	top := f.card("Rate limiting", card.Patch{Constraints: &[]string{"No new dependency"}})
	bucket := call(f, cards.Create, cards.CreateRequest{Name: "bd-7", Patch: card.Patch{Title: new("Token bucket"), Parent: &top.ID, Checks: &[]string{"exit 1"}}})
	header := f.card("Retry header", card.Patch{DependsOn: &[]string{bucket.ID}})
	lone := f.card("Lone", card.Patch{})
	f.handOff(bucket.ID, sessions.CheckpointRequest{Summary: "Begun"})
	call(f, cards.Edit, cards.EditRequest{Target: cards.Target{Card: bucket.ID}, Patch: card.Patch{Checks: &[]string{"exit 0"}}})
	f.move(bucket.ID, card.Review)
	call(f, cards.Reject, cards.RejectRequest{Target: cards.Target{Card: bucket.ID}, Reason: "Add a test"})
	call(f, cards.Defer, cards.DeferRequest{Target: cards.Target{Card: header.ID}, Until: "2w", Reason: "After the release"})
	call(f, memory.AddNote, memory.AddNoteRequest{Kind: note.Rule, Text: "Never log a key"})

	b := open(t, f, "")
	b.sees(`aside [data-id="Rules"]`, "Never log a key")
	b.goTo("#/card/bd-7")
	b.sees("aside .callout", "Sent back: Add a test")
	b.sees("aside .meta", "also called bd-7")
	b.sees(`[data-id="Constraints"]`, "No new dependency (inherited)")
	b.sees(`[data-id="Checks set aside"]`, "exit 1 was changed to exit 0")
	b.click(`[data-id="Blocks"] .card-row`)
	b.sees(".card-head", "Deferred")
	b.sees("aside .callout", "After the release")
	b.sees(`[data-id="Why it is not ready"]`, bucket.Callsign+" is planned")
	b.click(`aside [href^="#/read/rules"]`)
	b.sees("pre", "Never log a key")

	b.goTo("#/family/" + lone.Callsign)
	b.counts(".star", 1)
	b.lacks(".cluster h2", "done")
}

func TestWorkInReviewSaysWhereItIsAndWhatWasSetAside(t *testing.T) {
	f := serve(t, Options{})
	git := func(args ...string) {
		t.Helper()
		_, err := gitcmd.Checkout(f.Dir).Run(t.Context(), append([]string{"-c", "user.name=Ada", "-c", "user.email=ada@example.com"}, args...)...)
		f.must(err)
	}
	git("checkout", "--quiet", "-b", "main")
	git("commit", "--allow-empty", "--message", "Begin")
	git("checkout", "--quiet", "-b", "refill")
	c := f.card("Token bucket", card.Patch{Checks: &[]string{"exit 1"}})
	call(f, sessions.Start, sessions.StartRequest{Card: c.ID})
	f.write("limit.go", "refill")
	git("add", "limit.go")
	git("commit", "--message", "Refill")
	call(f, memory.AddNote, memory.AddNoteRequest{Text: "Buckets refill lazily", Paths: []string{"limit.go"}})
	call(f, cards.Edit, cards.EditRequest{Target: cards.Target{Card: c.ID}, Patch: card.Patch{Checks: &[]string{"exit 0"}}})
	call(f, sessions.Handoff, sessions.HandoffRequest{CheckpointRequest: sessions.CheckpointRequest{Summary: "It refills"}, Status: "review"})
	git("checkout", "--quiet", "main")

	b := open(t, f, "#/card/"+c.Callsign)
	b.sees("aside > p", "it has not landed here")
	b.sees("aside .callout", "A check was changed or removed")
	b.goTo("#/search/lazily")
	b.sees(".rows .callout", "refill")
}

func TestATitleNamesTheViewAndABadAddressLeadsBack(t *testing.T) {
	f := serve(t, Options{})
	f.furnish("")
	b := open(t, f, "")
	for route, title := range map[string]string{"stage/ready": "Ready", "tranche/First leg": "First leg", "stars/limit": "limit", "library": "northstar"} {
		b.goTo("#/" + route)
		b.until(fmt.Sprintf("document.title.startsWith(%q)", title+" · "))
	}
	b.goTo("#/stage/bogus")
	b.sees(".failure", `there is no stage "bogus"`)
	b.lacks(".failure", "nothing was written")
	b.click(".failure a")
	b.sees(".star", "Token bucket")
}

func TestACutListLeadsWithWhatMattersAndOnToTheRest(t *testing.T) {
	f := serve(t, Options{})
	f.write("limit.go", "before")
	keys := numbered("step", 22)
	tranche := cards.TrancheRequest{Title: "Steps"}
	for i := range keys {
		keys[i] = strings.ReplaceAll(keys[i], " ", "")
		tranche.Nodes = append(tranche.Nodes, cards.Node{Key: keys[i], Patch: card.Patch{Title: &keys[i]}})
	}
	tranche.Nodes = append(tranche.Nodes, cards.Node{Key: "last", Patch: card.Patch{Title: new("Last"), DependsOn: &keys}})
	made := call(f, cards.CreateTranche, tranche).Cards
	last := made[22]
	for _, step := range made[:21] {
		f.move(step.ID, card.Done)
	}
	call(f, memory.AddNote, memory.AddNoteRequest{Kind: note.DeadEnd, Text: "An old dead end", Card: last.ID, Paths: []string{"limit.go"}})
	f.write("limit.go", "after")
	for _, remark := range numbered("Remark", 51) {
		call(f, memory.AddNote, memory.AddNoteRequest{Text: remark, Card: last.ID, Paths: []string{"limit.go"}})
	}

	b := open(t, f, "#/card/"+last.Callsign)
	b.sees(`[data-id="Depends on"] .card-row:first-of-type`, "step21Ready")
	b.sees(`[data-id="Notes"] li:first-child`, "An old dead end")
	b.sees(".star.ready", "step21")
	b.sees("#more-notes", "20 of 52")
	b.click("#more-dependencies")
	b.counts(`[data-id="Depends on"] .card-row`, 22)
	b.click("#more-notes")
	b.counts(`[data-id="Notes"] li`, 52)
	b.sees(`[data-id="Notes"] li:first-child`, "An old dead end")

	b.goTo("#/freshness")
	b.sees(`[data-id="Notes"] li:first-child`, "An old dead end▲stale")
	b.click("#more-anchored-notes")
	b.counts(`[data-id="Notes"] li`, 52)
}

func TestEveryBadgeHasContrastInLightAndDark(t *testing.T) {
	f := serve(t, Options{})
	f.furnish("")
	// A canvas lays a badge's tint over the page, and the ratio is that of WCAG 2.
	const leastContrast = `Math.min(...[...document.querySelectorAll(".badge")].map((badge) => {
		const canvas = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
		const luminance = (...colours) => {
			for (const colour of colours) { canvas.fillStyle = colour; canvas.fillRect(0, 0, 1, 1); }
			const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((c) => c <= 10 ? c / 3294.6 : ((c / 255 + 0.055) / 1.055) ** 2.4);
			return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
		};
		const style = getComputedStyle(badge);
		const ratio = luminance(getComputedStyle(document.body).backgroundColor, style.backgroundColor) / luminance(style.color);
		return Math.max(ratio, 1 / ratio);
	}))`
	b := open(t, f, "")
	for _, view := range [][2]string{{"stars", ".good, .bad, .warn"}, {"inbox", ".unsure"}, {"search/bucket", ".plain"}} {
		b.goTo("#/" + view[0])
		for tone := range strings.SplitSeq(view[1], ", ") {
			b.sees(".page .badge"+tone, "")
		}
		for range 2 {
			b.click("#theme")
			b.until(leastContrast + " >= 4.5")
		}
	}
}
