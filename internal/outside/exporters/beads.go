package exporters

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/note"
)

// A database is a project on its way to Beads.
type database struct {
	project, prefix string
	// ids holds each card's id in Beads.
	ids map[string]string
	// former holds the id of each card that came from Beads, by that id in lower case.
	former map[string]string
	// fields holds by its id the text of each live note that was a field in Beads, and goes back there.
	fields map[string]string
}

// Beads returns the lines that `bd export --all` would write for the project.
func Beads(p Project) ([]json.RawMessage, error) {
	db := database{p.ID, prefixOf(p), map[string]string{}, map[string]string{}, map[string]string{}}
	parents, outcomes := map[string]bool{}, map[string]bool{}
	for _, c := range p.Cards {
		db.ids[c.ID] = cmp.Or(c.Bead.ID, db.idOf(c.ID))
		parents[c.Parent.Value()] = true
		if b := c.Bead; b.ID != "" {
			db.former[strings.ToLower(b.ID)] = c.ID
			outcomes[b.Outcome] = true
			db.fields[b.Design], db.fields[b.Notes] = "", ""
			if c.Status() == card.Done && !c.IsRetired() && c.LastStatus.Imported {
				db.fields[b.Closed] = ""
			}
		}
	}
	var issues, decisions []issue
	var remarks []Entry
	for _, n := range p.Notes {
		switch _, isField := db.fields[n.ID]; {
		case outcomes[n.ID]: // Its card is the issue.
		case n.Kind == note.Decision:
			decisions = append(decisions, db.decision(n))
		case !n.Live():
		case isField:
			_, db.fields[n.ID], _ = strings.Cut(n.Text, ": ") // The import put a heading before it.
		default:
			remarks = append(remarks, entryOf(n))
		}
	}
	log := byCard(remarks, p.Progress, p.Evidence, p.Journey)
	for _, c := range p.Cards {
		issues = append(issues, db.card(c, parents[c.ID], log[c.ID]))
	}
	for _, s := range p.Stars {
		issues = append(issues, db.star(s))
	}
	for _, j := range p.Juries {
		for _, r := range j.Rulings {
			decisions = append(decisions, db.ruling(j, r))
		}
	}

	var memories []memory
	for _, e := range log[""] {
		memories = append(memories, db.memories(text.Slug(e.Kind)+"-"+digest.Of(e), e.told())...)
	}
	for _, d := range p.Documents {
		memories = append(memories, db.memories("library/"+d.Name, d.Text.Value())...)
	}
	issues = append(issues, decisions...)
	for i := range issues {
		issues[i].fit()
	}
	lines, err := encode(nil, issues)
	if err != nil {
		return nil, err
	}
	return encode(lines, memories)
}

func encode[T issue | memory](lines []json.RawMessage, records []T) ([]json.RawMessage, error) {
	for _, r := range records {
		// Beads escapes < and > as this does, and takes a raw <<<<<<< in a text for a conflict.
		line, err := json.Marshal(r)
		if err != nil {
			return nil, fmt.Errorf("encode for Beads: %w", err)
		}
		lines = append(lines, line)
	}
	return lines, nil
}

// prefixOf returns the prefix of the cards that came from Beads, or one from the project's name.
func prefixOf(p Project) string {
	for _, c := range p.Cards {
		if cut := strings.IndexByte(c.Bead.ID, '-'); cut > 0 {
			return c.Bead.ID[:cut]
		}
	}
	name := strings.Map(func(r rune) rune {
		if r < 'a' || r > 'z' {
			return -1
		}
		return r
	}, strings.ToLower(p.Name))
	return cmp.Or(name[:min(len(name), 8)], "dipper")
}

func (db database) idOf(id string) string { return db.prefix + "-" + digest.Of(id)[:10] }

func (db database) issue(id, kind, title string, made event.Stamp) issue {
	return issue{
		Type: "issue", ID: cmp.Or(db.ids[id], db.idOf(id)), Title: text.Clip(title, mostTitle), Status: "open", Priority: card.DefaultPriority,
		IssueType: kind, CreatedAt: made.Time, CreatedBy: made.Actor, UpdatedAt: made.Time, Metadata: metadata{Project: db.project, ID: id},
	}
}

// link joins an issue to cards. Beads holds one link between two issues, so the first stands.
func (db database) link(i *issue, kind string, cardIDs ...string) {
	taken := each(i.Dependencies, func(d dependency) string { return d.DependsOn })
	for _, target := range event.Without(event.Distinct(each(cardIDs, func(id string) string { return db.ids[id] })), taken) {
		if target != "" && target != i.ID {
			i.Dependencies = append(i.Dependencies, dependency{i.ID, target, kind, i.CreatedAt, i.CreatedBy})
		}
	}
}

// told returns an entry as one text.
func (e Entry) told() string {
	if e.Kind == string(note.Observation) {
		return e.Text
	}
	return e.Kind + ": " + e.Text
}

func (i *issue) comment(log []Entry) {
	slices.SortStableFunc(log, func(a, b Entry) int { return a.Time.Compare(b.Time) })
	for _, e := range log {
		for n, part := range text.Pages(e.told(), mostText) {
			id := uuid.NewSHA1(uuid.NameSpaceOID, []byte(i.ID+digest.Of(e)+partSuffix(n)))
			i.Comments = append(i.Comments, comment{id.String(), i.ID, e.Actor, part, e.Time})
		}
	}
}

func headed(heading, body string) string {
	if body == "" {
		return ""
	}
	return "## " + heading + "\n\n" + body
}

func bulleted(mark string, items []string) string {
	return strings.Join(each(items, func(item string) string { return mark + strings.ReplaceAll(item, "\n", "\n  ") }), "\n")
}

// decision makes an issue that is open while the note holds, as is usual in Beads.
func (db database) decision(n note.Note) issue {
	first, _, _ := strings.Cut(strings.TrimSpace(n.Text), "\n")
	i := db.issue(n.ID, "decision", text.Clip(first, 200), n.Added)
	i.Description = text.Join("\n\n", headed("Decision", n.Text), headed("Paths", bulleted("- ", n.Paths)))
	if end := ending(n); end != "" {
		i.Status, i.ClosedAt, i.CloseReason = "closed", n.Added.Time, end
	}
	db.link(&i, "related", n.Card)
	return i
}

func (db database) ruling(j Jury, r Ruling) issue {
	i := db.issue(j.ID+"/"+r.Label, "decision", text.Line(r.Title+": "+r.Answer, 200), j.Opened)
	i.Description = text.Join("\n\n", headed("Decision", r.Answer), headed("Rationale", text.Join("\n\n", r.Question, r.Grounds)),
		headed("Alternatives Considered", bulleted("- ", r.Alternatives)))
	i.Labels = []string{"jury"}
	db.link(&i, "related", append([]string{j.Card}, r.Cards...)...)
	return i
}

func (db database) star(s Star) issue {
	i := db.issue("star/"+s.Name, "milestone", s.Name+": "+s.Goal, s.Updated)
	i.Description = text.Join("\n\n", s.Goal, headed("For whom", s.ForWhom), headed("Gates", bulleted("- ", s.Gates)),
		headed("Cards", bulleted("- ", s.Cards)), headed("Ground truth", bulleted("- ", s.GroundTruth)),
		headed("Out of scope", bulleted("- ", s.OutOfScope)), headed("Stop rule", s.StopRule), headed("First action", s.FirstAction))
	i.Acceptance = bulleted("- [ ] ", requirements(s))
	i.Labels = []string{"star"}
	i.comment(slices.Clone(s.Log))
	return i
}
