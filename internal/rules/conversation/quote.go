package conversation

import (
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

// A Quotation is a summary put into the items of a brief, the most important
// first. Each opens with words of ours.
type Quotation struct {
	Items []string
	// Longer holds, whole, each item that Items has only a part of, or lacks.
	Longer []string
}

func (q *Quotation) add(label, said string, size int) {
	if said == "" {
		return
	}
	q.Items = append(q.Items, label+text.Clip(said, size))
	if len(said) > size {
		q.Longer = append(q.Longer, label+said)
	}
}

// addRequests adds the first request and the last few.
func (q *Quotation) addRequests(requests []string, latest int) {
	requests = slices.DeleteFunc(slices.Compact(slices.Clone(requests)), onlyNudges)
	for i, request := range requests {
		const later = "Then the owner said: "
		switch {
		case i == 0:
			q.add("The owner asked: ", request, 600)
		case i < len(requests)-latest:
			q.Longer = append(q.Longer, later+request)
		default:
			q.add(later, request, 280)
		}
	}
}

// Task returns the first request that says more than to go on, or "" if none does.
func (s Summary) Task() string {
	for _, request := range s.Requests {
		if !onlyNudges(request) {
			return request
		}
	}
	return ""
}

// onlyNudges reports whether a request says no more than to go on.
func onlyNudges(request string) bool {
	nudges := []string{"continue", "goon", "goahead", "proceed", "keepgoing", "yes", "y", "ok", "okay", "thanks", "pleasecontinue"}
	return len(request) < 30 && slices.Contains(nudges, strings.Trim(text.Squash(request), ".!"))
}

func (q *Quotation) addFiles(files []string) {
	const most = 12
	if len(files) > 0 {
		q.Items = append(q.Items, "Files edited: "+strings.Join(text.Few(files, most, func(file string) string { return text.Line(file, 100) }), ", "))
	}
	if len(files) > most {
		q.Longer = append(q.Longer, "Files edited: "+strings.Join(files, ", "))
	}
}

// ForSuccessor quotes what another agent needs to take the work up.
func (s Summary) ForSuccessor() Quotation {
	var q Quotation
	q.addRequests(s.Requests, 3)
	if f := s.Failure; f != nil {
		label := "Failed, and has not passed since: "
		if s.Retried {
			label = "Failed, and was run again with its " + hiddenVerdict + ": "
		}
		q.Items = append(q.Items, text.Join("\n", label+commandLine(*f, 200), end(f.Output, 400)))
		if len(f.Text) > 200 {
			q.Longer = append(q.Longer, text.Join("\n", label+f.Text, f.Output))
		}
	}
	if s.AskedSince {
		q.add("The agent's last words, from before the owner's last request: ", s.LastWords, 600)
	} else {
		q.add("The agent's last words: ", s.LastWords, 600)
	}
	q.addFiles(s.Files)
	if s.Plan != "" {
		q.add("Its plan:", "\n"+s.Plan, 600)
	}
	var last []string
	for _, c := range s.Commands[max(0, len(s.Commands)-5):] {
		last = append(last, commandLine(c, 80))
	}
	if last != nil {
		q.Items = append(q.Items, "Last commands: "+strings.Join(last, "; "))
	}
	return q
}

// AfterCompaction quotes what a client's own summary tends to lose.
func (s Summary) AfterCompaction() Quotation {
	const mostCommands = 8
	var q Quotation
	q.addRequests(s.Requests, 5)
	if len(s.Worked) > 0 {
		quote := func(line string) string {
			quoted := "`" + text.Line(line, 120) + "`"
			if purposeOf(line).hidden() {
				quoted += " (" + hiddenVerdict + ")"
			}
			return quoted
		}
		q.Items = append(q.Items, "Commands that worked, the latest first: "+strings.Join(text.Few(s.Worked, mostCommands, quote), "; "))
	}
	q.addFiles(s.Files)
	return q
}

func commandLine(r Record, size int) string {
	return "`" + text.Line(r.Text, size) + "` (" + r.Verdict() + ")"
}
