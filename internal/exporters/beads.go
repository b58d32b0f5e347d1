package exporters

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/digest"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/memory/notes"
	"github.com/dipper/dipper/internal/text"
)

// An issue is a line of `bd export`.
type issue struct {
	Type         string       `json:"_type"`
	ID           string       `json:"id"`
	Title        string       `json:"title"`
	Description  string       `json:"description,omitempty"`
	Acceptance   string       `json:"acceptance_criteria,omitempty"`
	Status       string       `json:"status"`
	Priority     int          `json:"priority"`
	IssueType    string       `json:"issue_type"`
	Assignee     string       `json:"assignee,omitempty"`
	Owner        string       `json:"owner,omitempty"`
	CreatedAt    time.Time    `json:"created_at"`
	CreatedBy    string       `json:"created_by,omitempty"`
	UpdatedAt    time.Time    `json:"updated_at"`
	ClosedAt     time.Time    `json:"closed_at,omitzero"`
	CloseReason  string       `json:"close_reason,omitempty"`
	ExternalRef  string       `json:"external_ref,omitempty"`
	Metadata     metadata     `json:"metadata"`
	Labels       []string     `json:"labels,omitempty"`
	Dependencies []dependency `json:"dependencies,omitempty"`
	Comments     []comment    `json:"comments,omitempty"`
}

// metadata holds what Beads has no field for.
type metadata struct {
	Project  string            `json:"dipper_project"`
	ID       string            `json:"dipper_id"`
	Callsign string            `json:"dipper_callsign,omitempty"`
	Aliases  []string          `json:"dipper_aliases,omitempty"`
	Extra    map[string]string `json:"dipper_extra,omitempty"`
}

type dependency struct {
	IssueID   string    `json:"issue_id"`
	DependsOn string    `json:"depends_on_id"`
	Type      string    `json:"type"`
	CreatedAt time.Time `json:"created_at"`
	CreatedBy string    `json:"created_by,omitempty"`
}

type comment struct {
	ID        string    `json:"id"`
	IssueID   string    `json:"issue_id"`
	Author    string    `json:"author"`
	Text      string    `json:"text"`
	CreatedAt time.Time `json:"created_at"`
}

type memory struct {
	Type  string `json:"_type"`
	Key   string `json:"key"`
	Value string `json:"value"`
	// Project lets an import into the same project see that it has all this already.
	Project string `json:"dipper_project"`
}

// A database is a project on its way to Beads.
type database struct {
	project, prefix string
	// ids holds each card's id in Beads.
	ids map[string]string
}

// Beads returns the lines that `bd export --all` would write for the project.
func Beads(p Project) ([]json.RawMessage, error) {
	db := database{p.ID, prefixOf(p), map[string]string{}}
	parents := map[string]bool{}
	for _, c := range p.Cards {
		db.ids[c.ID], parents[c.Parent.Value()] = cmp.Or(c.BeadsID, db.idOf(c.ID)), true
	}
	var issues, decisions []issue
	var remarks []Entry
	for _, n := range p.Notes {
		if n.Kind == notes.Decision {
			decisions = append(decisions, db.decision(n))
		} else if n.Live() {
			remarks = append(remarks, entryOf(n))
		}
	}
	log := byCard(remarks, p.Progress, p.Evidence, p.Journey)
	for _, c := range p.Cards {
		issues = append(issues, db.card(c.Card, parents[c.ID], log[c.ID]))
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
		memories = append(memories, memory{"memory", text.Slug(e.Kind) + "-" + digest.Of(e), e.told(), p.ID})
	}
	for _, d := range p.Documents {
		memories = append(memories, memory{"memory", "library/" + d.Name, d.Text.Value(), p.ID})
	}
	lines, err := encode(nil, append(issues, decisions...))
	if err != nil {
		return nil, err
	}
	return encode(lines, memories)
}

func encode[T issue | memory](lines []json.RawMessage, records []T) ([]json.RawMessage, error) {
	for _, r := range records {
		line, err := event.Marshal(r)
		if err != nil {
			return nil, err
		}
		lines = append(lines, line)
	}
	return lines, nil
}

