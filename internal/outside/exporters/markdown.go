package exporters

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/note"
)

// A book is the folder of a Markdown export, while it is being written.
type book struct {
	Project
	files map[string][]byte
	// cards holds each card by id, and paths its file.
	cards    map[string]Card
	paths    map[string]string
	children map[string][]string
	tranches map[string]string
	// These are by card.
	notes, progress, evidence, commits map[string][]Entry
}

// Markdown returns the files of a readable folder, by path.
func Markdown(p Project) map[string][]byte {
	b := book{
		Project: p, files: map[string][]byte{}, cards: map[string]Card{}, paths: map[string]string{},
		children: map[string][]string{}, tranches: map[string]string{},
		notes: byCard(each(p.Notes, entryOf)), progress: byCard(p.Progress), evidence: byCard(p.Evidence), commits: byCard(p.Journey),
	}
	for _, t := range p.Tranches {
		b.tranches[t.ID] = t.Title
	}
	for _, c := range p.Cards {
		b.cards[c.ID], b.paths[c.ID] = c, b.claim("cards", c.Callsign()+" "+c.Title.Value())
		b.children[c.Parent.Value()] = append(b.children[c.Parent.Value()], c.ID)
	}
	for _, c := range p.Cards {
		b.put(b.paths[c.ID], b.card(c))
	}
	b.put("README.md", b.contents())
	return b.files
}

// claim returns a path in dir that every file system allows and no other file has.
func (b book) claim(dir, words string) string {
	name := strings.TrimRight(strings.TrimSuffix(text.Clip(text.Slug(words), 80), text.Ellipsis), "-")
	// Windows keeps these names for devices, whatever follows the dot.
	if name == "" || slices.Contains([]string{"con", "prn", "aux", "nul", "com", "lpt"}, strings.TrimRight(name, "0123456789")) {
		name += "_"
	}
	path := dir + "/" + name + ".md"
	for n := 2; b.files[path] != nil; n++ {
		path = dir + "/" + name + "_" + strconv.Itoa(n) + ".md"
	}
	b.files[path] = []byte{}
	return path
}

func (b book) put(path string, p *page) { b.files[path] = []byte(p.String()) }

func link(words, path string) string { return "[" + inline(words) + "](" + path + ")" }

func standing(c card.Card) string {
	switch {
	case c.IsRetired():
		return "retired"
	case c.IsAccepted():
		return "accepted"
	}
	return string(c.Status())
}

// links writes cards as they are reached from a folder that is up levels below the top.
func (b book) links(up string, ids ...string) []string {
	return each(slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return id == "" }), func(id string) string {
		c, known := b.cards[id]
		if !known {
			return card.Callsign(id) + " (missing)"
		}
		return link(c.Callsign()+" "+c.Title.Value(), up+b.paths[id]) + " (" + standing(c.Card) + ")"
	})
}

func (b book) contents() *page {
	p := newPage(cmp.Or(b.Name, b.ID))
	p.paragraph("The memory of Dipper project " + b.ID + ", to be read. Only `dipper export` without `--format` makes a backup.")
	var parts, documents, finishLines, juries []string
	for _, part := range []struct {
		title   string
		entries []Entry
	}{{"Notes", b.notes[""]}, {"Evidence", b.evidence[""]}, {"Journey", b.journey()}} {
		if len(part.entries) > 0 {
			page := newPage(part.title)
			path := strings.ToLower(part.title) + ".md"
			page.entries("", part.entries)
			b.put(path, page)
			parts = append(parts, link(part.title, path))
		}
	}
	for _, d := range b.Documents {
		path := b.claim("library", strings.TrimSuffix(d.Name, ".md"))
		b.files[path] = []byte(text.Safe(d.Text.Value()))
		documents = append(documents, link(d.Name, path))
		for _, other := range d.Text[:len(d.Text)-1] {
			if other.Value != d.Text.Value() {
				path := b.claim("library", d.Name+" conflict")
				b.files[path] = []byte(text.Safe(other.Value))
				documents = append(documents, link(d.Name+", the version of "+other.Actor+" that is in conflict", path))
			}
		}
	}
	for _, s := range b.Stars {
		path := b.claim("stars", s.Name)
		b.put(path, starPage(s))
		finishLines = append(finishLines, link(s.Name, path)+": "+inline(s.Goal))
	}
	for _, j := range b.Juries {
		path := b.claim("juries", note.Short(j.ID)+" "+j.Title)
		b.put(path, b.juryPage(j))
		juries = append(juries, link(j.Title, path))
	}
	p.bullets("", parts)
	p.bullets("Library", documents)
	p.bullets("Stars", finishLines)
	p.bullets("Juries", juries)
	p.bullets("Queue", b.links("", b.Queue...))
	p.bullets("Cards", b.links("", each(b.Cards, func(c Card) string { return c.ID })...))
	return p
}

