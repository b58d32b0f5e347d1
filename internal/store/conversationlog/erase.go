package conversationlog

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/outside/transcript"
	"github.com/dipper/dipper/internal/rules/conversation"
	"github.com/dipper/dipper/internal/store/local"
)

// withheld is what must never be read from a transcript again. It holds the
// clients' ids and times, and nothing that follows from the erased words. It lies
// outside the database, so that it outlasts damage to that.
type withheld struct {
	Forgotten []string       `json:"forgotten"`
	Erased    []erasedRecord `json:"erased"`
}

type erasedRecord struct {
	Conversation string `json:"conversation"`
	conversation.Origin
}

func withheldFile(home local.Home) local.File[withheld] { return local.At[withheld](home.Withheld()) }

// readWithheld fails on a damaged file, since reading on without it would bring
// back what the owner had removed.
func readWithheld(home local.Home) (withheld, error) {
	w, err := withheldFile(home).Read()
	if err != nil {
		return w, fault.Environment(fault.CodeDamaged, "cannot tell which conversations were forgotten: %w", err).
			WithHint("mend that file, or delete it to let what was forgotten be read again")
	}
	return w, nil
}

// filter drops the records that were erased from this conversation, and the
// copies that a fork has of those of another.
func (w withheld) filter(id string, records []conversation.Record) []conversation.Record {
	if len(w.Erased) == 0 {
		return records
	}
	erased := map[conversation.Origin]bool{}
	for _, e := range w.Erased {
		erased[e.Origin] = true
		if e.Conversation == id {
			erased[conversation.Origin{Kind: e.Kind, Key: e.Key}] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(records), func(r conversation.Record) bool {
		return erased[r.Origin()] || erased[conversation.Origin{Kind: r.Kind, Key: r.Key}]
	})
}

// withhold adds to the file. The caller is inside a write, which is its lock.
func (l *Log) withhold(add func(*withheld)) error {
	w, err := readWithheld(l.home)
	if err != nil {
		return err
	}
	add(&w)
	return withheldFile(l.home).Write(w)
}

// openSwept opens a project's log with all that its transcripts now hold.
func openSwept(ctx context.Context, home local.Home) (*Log, error) {
	l, err := Open(ctx, home, checkout.Checkout{}, Patient)
	if err != nil {
		return nil, err
	}
	if err := l.Sweep(ctx, nil); err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// Lookup returns the conversation that Forget would remove.
func Lookup(ctx context.Context, home local.Home, name string) (conversation.Head, error) {
	if !Kept(home) {
		return conversation.Head{}, Unknown(name)
	}
	l, err := openSwept(ctx, home)
	if err != nil {
		return conversation.Head{}, err
	}
	defer l.Close()
	return l.Find(name)
}

// Forget removes the conversation that name stands for, leaves no trace of it in
// the database's files, and keeps it from being read again.
func Forget(ctx context.Context, home local.Home, name string) (conversation.Head, error) {
	if !Kept(home) {
		return conversation.Head{}, Unknown(name)
	}
	l, err := openSwept(ctx, home)
	if err != nil {
		return conversation.Head{}, err
	}
	defer l.Close()
	h, err := l.Find(name)
	if err != nil {
		return h, err
	}
	return h, l.purge(func() error {
		l.DB.Delete(h.ID)
		return l.withhold(func(w *withheld) { w.Forgotten = append(w.Forgotten, h.ID) })
	})
}

// Scrub applies replace to every text of a project's conversations, and returns
// the ids of those that it changed. It first reads what is unread, so that the
// words cannot come in later from what has been said already.
func Scrub(ctx context.Context, home local.Home, replace func(string) string, dryRun bool) (ids []string, err error) {
	if !Kept(home) {
		return nil, nil
	}
	l, err := openSwept(ctx, home)
	if err != nil {
		return nil, err
	}
	defer l.Close()
	for _, id := range l.DB.IDs() {
		if _, changed := l.Load(id).Erase(replace); changed {
			ids = append(ids, id)
		}
	}
	switch {
	case l.Err() != nil || dryRun:
		return ids, l.Err()
	case len(ids) == 0:
		// An earlier try may have failed before it purged, and a rewind leaves free pages.
		return nil, l.purge(func() error { return nil })
	}
	return ids, l.purge(func() error { return l.erase(ids, replace) })
}

func (l *Log) erase(ids []string, replace func(string) string) error {
	var erased []erasedRecord
	for _, id := range ids {
		before := l.DB.Load(id)
		after, _ := before.Erase(replace)
		l.DB.Save(after, before.Records)
		for i, r := range after.Records {
			if r != before.Records[i] {
				erased = append(erased, erasedRecord{Conversation: id, Origin: r.Origin()})
			}
		}
		// A cursor's checksum may cover the words. Without one, a source that grows is read from its start.
		for _, source := range l.DB.SourcesOf(id) {
			source.Cursor = transcript.Cursor{}
			l.DB.PutSource(source)
		}
	}
	return l.withhold(func(w *withheld) { w.Erased = append(w.Erased, erased...) })
}

// purge runs a write that removes text, and then wipes what that leaves behind.
func (l *Log) purge(remove func() error) error {
	err := l.DB.Write(func() error {
		err := remove()
		l.DB.Reindex()
		return err
	})
	if err == nil {
		err = l.DB.Purge()
	}
	return l.explain(err)
}