// prefixOf returns the prefix of the cards that came from Beads, or one from the project's name.
func prefixOf(p Project) string {
	for _, c := range p.Cards {
		if cut := strings.IndexByte(c.BeadsID, '-'); cut > 0 {
			return c.BeadsID[:cut]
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

// mostTitle is the most bytes that Beads allows in a title.
const mostTitle = 500

func (db database) issue(id, kind, title string, made event.Stamp) issue {
	return issue{
		Type: "issue", ID: cmp.Or(db.ids[id], db.idOf(id)), Title: text.Clip(title, mostTitle), Status: "open", Priority: cards.DefaultPriority,
		IssueType: kind, CreatedAt: made.Time, CreatedBy: made.Actor, UpdatedAt: made.Time, Metadata: metadata{Project: db.project, ID: id},
	}
}

func (db database) link(i *issue, kind string, cardIDs ...string) {
	for _, id := range event.Distinct(cardIDs) {
		if target := db.ids[id]; target != "" {
			i.Dependencies = append(i.Dependencies, dependency{i.ID, target, kind, i.CreatedAt, i.CreatedBy})
		}
	}
}

// told returns an entry as one text.
func (e Entry) told() string {
	if e.Kind == string(notes.Observation) {
		return e.Text
	}
	return e.Kind + ": " + e.Text
}

func (i *issue) comment(log []Entry) {
	slices.SortStableFunc(log, func(a, b Entry) int { return a.Time.Compare(b.Time) })
	for _, e := range log {
		id := uuid.NewSHA1(uuid.NameSpaceOID, []byte(i.ID+digest.Of(e)))
		i.Comments = append(i.Comments, comment{id.String(), i.ID, e.Actor, e.told(), e.Time})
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

func (db database) card(c cards.Card, isParent bool, log []Entry) issue {
	content, kind := c.Content(), "task"
	if given := cmp.Or(content.Extra["issue_type"], content.Extra["type"]); slices.Contains([]string{"bug", "feature", "task", "epic", "chore", "spike", "story", "milestone"}, given) {
		kind = given
	} else if isParent {
		kind = "epic"
	}
	i := db.issue(c.ID, kind, content.Title, c.Created)
	whole := ""
	if i.Title != content.Title {
		whole = content.Title
	}
	i.Description = text.Join("\n\n", whole, content.Purpose, headed("Why now", content.WhyNow),
		headed("Constraints", bulleted("- ", content.Constraints)), headed("Must bring together", content.Integration),
		headed("Paths", bulleted("- ", content.Paths)), headed("Checks", bulleted("- ", content.Checks)),
		headed("Sources", bulleted("- ", content.Sources)), headed("Tier", content.Tier))
	i.Acceptance, i.Priority, i.Labels, i.UpdatedAt = bulleted("- [ ] ", content.Acceptance), content.Priority, content.Labels, c.Updated.Time
	i.Assignee, i.Owner, i.ExternalRef = cmp.Or(c.Claim.Value().Actor, content.Extra["assignee"]), content.Extra["owner"], content.Extra["external_ref"]
	i.Metadata = metadata{db.project, c.ID, c.Callsign(), content.Aliases, content.Extra}

	switch status := c.Status(); {
	case c.IsRetired():
		// Beads no longer imports tombstones.
		i.Status, i.ClosedAt, i.CloseReason = "closed", c.Updated.Time, "Retired: "+c.Retired.Reason
	case status == cards.Done:
		i.Status, i.ClosedAt, i.CloseReason = "closed", c.LastStatus.Time, c.LastStatus.Reason
	case status == cards.Review:
		i.Status, i.Labels = "in_progress", event.Distinct(append(i.Labels, "review"))
	case status == cards.InProgress:
		i.Status = "in_progress"
	case status == cards.Blocked:
		i.Status = "blocked"
	}
	if i.Status != "closed" && c.LastStatus.Reason != "" {
		log = append(log, Entry{Kind: string(c.Status()), Text: c.LastStatus.Reason, Stamp: c.LastStatus.Stamp})
	}
	db.link(&i, "parent-child", content.Parent)
	db.link(&i, "blocks", content.DependsOn...)
	i.comment(log)
	return i
}

// decision makes an issue that is open while the note holds, as is usual in Beads.
func (db database) decision(n notes.Note) issue {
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
	i.Acceptance, i.Labels = bulleted("- [ ] ", requirements(s)), []string{"star"}
	i.comment(slices.Clone(s.Log))
	return i
}