// journey returns the commits' records and the decisions that hold, in order of time.
func (b book) journey() []Entry {
	all := slices.Clone(b.Journey)
	for _, n := range b.Notes {
		if n.Kind == note.Decision && n.Live() {
			all = append(all, entryOf(n))
		}
	}
	for i, e := range all {
		all[i].Kind = text.Join(" on ", e.Kind, card.Callsigns(e.Cards))
	}
	slices.SortStableFunc(all, func(a, b Entry) int { return a.Time.Compare(b.Time) })
	return all
}

func (b book) card(c Card) *page {
	content := c.Content()
	p := newPage(c.Title.Value())
	var facts []string
	fact := func(label string, values ...string) {
		if said := text.Join(", ", values...); said != "" {
			facts = append(facts, label+": "+inline(said))
		}
	}
	fact("Names", append([]string{c.Callsign(), c.ID}, content.Aliases...)...)
	fact("Status", text.Join(": ", string(c.Status()), c.LastStatus.Reason))
	if c.IsRetired() {
		fact("Retired", c.Retired.Reason)
	}
	if c.IsAccepted() {
		fact("Accepted by", c.Accepted.By)
	}
	fact("Proof", string(c.Backing()), c.LastStatus.Proof.Waiver)
	fact("Priority", strconv.Itoa(content.Priority))
	fact("Labels", content.Labels...)
	fact("Tier", content.Tier)
	fact("Tranche", b.tranches[c.Tranche])
	p.bullets("", append(facts, "Created: "+stamp(c.Created)))

	p.section("Purpose", content.Purpose)
	p.section("Why now", content.WhyNow)
	p.list("Acceptance", content.Acceptance)
	p.list("Constraints", content.Constraints)
	p.section("Must bring together", content.Integration)
	p.list("Paths", content.Paths)
	p.commands("Checks", content.Checks)
	p.list("Sources", each(content.Sources, func(name string) string {
		return text.Join(": ", name, string(content.SourceRoles[name].Role), content.SourceRoles[name].Why)
	}))
	p.bullets("Part of", b.links("../", content.Parent))
	p.bullets("Depends on", b.links("../", content.DependsOn...))
	p.bullets("Children", b.links("../", b.children[c.ID]...))
	for _, conflict := range c.Conflicts() {
		p.heading("Conflict in " + conflict.Field)
		for _, w := range conflict.Values {
			p.quote(w.Actor + ": " + w.Value)
		}
	}
	p.list("Also kept", each(slices.Sorted(maps.Keys(content.Extra)), func(key string) string { return key + ": " + content.Extra[key] }))
	p.entries("Notes", b.notes[c.ID])
	p.entries("Work", b.progress[c.ID])
	p.entries("Evidence", b.evidence[c.ID])
	p.entries("Commits", b.commits[c.ID])
	p.bullets("History", each(c.History, func(e Entry) string { return stamp(e.Stamp) + ": " + inline(text.Join(": ", e.Kind, e.Text)) }))
	return p
}

func (p *page) commands(title string, commands []string) {
	if len(commands) > 0 {
		p.heading(title)
		p.code(strings.Join(commands, "\n"))
	}
}

func requirements(s Star) []string {
	return each(s.Requirements, func(r string) string {
		said := fmt.Sprintf("%s (check: %s)", r, s.Checks[r])
		return text.Join("; proof: ", said, s.Proofs[r])
	})
}

func starPage(s Star) *page {
	p := newPage("Star " + s.Name)
	p.section("Goal", s.Goal)
	p.section("For whom", s.ForWhom)
	p.list("Requirements", requirements(s))
	p.commands("Gates", s.Gates)
	p.list("Cards", s.Cards)
	p.list("Ground truth", s.GroundTruth)
	p.list("Out of scope", s.OutOfScope)
	p.section("Stop rule", s.StopRule)
	p.section("First action", s.FirstAction)
	p.entries("Evidence and verdicts", s.Log)
	return p
}

func (b book) juryPage(j Jury) *page {
	p := newPage(j.Title)
	p.paragraph("Jury " + inline(j.ID) + ", convened by " + stamp(j.Opened))
	p.bullets("For", b.links("../", j.Card))
	p.list("Rulings", each(j.Rulings, func(r Ruling) string { return r.Title + ": " + r.Answer + " (" + r.Grounds + ")" }))
	p.heading("The run")
	p.code(j.Account)
	for _, reply := range j.Replies {
		p.section("Reply", reply)
	}
	return p
}
