package index

import (
	"fmt"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/rules/session"
)

// kinds lists every kind of subject that this version folds.
func kinds() []someKind {
	return []someKind{
		Notes(), Cards(), Progress(), Evidence(), Records(), Documents(), Tranches(), Queues(), Projects(),
		Stars(), StarEvidence(), Verdicts(), Juries(), Ledgers(), Erasures(),
	}
}

// RetryKey files a subject under the digest of the request that made it.
func RetryKey(digest string) string { return "retry:" + digest }

// CommandKey files a card or a star under each command that it would run.
func CommandKey(command string) string { return "command:" + command }

// NextKey files the progress that named a next step for a card.
func NextKey(card string) string { return "next:" + card }

// Progress is checkpoints and handoffs, tagged with their type.
func Progress() Kind[session.Progress] {
	return Kind[session.Progress]{session.ProgressKind, (*session.Progress).Apply, progressEntry, session.DescribeProgress}
}

func progressEntry(p session.Progress) entry {
	e := entry{card: p.Card, tag: p.Type, live: !p.Retracted}
	if p.Retracted {
		return e
	}
	e.found = found{kind: p.Type, body: text.Join("\n", p.Summary, p.Next, p.Integration)}
	if p.Next != "" {
		// Run together with the summary, a plan would read as done.
		e.found.quoted = text.Join("\n", p.Summary, "Next: "+p.Next, p.Integration)
	}
	if p.Type == session.TypeHandoff {
		e.keys = append(e.keys, RetryKey(p.Digest))
	}
	if p.Next != "" {
		e.keys = append(e.keys, NextKey(p.Card))
	}
	return e
}

// Documents is the Library, by name.
func Documents() Kind[library.Document] {
	return Kind[library.Document]{library.SubjectKind, (*library.Document).Apply, documentEntry, library.Describe}
}

func documentEntry(d library.Document) entry {
	e := entry{live: true, revision: d.Revision()}
	if d.Text.Value() != library.Removed {
		e.found = found{kind: "document", title: d.Name, body: d.Text.Value()}
	}
	for _, c := range d.Conflicts() {
		e.waiting = append(e.waiting, Waiting{
			Kind: WaitConflict, Text: fmt.Sprintf("document %s has two versions: %s", d.Name, session.Sides(c)),
			Hint: "dipper library put " + d.Name + " --file FILE",
		})
	}
	return e
}

// Tranches is the sets of cards that were planned together.
func Tranches() Kind[card.Tranche] {
	return Kind[card.Tranche]{card.TrancheKind, (*card.Tranche).Apply, trancheEntry, card.DescribeTranche}
}

// TrancheKey files a tranche under its title, which then names it.
func TrancheKey(title string) string { return "tranche:" + text.Slug(title) }

func trancheEntry(t card.Tranche) entry {
	return entry{live: true, revision: digest.Of(t.Title), keys: []string{RetryKey(t.Digest), TrancheKey(t.Title)}}
}

// Queues holds the one queue, under cards.QueueID.
func Queues() Kind[card.Queue] {
	return Kind[card.Queue]{card.QueueKind, (*card.Queue).Apply, queueEntry, card.DescribeQueue}
}

func queueEntry(q card.Queue) entry {
	e := entry{live: true, queue: &q}
	if ids := q.Cards(); len(ids) > 0 {
		e.revision = digest.Of(ids)
	}
	for _, c := range q.Conflicts() {
		e.waiting = append(e.waiting, Waiting{
			Kind: WaitConflict, Text: "the queue has two orders: " + session.Sides(c), Hint: "dipper queue set CARD...",
		})
	}
	return e
}

// Projects holds the project itself, under its id.
func Projects() Kind[event.Project] {
	return Kind[event.Project]{
		event.ProjectKind, (*event.Project).Apply,
		func(event.Project) entry { return entry{live: true} }, event.DescribeProject,
	}
}
