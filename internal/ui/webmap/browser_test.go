//go:build browser

package webmap

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/freshness"
	"github.com/dipper/dipper/internal/outside/panel"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/stars"
	"github.com/dipper/dipper/stars/jury"
)

// furnish gives every view something to show, with suffix on each text. It
// returns the ready card, on which another depends.
func (f *fixture) furnish(suffix string) cards.Card {
	f.t.Helper()
	f.write("limit.go", "before")
	tranche := call(f, cards.CreateTranche, cards.TrancheRequest{Title: "First leg" + suffix, Nodes: []cards.Node{
		{Key: "top", Patch: card.Patch{Title: new("Rate limiting" + suffix)}},
		{Key: "bucket", Patch: card.Patch{
			Title: new("Token bucket" + suffix), Parent: new("top"), Purpose: new("Count **each** key" + suffix),
			Acceptance: &[]string{"It refuses" + suffix}, Paths: &[]string{"limit.go"},
		}},
		{Key: "header", Patch: card.Patch{Title: new("Retry header" + suffix), Parent: new("top"), DependsOn: &[]string{"bucket"}}},
	}})
	card := tranche.Cards[1]
	call(f, memory.PutDocument, memory.PutDocumentRequest{Name: "northstar", Text: "# Northstar\n\nA fair share" + suffix})
	call(f, memory.AddNote, memory.AddNoteRequest{Kind: note.Question, Text: "Are admins exempt?" + suffix, Card: card.ID})
	call(f, memory.AddNote, memory.AddNoteRequest{Kind: note.Decision, Text: "Refill lazily" + suffix, Card: card.ID, Paths: []string{"limit.go"}})
	call(f, freshness.Verify, freshness.VerifyRequest{Card: card.ID, Command: "echo '" + suffix + "'"})
	call(f, freshness.Prepare, cards.CardRequest{Card: card.ID})

	proven, failed := "The request gets 429"+suffix, "The header is set"
	call(f, stars.Set, stars.SetRequest{Name: "limit", Star: star.Star{
		Goal: "Each key is limited" + suffix, ForWhom: "On-call", Requirements: []string{proven, failed},
		Checks: map[string]string{proven: "Run `burst 101`", failed: "Run `curl -i`"}, Proofs: map[string]string{proven: "exit 0", failed: "exit 1"},
		OutOfScope: []string{"Addresses"}, StopRule: "Stop when the gate exits 0", FirstAction: "Write a test",
	}})
	call(f, stars.AddEvidence, stars.AddEvidenceRequest{Name: "limit", Text: "A burst of 101 got one 429" + suffix, Requirement: new(1)})
	call(f, stars.Gate, stars.GateRequest{Name: "limit", NoJudge: true})
	f.convene(suffix, "B", "B")
	f.write("limit.go", "and after")
	return card
}

// convene holds a jury of stand-ins, one for each pick, and returns the run's id.
func (f *fixture) convene(suffix string, picks ...string) string {
	f.t.Helper()
	member := func(family, reply string) panel.Member {
		return panel.Member{Name: family, Family: family, Command: []string{"sh", "-c", `cat >/dev/null; echo "$0"`, reply}}
	}
	var jurors []panel.Member
	for i, pick := range picks {
		family := []string{"anthropic", "openai", "mistral", "xai"}[i]
		jurors = append(jurors, member(family, "PICK: "+pick+"\nREASON: It is shared"+suffix+"\n\nThe argument.\nEND OF REPLY"))
	}
	roster, err := json.Marshal(panel.Roster{
		Jurors:  jurors,
		Readers: []panel.Member{member("google", "NEUTRAL: even\nEND OF READ")},
	})
	f.must(err)
	f.must(os.WriteFile(filepath.Join(f.Root, "jury.json"), roster, 0o600))
	return call(f, jury.Convene, jury.ConveneRequest{AuthorFamily: "anthropic", Delegated: true, Question: "# The store" + suffix +
		"\n\nThere are three hosts.\n\nWhere do counters live?\n\nA. In memory.\nB. In Redis.\n\nOpen with PICK: and REASON:, and end with\nEND OF REPLY\n"}).RunID
}

