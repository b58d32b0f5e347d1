package juryview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/jury"
)

// A sheet is text for a terminal. No line of stored text starts at its margin,
// where it could pass for a juror's line or a ruling.
type sheet struct{ strings.Builder }

func (s *sheet) line(format string, args ...any) {
	s.WriteString(text.Hang(fmt.Sprintf(format, args...)) + "\n")
}

func (s *sheet) gap() { s.WriteString("\n") }

func (s *sheet) field(label, value string) {
	if value != "" {
		s.line("%s: %s", label, value)
	}
}

func (s *sheet) quote(title, body string) {
	body = strings.Trim(text.Safe(body), "\n")
	if body == "" {
		return
	}
	s.gap()
	s.line("%s", title)
	for l := range strings.SplitSeq(body, "\n") {
		s.WriteString(strings.TrimRight("> "+l, " ") + "\n")
	}
}

// Cards returns one self-contained card for each decision, and after all of
// them the full replies, so that every pick is read before any argument.
func (r Run) Cards() string {
	var s sheet
	for i, d := range r.Decisions {
		if i > 0 {
			s.gap()
		}
		s.line("Decision %d of %d: %s", i+1, len(r.Decisions), text.Join(" ", d.Label, d.Title))
		s.quote("Context:", d.Context)
		s.quote("Question:", d.Question)
		s.gap()
		s.line("Options:")
		for _, o := range d.Options {
			if o.ProposedBy != "" {
				o.Text += " (new, proposed by " + o.ProposedBy + ")"
			}
			s.line("  %s. %s", o.Letter, o.Text)
		}
		s.gap()
		r.picks(&s, d)
	}
	for _, reply := range r.Replies {
		s.quote(fmt.Sprintf("Full reply of %s (%s):", reply.Name, reply.Family), reply.Text)
	}
	for _, read := range r.Reads {
		title := fmt.Sprintf("Neutrality check by %s (%s), %s:", read.Name, read.Family, cmp.Or(read.Problem, "as it was given"))
		s.quote(title, cmp.Or(read.Reply, r.failure(read.Name)))
	}
	return s.String()
}

// Summary returns the outcome, which the first line gives, and the picks behind it.
func (r Run) Summary() string {
	var s sheet
	id := jury.Short(r.RunID)
	if !r.Dispatched && len(r.Reads) > 0 {
		last := r.Reads[len(r.Reads)-1]
		s.line("Jury %s: no ruling: the panel was not dispatched, as the neutrality check did not pass", id)
		for _, objection := range last.Objections() {
			s.line("  %s", text.Join(" ", objection, r.failure(last.Name)))
		}
		mend := "reword the question"
		if last.Problem != "" {
			mend = "mend the reader"
		}
		s.line("Next: %s, then run it again", mend)
		return s.String()
	}

	standings := lists.Map(r.Decisions, func(d Decision) string { return text.Join(" ", d.Label, text.Line(d.Standing, 300)) })
	s.line("Jury %s: %s", id, strings.Join(standings, "; "))
	for _, d := range r.Decisions {
		s.gap()
		s.line("%s", text.Join(" ", d.Label, d.Title))
		r.picks(&s, d)
	}
	s.gap()
	s.line("The cards and the full replies: dipper jury show %s", id)
	return s.String()
}

// picks writes one line a juror, the tally, the convener's lines, and how the decision stands.
func (r Run) picks(s *sheet, d Decision) {
	for _, v := range d.Jurors {
		said := text.Join(" ", string(v.State), r.failure(v.Name))
		switch v.State {
		case jury.Answered:
			said = "PICK: " + v.Said
		case jury.Unreadable:
			said += ": PICK: " + v.Said
		default:
		}
		if v.Reason != "" {
			said += " | REASON: " + v.Reason
		}
		if v.Condition != "" {
			said += " [condition " + string(v.Confirmed) + "]"
		}
		s.line("  %s (%s): %s", v.Name, v.Family, said)
	}
	if r.Dispatched {
		counts := make([]string, len(d.Tally))
		counted := 0
		for i, c := range d.Tally {
			counts[i] = fmt.Sprintf("%s %d", c.Pick, c.Votes)
			counted += c.Votes
		}
		s.line("Tally: %s (%d of %s counted)", cmp.Or(strings.Join(counts, ", "), "no votes"), counted, text.Count(len(d.Jurors), "juror"))
	}
	s.field("Agreed", d.Agreed)
	s.field("Mine (no vote)", d.Mine)
	if d.Provisional != nil && len(d.Rulings) > 0 {
		s.field("The panel's ruling", d.Provisional.String())
	}
	if d.NeedsReview {
		d.Standing += "; needs review"
	}
	s.line("%s", strings.ToUpper(d.Standing[:1])+d.Standing[1:])
	if d.Ruling != nil || len(d.Uses) > 0 {
		s.field("Built on it", cmp.Or(strings.Join(lists.Map(d.Uses, BuiltOn.String), "; "), "nothing yet"))
	}
	s.field("Next", d.Next)
}

// failure returns the command of a member who gave no reply, and its last line of error.
func (r Run) failure(name string) string {
	for _, f := range slices.Backward(r.Failures) {
		if f.Name == name {
			return "(" + text.Join(": ", "`"+f.Command+"`", f.Error) + ")"
		}
	}
	return ""
}

// Picks returns the part of a decision's card that tells how the jurors voted, and how it stands.
func (r Run) Picks(d Decision) string {
	var s sheet
	r.picks(&s, d)
	return s.String()
}
