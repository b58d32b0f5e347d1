package conversationlog

import (
	"maps"
	"slices"
	"time"

	"github.com/dipper/dipper/internal/base/sqlitefile"
	"github.com/dipper/dipper/internal/rules/conversation"
	"github.com/dipper/dipper/internal/store/local"
)

// A change is news of one conversation.
type change struct {
	// client and clientID name the conversation, which is made if it is new.
	client, clientID string
	records          []conversation.Record
	// amend changes what does not follow from the records. It may be nil.
	amend func(*conversation.Head)
}

func (ch change) id() string { return conversation.IDOf(ch.client, ch.clientID) }

func (ch change) applyTo(c conversation.Conversation) conversation.Conversation {
	c.ID, c.Client, c.ClientID = ch.id(), ch.client, ch.clientID
	last := c.Last
	c.Records = conversation.Merge(c.Records, ch.records)
	c.Head = c.With(c.Records)
	c.Settled = c.Settled && c.Last.Equal(last)
	if ch.amend != nil {
		ch.amend(&c.Head)
	}
	return c
}

// apply saves changes in one transaction, with whatever also writes. Where that
// cannot be done, as in a read-only sandbox, it keeps the changes in memory.
func (l *Log) apply(changes []change, also func()) error {
	if l.unwritable == nil {
		err := l.DB.Write(func() error {
			err := l.each(changes, l.DB.Save)
			also()
			if err == nil && len(changes) > 0 {
				err = l.noteEndedWork()
			}
			return err
		})
		if !sqlitefile.Unwritable(err) && !sqlitefile.Busy(err) {
			return l.explain(err)
		}
		l.unwritable = err
	}
	return l.each(changes, func(c conversation.Conversation, _ []conversation.Record) { l.unsaved[c.ID] = c })
}

// each applies changes, less what is withheld, and gives keep each conversation
// with the records that it had before.
func (l *Log) each(changes []change, keep func(conversation.Conversation, []conversation.Record)) error {
	if len(changes) == 0 {
		return nil
	}
	withheld, err := readWithheld(l.home)
	if err != nil {
		return err
	}
	for _, ch := range changes {
		id := ch.id()
		if slices.Contains(withheld.Forgotten, id) {
			continue
		}
		ch.records = withheld.filter(id, ch.records)
		before := l.Load(id)
		keep(ch.applyTo(before), before.Records)
	}
	return nil
}

// EndedWork returns the file that says, by work session, when the conversation
// that held it ended. It lets any list of cards tell which claims are dead
// without opening the database.
func EndedWork(home local.Home) local.File[map[string]time.Time] {
	return local.At[map[string]time.Time](home.EndedWork())
}

// noteEndedWork brings that file up to date. It runs inside a write, so that no
// older answer can replace a newer.
func (l *Log) noteEndedWork() error {
	const latest = 64 // The claims of older sessions have long lapsed.
	ended := map[string]time.Time{}
	for _, holding := range l.DB.Holdings(latest) {
		if at := holding.Head.Ended(); !at.IsZero() {
			ended[holding.Work] = at
		}
	}
	file := EndedWork(l.home)
	if l.DB.Err() != nil || maps.EqualFunc(ended, file.Recall(), time.Time.Equal) {
		return nil
	}
	return file.Jot(ended)
}

// Settle records that git has shown a conversation's work to be committed or undone.
func (l *Log) Settle(h conversation.Head) error {
	settle := func(now *conversation.Head) { now.Settled = now.Last.Equal(h.Last) }
	return l.apply([]change{{client: h.Client, clientID: h.ClientID, amend: settle}}, func() {})
}

// Claim records that a client's conversation has taken up a work session on a card.
func (l *Log) Claim(client, clientID, card, work string) error {
	ch := change{client: client, clientID: clientID}
	claims := l.DB.Claims(ch.id())
	if len(claims) > 0 && claims[len(claims)-1].Work == work {
		return nil
	}
	return l.apply([]change{ch}, func() {
		l.DB.AddClaim(conversation.Claim{Conversation: ch.id(), Card: card, Work: work, At: l.Now().UnixMilli()})
	})
}
