package importers

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/dipper/dipper/internal/digest"
	"github.com/dipper/dipper/internal/input"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/secret"
	"github.com/dipper/dipper/internal/text"
)

// tidy holds every record to the rules that all stored text meets, and gives
// each a name of its own.
func (s *Source) tidy() {
	for i, r := range s.records {
		r.order = i
		s.mask(r)
		s.fit(r)
	}
	byKey := map[string][]*record{}
	for _, r := range s.records {
		byKey[r.key] = append(byKey[r.key], r)
	}
	for _, r := range s.records {
		switch twins := byKey[r.key]; {
		case r.name != "":
		case len(twins) == 1:
			r.name = r.key
		case r == twins[0]:
			s.tellApart(slices.Clone(twins))
		}
	}
	s.records = slices.DeleteFunc(s.records, func(r *record) bool { return r.name == "" })
}

// texts returns the record's single texts, then its lists.
func (r *record) texts() ([]*string, []*[]string) {
	c := &r.content
	single := []*string{&c.Title, &c.Purpose, &r.reason, &r.retired, &r.created.Actor, &r.moved.Actor}
	for i := range r.remarks {
		single = append(single, &r.remarks[i].Text, &r.remarks[i].Actor)
	}
	return single, []*[]string{&c.Acceptance, &c.Labels, &c.Paths, &c.Aliases}
}

func (s *Source) mask(r *record) {
	total := 0
	masked := func(t string) string {
		t, n := secret.Mask(t)
		total += n
		return t
	}
	single, lists := r.texts()
	for _, t := range single {
		*t = masked(*t)
	}
	for _, list := range lists {
		for i, t := range *list {
			(*list)[i] = masked(t)
		}
	}
	extra := r.content.Extra
	r.content.Extra = nil
	for _, key := range slices.Sorted(maps.Keys(extra)) {
		r.keep(text.Clip(masked(key), input.MaxTitle), masked(extra[key]))
	}
	// A key is stored in the ledger, and a link's on the card if it dangles.
	r.key, r.content.Parent = safeKey(r.key), safeKey(r.content.Parent)
	for i, key := range r.content.DependsOn {
		r.content.DependsOn[i] = safeKey(key)
	}
	if total > 0 {
		s.warn(r, warnSecret, "masked %s", text.Count(total, "secret"))
	}
}

func safeKey(key string) string {
	if len(key) > 200 || secret.Find(key) != "" {
		return digest.Of(key)
	}
	return key
}

// fit cuts each text of a card to its limit. What is cut off is not lost: the
// whole text becomes notes.
func (s *Source) fit(r *record) {
	c := &r.content
	r.created.Actor, r.moved.Actor = text.Clip(r.created.Actor, input.MaxTitle), text.Clip(r.moved.Actor, input.MaxTitle)
	if r.shape != asCard {
		return
	}
	if c.Title == "" {
		c.Title = c.Aliases[0]
		s.warn(r, warnValue, "it has no title, so its id stands for one")
	}
	if n := utf8.RuneCountInString(c.Title); n > input.MaxTitle {
		r.keep("full title", c.Title)
		c.Title = string([]rune(c.Title)[:input.MaxTitle-1]) + text.Ellipsis
		s.warn(r, warnTitle, "its title has %d characters and is cut to %d; the whole is kept on the card", n, input.MaxTitle)
	}
	cut := func(what, t string) string {
		if len(t) > input.MaxText {
			r.comment("The whole "+what+": "+t, event.Stamp{})
			s.warn(r, warnText, "its %s is over %s and is cut short; the whole is in its notes", what, input.Size(input.MaxText))
		}
		return text.Clip(t, input.MaxText)
	}
	c.Purpose, r.reason, r.retired = cut("description", c.Purpose), cut("reason", r.reason), cut("reason", r.retired)
	_, lists := r.texts()
	for _, list := range lists {
		for i, t := range *list {
			(*list)[i] = cut("entry", t)
		}
		*list = event.Distinct(*list)
	}
	for _, key := range slices.Sorted(maps.Keys(c.Extra)) {
		c.Extra[key] = cut(key, c.Extra[key])
	}
}

// version names all that the source says of the record.
func (r *record) version() string {
	return digest.Of([]string{
		r.content.Revision(), string(r.status), r.reason, r.retired, digest.Of(r.remarks), digest.Of([]event.Stamp{r.created, r.moved}),
	})
}

// tellApart deals with records that share an id. A copy is skipped, and so is an
// older line of one Beads issue. Different records all arrive: the oldest keeps
// the name that it had before there was a twin, and the liveliest the id.
func (s *Source) tellApart(twins []*record) {
	slices.Reverse(twins)
	slices.SortStableFunc(twins, func(a, b *record) int { return b.changed.Compare(a.changed) })
	first := map[string]*record{}
	twins = slices.DeleteFunc(twins, func(r *record) bool {
		identity := r.version()
		if s.Format == Beads && (!r.created.Time.IsZero() || r.shape == asNote) {
			identity = r.created.Time.Format(time.RFC3339)
		}
		kept, repeated := first[identity]
		if !repeated {
			first[identity] = r
			return false
		}
		reason := "the same record, in the same or a later version, is at " + kept.place
		s.skipped = append(s.skipped, Skipped{said(r.id), said(r.place), said(reason)})
		s.warn(r, warnTwin, "%s", reason)
		return true
	})

	slices.SortStableFunc(twins, func(a, b *record) int {
		return cmp.Or(a.created.Time.Compare(b.created.Time), a.order-b.order)
	})
	for i, r := range twins {
		if r.name = r.key; i > 0 {
			r.name = fmt.Sprintf("%s~%d", r.key, i+1)
		}
	}
	slices.SortStableFunc(twins, func(a, b *record) int { return a.rank - b.rank })
	for i, r := range twins[1:] {
		suffix := fmt.Sprintf("~%d", i+2)
		r.key += suffix
		for j := range r.content.Aliases {
			r.content.Aliases[j] += suffix
		}
		fate := "both are imported"
		if r.shape == asCard {
			fate = "this one answers to " + r.content.Aliases[0]
		}
		s.warn(r, warnTwin, "its id is also that of %s; %s", twins[0].place, fate)
	}
}