func TestEveryViewIsReachedByMouseAndByKeyboard(t *testing.T) {
	f := serve(t, Options{})
	card := f.furnish("")
	b := open(t, f, "")
	b.sees(".northstar", "A fair share")
	b.sees(".progress", "First leg0/3")
	b.sees(".star.ready", "Token bucket")
	b.counts(".sky .lines .needs", 1)
	b.counts(".sky .lines .parent", 2)
	// No two stages differ by colour alone.
	b.until(`new Set([...document.querySelectorAll(".chip .glyph")].map((g) => g.innerHTML)).size === 6`)

	b.click(".star.ready")
	b.sees("aside .prose strong", "each")
	b.sees("aside .timeline", "Refill lazily")
	b.until(fmt.Sprintf(`location.hash === "#/card/%s"`, card.Callsign))
	b.do(chromedp.Reload())
	b.sees("aside h1", "Token bucket")
	b.press(kb.Escape)
	b.sees("aside", "Waiting on you")
	b.click("#stage-planned")
	b.counts(".star", 2)
	b.eval("history.back()")
	b.counts(".star", 3)

	for i, view := range [][2]string{
		{".rows", "Are admins exempt?"}, {".timeline", "Refill lazily"}, {".rows", "Changed since: limit.go"},
		{".sheet .beside", "✓proven1. The request gets 429"}, {".rows", "The store"}, {".prose", "A fair share"},
	} {
		b.press(fmt.Sprint(i + 2))
		b.sees(".page "+view[0], view[1])
	}
	b.click(`nav [href="#/freshness"]`)
	b.counts("section:has(.badge.warn)", 3)
	b.click(`nav [href="#/stars"]`)
	b.sees(".beside", "✕failed2. The header is set")
	b.click(`nav [href="#/jury"]`)
	b.click(".rows a.title")
	b.sees(".option.chosen", "In Redis")
	b.counts(".option.chosen .vote", 2)

	b.search("retry header" + kb.Enter)
	b.sees("aside h1", "Retry header")
	b.press(kb.ArrowLeft)
	b.until(`document.activeElement.matches(".star[aria-current]")`)
	// Some other star lies to one side or the other, or above or below.
	for _, key := range []string{kb.ArrowLeft, kb.ArrowRight, kb.ArrowUp, kb.ArrowDown} {
		if b.eval(`document.activeElement.ariaCurrent`) == "true" {
			b.press(key)
		}
	}
	b.press(kb.Enter)
	b.until(`!document.querySelector("aside h1").textContent.includes("Retry header")`)
	b.press(kb.Enter)
	b.until(`document.activeElement.matches("aside.card")`)

	b.goTo("#/stars")
	b.click(`.sheet [href="#/stars/limit"]`)
	b.sees("section .rows", "A burst of 101 got one 429▲stalefor requirement 1")

	for _, bad := range [][2]string{
		{"card/nothing", "nothing"}, {"constructor/%", "no such view"}, {"stage/bogus", `no stage "bogus"`}, {"tranche/", "names no tranche"},
		{"loose/ready", "no such view"}, {"list/stage/constructor", `no stage "constructor"`}, {"read/note:ffffffff", "no note"},
	} {
		b.goTo("#/" + bad[0])
		b.sees(".failure", bad[1])
	}
}

func TestAWatchedPageFollowsTheRecordsAndKeepsTheReadersPlace(t *testing.T) {
	f := serve(t, Options{Watch: true})
	b := open(t, f, "")
	b.sees(".empty", "No cards yet")
	c := f.card("Token bucket", card.Patch{})
	b.sees(".star.ready", "Token bucket")
	b.click(".star")
	b.sees("aside .stage", "Ready")
	call(f, cards.SetStatus, cards.StatusRequest{Target: cards.Target{Card: c.ID}, Status: card.Blocked, Reason: "No Redis"})
	b.sees("aside .callout", "No Redis")
	b.until(`document.activeElement.matches(".star.blocked")`)
}

