package exporters

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/importers"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
)

func (db database) card(c Card, isParent bool, log []Entry) issue {
	content := c.Content()
	i := db.issue(c.ID, "task", content.Title, c.Created)
	whole := ""
	if i.Title != content.Title {
		whole = content.Title
	}
	i.Description = text.Join("\n\n", whole, content.Purpose, headed("Why now", content.WhyNow),
		headed("Constraints", bulleted("- ", content.Constraints)), headed("Must bring together", content.Integration),
		headed("Paths", bulleted("- ", content.Paths)), headed("Checks", bulleted("- ", content.Checks)),
		headed("Sources", bulleted("- ", content.Sources)), headed("Tier", content.Tier))
	i.Design, i.Notes, i.Priority, i.Labels = db.fields[c.Bead.Design], db.fields[c.Bead.Notes], content.Priority, content.Labels
	i.Acceptance = bulleted("- [ ] ", content.Acceptance)
	if isParent {
		i.IssueType = "epic"
	}
	db.link(&i, "parent-child", content.Parent)

	rest := kept(content.Extra)
	rest.fill(&i)
	if c.Bead.ID != "" {
		take(rest, "issue_type", &i.IssueType, asText)
		db.relink(&i, rest, []string{"conditional-blocks", "waits-for"}, func(id string) bool { return slices.Contains(content.DependsOn, id) })
	}
	db.link(&i, "blocks", content.DependsOn...)
	if c.Bead.ID != "" {
		db.relink(&i, rest, associations(), func(string) bool { return true })
	}
	if len(c.Deferral) > 0 {
		until := c.Deferral.Value().Until
		isAsItCame := rest["status"] == "deferred" && until.Equal(i.DeferUntil.Truncate(time.Second))
		if isAsItCame && c.Status() == card.Planned {
			take(rest, "status", &i.Status, asText)
		}
		i.DeferUntil = until
	}
	i.Assignee = cmp.Or(c.Claim.Value().Actor, i.Assignee)
	i.Metadata = metadata{db.project, c.ID, c.Callsign(), content.Aliases, rest}
	i.UpdatedAt = slices.MaxFunc([]time.Time{i.UpdatedAt, c.Created.Time, c.Updated.Time}, time.Time.Compare)
	i.comment(append(log, db.setStatus(&i, c, rest)...))
	return i
}

// setStatus gives the issue its status, and returns the reason for it if only a comment can hold that.
func (db database) setStatus(i *issue, c Card, rest kept) []Entry {
	last := c.LastStatus
	switch status := c.Status(); {
	case c.IsRetired():
		// Beads no longer imports tombstones.
		i.Status, i.ClosedAt, i.CloseReason = "closed", c.Updated.Time, "Retired: "+c.Retired.Reason
		return nil
	case status == card.Done:
		i.Status, i.ClosedAt, i.CloseReason = "closed", last.Time, cmp.Or(db.fields[c.Bead.Closed], last.Reason)
		return nil
	case status == card.Review:
		i.Status = "in_progress"
		i.Labels = event.Distinct(append(i.Labels, "review"))
	case status == card.InProgress:
		i.Status = "in_progress"
	case status == card.Blocked && last.Imported && c.Bead.ID != "":
		// The import gave as the reason either Beads' own status, or a flag or type that is back in its place.
		if word, isStatus := strings.CutSuffix(last.Reason, " in Beads"); isStatus && slices.Contains([]string{"blocked", "deferred", "pinned"}, word) {
			i.Status = word
			return nil
		}
		if i.Ephemeral || i.Pinned || i.IsTemplate || importers.BeadsHides(i.IssueType) {
			if slices.Contains([]string{"in_progress", "hooked"}, rest["status"]) {
				take(rest, "status", &i.Status, asText)
			}
			return nil
		}
		i.Status = "blocked"
	case status == card.Blocked:
		i.Status = "blocked"
	}
	if last.Reason == "" {
		return nil
	}
	return []Entry{{Kind: string(c.Status()), Text: last.Reason, Stamp: last.Stamp}}
}

// kept is what an import kept on a card. What has a field in Beads is taken out
// of it, and the rest goes into the issue's metadata.
type kept map[string]string

// take moves the value of a key into a field, if it is of the field's type.
func take[T any](k kept, key string, field *T, parse func(string) (T, error)) {
	if value, err := parse(k[key]); err == nil && k[key] != "" {
		*field = value
		delete(k, key)
	}
}

func asText(s string) (string, error) { return s, nil }

func (k kept) fill(i *issue) {
	for key, field := range map[string]*string{
		"assignee": &i.Assignee, "owner": &i.Owner, "external_ref": &i.ExternalRef, "spec_id": &i.SpecID,
		"wisp_type": &i.WispType, "mol_type": &i.MolType, "sender": &i.Sender, "await_type": &i.AwaitType, "await_id": &i.AwaitID,
	} {
		take(k, key, field, asText)
	}
	take(k, "timeout", &i.Timeout, func(s string) (time.Duration, error) { return time.ParseDuration(s + "ns") })
	take(k, "waiters", &i.Waiters, func(s string) ([]string, error) { return strings.Split(s, ", "), nil })
	for key, field := range map[string]*bool{"ephemeral": &i.Ephemeral, "pinned": &i.Pinned, "is_template": &i.IsTemplate} {
		take(k, key, field, strconv.ParseBool)
	}
	take(k, "estimated_minutes", &i.Minutes, strconv.Atoi)

	asTime := func(s string) (time.Time, error) { return time.Parse(time.RFC3339, s) }
	for key, field := range map[string]*time.Time{"started_at": &i.StartedAt, "due_at": &i.DueAt, "defer_until": &i.DeferUntil} {
		take(k, key, field, asTime)
	}
	take(k, "due_date", &i.DueAt, func(s string) (time.Time, error) { return time.Parse(time.DateOnly, s) })
	// These are the spellings of Beads, Backlog.md and Task Master.
	for _, key := range []string{"updated_at", "updated_date", "updatedAt"} {
		take(k, key, &i.UpdatedAt, asTime)
	}
	delete(k, "closed_at") // The card's status has its time.

	for _, key := range []string{"type", "issue_type"} {
		if slices.Contains([]string{"bug", "feature", "task", "epic", "chore", "spike", "story", "milestone"}, k[key]) {
			i.IssueType = k[key]
			delete(k, key)
		}
	}
}

// associations are the kinds of link in Beads that hold no work back.
func associations() []string {
	return []string{
		"related", "relates-to", "discovered-from", "duplicates", "supersedes", "replies-to", "caused-by", "validates",
		"tracks", "until", "delegated-from", "authored-by", "assigned-to", "approved-by", "attests",
	}
}

// relink makes links again of those of some kinds that were kept as text, to the
// cards that are wanted. One whose other end is not in the export stays text,
// since Beads would refuse it.
func (db database) relink(i *issue, k kept, kinds []string, wanted func(cardID string) bool) {
	for _, kind := range slices.Sorted(maps.Keys(k)) {
		if !slices.Contains(kinds, kind) {
			continue
		}
		var found, absent []string
		for target := range strings.SplitSeq(k[kind], ", ") {
			if id := db.former[strings.ToLower(target)]; id != "" && wanted(id) {
				found = append(found, id)
			} else {
				absent = append(absent, target)
			}
		}
		db.link(i, kind, found...)
		k[kind] = strings.Join(absent, ", ")
		if absent == nil {
			delete(k, kind)
		}
	}
}
