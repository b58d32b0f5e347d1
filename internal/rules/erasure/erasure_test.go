package erasure

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
)

// lineOf returns an event as a store has it. data is the inside of a JSON object.
func lineOf(clock int, eventType, subject, data string) string {
	const shape = `{"id":"e%d","type":%q,"subject":%q,"actor":"ada","time":"2026-01-02T03:04:05Z","clock":%[1]d,"after":["e%[4]d"],"data":{%[5]s}}`
	return fmt.Sprintf(shape, clock, eventType, subject, clock-1, data)
}

func noteOf(clock int, text string) string {
	return lineOf(clock, "note-added", fmt.Sprint("note:n", clock), fmt.Sprintf(`"kind":"observation","text":%q`, text))
}

// with returns the files and, in a file of its own, each of lines.
func with(files Files, lines ...string) Files {
	more := Files{}
	maps.Copy(more, files)
	for _, line := range lines {
		id, _, _ := strings.Cut(line, ",")
		more[id] = []byte(line + "\n")
	}
	return more
}

func whole(files Files) string {
	var all []byte
	for _, path := range slices.Sorted(maps.Keys(files)) {
		all = append(all, files[path]...)
	}
	return string(all)
}

// erased returns the next generation of the files.
func erased(files Files, clock int, order Order) Files {
	after, _ := Erase(files, order)
	return with(after, lineOf(clock, "erased", fmt.Sprint("erasure:x", clock), `"reason":"asked"`))
}

func words(phrases ...string) Order { return Order{Words: NewWords(phrases)} }

func holds(t *testing.T, files Files, present []string, absent ...string) {
	t.Helper()
	all := whole(files)
	for _, want := range present {
		if !strings.Contains(all, want) {
			t.Errorf("%q is missing from\n%s", want, all)
		}
	}
	for _, gone := range absent {
		if strings.Contains(strings.ToLower(all), strings.ToLower(gone)) {
			t.Errorf("%q is still in\n%s", gone, all)
		}
	}
}

func TestWordsAreFoundAsPeopleWriteThem(t *testing.T) {
	for _, c := range []struct{ phrase, text, want string }{
		{"Zebulon Quist", "ZEBULON\n quist's bill", "[erased]'s bill"},
		{"Zebulon Quist", "fix/zebulon-quist and zebulon_quist", "fix/[erased] and [erased]"},
		{"Zebulon Quist", "Zebulon alone", "Zebulon alone"},
		{"p@ss(w.rd", "p@ss(w.rd, not p@ss(word", "[erased], not p@ss(word"},
		{"Οδυσσεύς", "ΟΔΥΣΣΕΎΣ", "[erased]"},
		{"東京都", "在東京都内", "在[erased]内"},
		{"Jos\u00e9", "Jose\u0301 and JOS\u00c9, not Joseph", "[erased] and [erased], not Joseph"},
		{"Mu\u0308ller", "M\u00fcller", "[erased]"},
		{"O'Brien", "O’Brien", "[erased]"},
		{"O’Brien", "O'Brien", "[erased]"},
		{"abc", "abcabc abc", "[erased] [erased]"},
		{"erase", "[erased] to erase", "[erased] to [erased]"},
	} {
		if got := NewWords([]string{c.phrase}).Replace(c.text); got != c.want {
			t.Errorf("%q without %q is %q, want %q", c.text, c.phrase, got, c.want)
		}
	}
}

func TestWordsThatCannotBeSoughtAreRefusedUnquoted(t *testing.T) {
	for lines, code := range map[string]fault.Code{
		"\n \r\n":       fault.CodeInvalidInput,
		"Zebulon\nZe\n": fault.CodeInvalidInput,
		strings.Repeat("Zebulon\n", mostPhrases+1): fault.CodeTooLarge,
	} {
		if _, err := ParseWords(lines); !fault.Is(err, code) || strings.Contains(err.Error(), "Ze") {
			t.Errorf("%.20q gave %v, want %s", lines, err, code)
		}
	}
}