func TestAnUnwatchedPageChangesOnRefresh(t *testing.T) {
	f := serve(t, Options{})
	b := open(t, f, "")
	b.sees(".empty", "No cards yet")
	f.card("Token bucket", card.Patch{})
	b.until(`document.querySelector("#live").textContent === "" && !document.querySelector(".star")`)
	b.do(chromedp.Reload())
	b.sees(".star", "Token bucket")
}

func TestStoredTextStaysText(t *testing.T) {
	f := serve(t, Options{})
	// Were this to load anything, it would be from the test's own server.
	bait := f.server.URL() + "bait"
	markup := `"><img src=bait onerror=window.ran=1><script>window.ran=1</script>`
	card := f.furnish(markup)
	call(f, memory.PutDocument, memory.PutDocumentRequest{Name: "links", Text: fmt.Sprintf(
		"[run](javascript:window.ran=1) ![picture](%[1]s) [safe](%[1]s)\n\n<iframe src=%[1]s></iframe>\n\n<style>@import '%[1]s';</style>\n", bait)})

	b := open(t, f, "")
	inert := func() {
		t.Helper()
		b.until(`!window.ran && !document.querySelector("main :is(img, script, iframe, style, [onerror], [href^=javascript])") &&
			!performance.getEntriesByType("resource").some(({name}) => name.endsWith("/bait") || !name.startsWith(location.origin))`)
	}
	for _, view := range [][2]string{
		{"", ".star"}, {"card/" + card.ID, "aside h1"}, {"inbox", ".beside"}, {"journey", ".page .timeline"}, {"freshness", "section .rows"},
		{"stars", ".sheet h2"}, {"notes", ".rows"}, {"stars/limit", ".rows .text"}, {"list", ".card-row"}, {"jury", ".beside"}, {"library", ".prose"}, {"search/" + markup, ".lead"},
		{"read/card:" + card.ID, "pre"}, {"card/" + markup, ".failure"},
	} {
		b.goTo("#/" + view[0])
		b.sees(view[1], "<img src=bait onerror")
		inert()
	}
	b.goTo("#/jury")
	b.click(".rows a.title")
	b.sees(".vote", markup)
	inert()
	b.goTo("#/library/links")
	b.sees(".prose pre", "<iframe")
	b.counts(".prose a[rel=noreferrer]", 2)
	inert()
}

func TestALargeProjectStaysLegibleAtAnyWidth(t *testing.T) {
	f := serve(t, Options{})
	tranche := cards.TrancheRequest{Title: "Everything"}
	for i := range 2000 {
		node := cards.Node{Key: fmt.Sprint("n", i), Patch: card.Patch{Title: new(fmt.Sprint("A title long enough to fill two lines of a label, 星座 ", i))}}
		if i%20 > 0 {
			node.Parent = new(fmt.Sprint("n", i-i%20))
		}
		tranche.Nodes = append(tranche.Nodes, node)
	}
	last := call(f, cards.CreateTranche, tranche).Cards[1999]

	const legible = `((boxes) => boxes.every((a, i) => a.left >= 0 && a.right <= innerWidth &&
		boxes.slice(i + 1).every((b) => a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top)))(
		[...document.querySelectorAll(".star")].map((star) => star.getBoundingClientRect()))`
	b := open(t, f, "")
	b.counts(".star", 54)
	b.counts(".folded", 54)
	b.until(legible)
	b.click("#more-sky")
	b.counts(".star", 108)
	b.sees(".drawn", "108 of 2,000 cards")
	b.click(".drawn a")
	b.counts(".listed .card-row", 100)
	b.click("#more-cards")
	b.counts(".listed .card-row", 200)
	b.press(kb.Escape)
	b.click(".folded")
	b.counts(".star", 20)
	b.do(chromedp.EmulateViewport(360, 740))
	b.until(legible + ` && document.documentElement.scrollWidth <= innerWidth`)
	b.goTo("#/card/" + last.Callsign)
	b.sees("aside h1", "1999")
	b.sees(".star[aria-current]", "1999")

	ground := b.eval(`getComputedStyle(document.body).backgroundColor`)
	b.click("#theme")
	b.until(fmt.Sprintf(`getComputedStyle(document.body).backgroundColor !== %q`, ground))
}