func TestErasingChangesOnlyTheText(t *testing.T) {
	before := with(nil, noteOf(1, "Plain"),
		lineOf(2, "comet-seen", "comet:c", `"n": 1.50, "later":{"deep":["\u005aebulon \"Q\" <b>"]},"digest":"0123"`))
	after, loss := Erase(before, words("zebulon"))
	want := strings.TrimSuffix(lineOf(2, "comet-seen", "comet:c", `"n": 1.50, "later":{"deep":["[erased] \"Q\" <b>"]},"digest":""`), "}")
	if got := whole(after); got != noteOf(1, "Plain")+"\n"+want+`,"erased":"words"}`+"\n" || len(loss.Edits) != 1 {
		t.Errorf("%d edits left\n%s", len(loss.Edits), got)
	}
	if again, loss := Erase(after, words("zebulon")); whole(again) != whole(after) || len(loss.Edits) != 0 {
		t.Errorf("erasing again left\n%s", whole(again))
	}
}

func TestWordsStayInStructureAndAreCounted(t *testing.T) {
	order := words("observation")
	after, _ := Erase(with(nil, noteOf(1, "An observation")), order)
	holds(t, after, []string{`"kind":"observation"`, "An [erased]"})
	if n := after.CountHolding(order.Words); n != 1 {
		t.Errorf("%d events are said to hold the word", n)
	}
}

func TestADamagedLineLosesTheWordsToo(t *testing.T) {
	before := Files{"f": []byte("{\"text\":\"Zebulon\n" + noteOf(1, "Sound") + "\n")}
	after := erased(before, 9, words("zebulon"))
	joined, _ := Join(before, after)
	holds(t, joined, []string{"Sound", Mark}, "zebulon")
}

func TestAnItemLosesItsProseAndItsCopies(t *testing.T) {
	after, _ := Erase(with(nil,
		lineOf(1, "handoff", "progress:p", `"summary":"Paid Zebulon","next":"Call him","status":"done"`),
		lineOf(2, "status-changed", "card:c", `"status":"done","reason":"Paid Zebulon"`),
		noteOf(3, "Call him"),
	), Order{Items: []event.Subject{"progress:p"}})
	holds(t, after, []string{`"next":"[erased]","status":"done"`, `"actor":"ada"`, `"text":"Call him"`}, "zebulon")
}

func TestAnAcceptanceNamesTheErasedContent(t *testing.T) {
	judgementOf := func(title string) string {
		h := historiesOf(with(nil, lineOf(1, "card-created", "card:c", `"title":"`+title+`"`)).lines(),
			map[event.Subject]bool{"card:c": true}, func(l *line) []byte { return l.was })
		j := h["card:c"].seenBy("e1")
		if j == (card.Judgement{}) {
			t.Fatal("the card has no digests")
		}
		return fmt.Sprintf(`"revision":%q,"contract":%q`, j.Revision, j.Contract)
	}
	after, _ := Erase(with(nil,
		lineOf(1, "card-created", "card:c", `"title":"Pay Zebulon"`),
		lineOf(2, "accepted", "card:c", judgementOf("Pay Zebulon")),
	), words("zebulon"))
	holds(t, after, []string{judgementOf("Pay [erased]")}, judgementOf("Pay Zebulon"))
}

func TestAReplicaLearnsTheWordsForItsUnsentEvents(t *testing.T) {
	shared := with(nil, noteOf(1, "On branch zebulon-quist today"))
	theirs := with(erased(shared, 9, words("Zebulon Quist")), noteOf(4, "Zebulon Quist, written anew"))
	joined, loss := Join(with(shared, noteOf(2, "Ask Zebulon Quist"), noteOf(3, "Untouched")), theirs)
	holds(t, joined, []string{"On branch [erased] today", "Ask [erased]", "Untouched", "Zebulon Quist, written anew"})
	if len(loss.Edits) != 2 {
		t.Errorf("the replica lost %+v", loss.Edits)
	}
}

func TestAnErasedItemTeachesNoWords(t *testing.T) {
	shared := with(nil, noteOf(1, "Go on"))
	joined, _ := Join(with(shared, noteOf(2, "Go on")), erased(shared, 9, Order{Items: []event.Subject{"note:n1"}}))
	holds(t, joined, []string{noteOf(2, "Go on")}, noteOf(1, "Go on"))
}

func TestConcurrentErasuresJoinAlikeFromEitherSide(t *testing.T) {
	shared := with(nil, noteOf(1, "Zebulon met Marigold Quist at noon"), noteOf(2, "swordfish"))
	for _, c := range []struct {
		other Order
		want  string
	}{
		{words("marigold"), "[erased] met [erased] Quist at noon"},
		{words("zebulon"), "[erased] met Marigold Quist at noon"},
		{words("lon met"), "[erased]"},
		{Order{Items: []event.Subject{"note:n1"}}, `"text":"[erased]"`},
	} {
		a := erased(shared, 8, words("zebulon"))
		b := erased(shared, 9, c.other)
		here, _ := Join(a, b)
		there, _ := Join(b, a)
		holds(t, here, []string{c.want, "swordfish"}, "zebu")
		if whole(here) != whole(there) || !slices.Equal(here.Generation(), Generation{"x8", "x9"}) {
			t.Errorf("one side has\n%sand the other\n%s", whole(here), whole(there))
		}
		if again, loss := Join(here, shared); whole(again) != whole(here) || len(loss.Edits) != 0 {
			t.Errorf("an old copy made it\n%s", whole(again))
		}
	}
}

func TestQuarantineHoldsTheTextUntilItsTimeOrAnOrder(t *testing.T) {
	now := time.Now()
	_, loss := Erase(with(nil, noteOf(1, "The code is swordfish"), noteOf(2, "Zebulon and Marigold"), noteOf(3, "Done")),
		Order{Words: NewWords([]string{"zebulon"}), Items: []event.Subject{"note:n1", "note:n3"}})
	held, lost := Hold("q", loss, nil, now)
	if !lost || held.Expired(now.Add(HeldFor-time.Second)) || !held.Expired(now.Add(HeldFor)) {
		t.Errorf("it is held until %v", held.Until)
	}
	if got := held.Replacer()("Done: add 'The code is swordfish' for Zebulon"); got != "Done: add '[erased]' for [erased]" {
		t.Errorf("a conversation would read %q", got)
	}
	rest, changed := held.Without(Order{Words: NewWords([]string{"zebulon"}), Items: []event.Subject{"note:n1"}})
	if got := fmt.Sprint(rest); !changed || strings.Contains(got, "ebulon") || strings.Contains(got, "swordfish") || !strings.Contains(got, "Marigold") {
		t.Errorf("what is left is %s", got)
	}
}

// However two erasures fall in one text, both sides end equal, and with sound events.
func FuzzJoin(f *testing.F) {
	f.Add("Zebulon met Marigold", "zebulon", "marigold")
	f.Add("one two three two one", "two three", "three two")
	f.Fuzz(func(t *testing.T, text, first, second string) {
		quoted, _ := event.Marshal(text) // A string has a JSON form.
		shared := with(nil, lineOf(1, "note-added", "note:n", `"text":`+string(quoted)))
		a, b := erased(shared, 8, words(first)), erased(shared, 9, words(second))
		here, _ := Join(a, b)
		there, _ := Join(b, here)
		back, _ := Join(here, there)
		if whole(back) != whole(there) {
			t.Errorf("one side ends with\n%sand the other with\n%s", whole(back), whole(there))
		}
		for _, content := range back {
			if _, err := event.Parse(bytes.TrimSpace(content)); err != nil {
				t.Errorf("%s: %v", content, err)
			}
		}
	})
}
