package importers

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

// tidy holds every record to the rules that all stored text meets, and gives
// each a name of its own.
func (s *Source) tidy() {
	s.gather(len(s.records), func(part *Source, i int) {
		r := s.records[i]
		// One search of the whole is much cheaper than one of each text, and few records need more.
		whole := r.transcript()
		if secret.Find(whole) != "" {
			part.mask(r)
			whole = r.transcript() // A digest of a weak password would give it away.
		}
		part.fit(r)
		r.order, r.version = i, derive(whole)[:16]
	})
	s.name()
}

// eachText calls visit with each of the record's texts that stands alone.
func (r *record) eachText(visit func(*string)) {
	for _, t := range [...]*string{&r.content.Title, &r.content.Purpose, &r.reason, &r.retired, &r.created.Actor, &r.moved.Actor} {
		visit(t)
	}
	for i := range r.remarks {
		visit(&r.remarks[i].Text)
		visit(&r.remarks[i].Actor)
	}
}

// lists returns the record's lists of texts.
func (r *record) lists() [4]*[]string {
	c := &r.content
	return [...]*[]string{&c.Acceptance, &c.Labels, &c.Paths, &c.Aliases}
}

// transcript writes out all that the source says of the record. Each text is a
// line or more, and its length follows it, so no two records give the same.
func (r *record) transcript() string {
	var b strings.Builder
	b.Grow(512 + len(r.content.Purpose))
	number := func(n int64) {
		var digits [24]byte
		b.Write(append(strconv.AppendInt(append(digits[:0], '\n'), n, 10), '\n'))
	}
	write := func(texts ...string) {
		for _, t := range texts {
			b.WriteString(t)
			number(int64(len(t)))
		}
		number(int64(len(texts)))
	}
	r.eachText(func(t *string) { write(*t) })
	for _, list := range r.lists() {
		write(*list...)
	}
	write(r.key, string(r.status), r.content.Parent)
	write(r.content.DependsOn...)
	keys := slices.AppendSeq(make([]string, 0, 16), maps.Keys(r.content.Extra))
	slices.Sort(keys)
	for _, key := range keys {
		write(key, r.content.Extra[key])
	}
	for _, m := range r.remarks {
		write(m.Slot)
		number(m.Time.UnixMilli())
	}
	for _, n := range [...]int64{r.created.Time.UnixMilli(), r.moved.Time.UnixMilli(), int64(r.content.Priority), int64(len(keys)), int64(len(r.remarks))} {
		number(n)
	}
	// Only a deferred record has this, so that the others keep the versions that ledgers hold.
	if !r.deferredUntil.IsZero() {
		number(r.deferredUntil.Unix())
	}
	return b.String()
}

// mask hides the record's credentials.
func (s *Source) mask(r *record) {
	total := 0
	masked := func(t string) string {
		t, n := secret.Mask(t)
		total += n
		return t
	}
	r.eachText(func(t *string) { *t = masked(*t) })
	for _, list := range r.lists() {
		for i, t := range *list {
			(*list)[i] = masked(t)
		}
	}
	r.rewriteKept(func(key, value string) (string, string) { return masked(key), masked(value) })
	r.digestKeys(func(key string) bool { return secret.Find(key) != "" })
	if total > 0 {
		s.warn(r, warnSecret, "masked %s", text.Count(total, "secret"))
	}
}

// rewriteKept passes the key and the value of all that is kept through a function.
func (r *record) rewriteKept(rewrite func(key, value string) (string, string)) {
	extra := r.content.Extra
	r.content.Extra = nil
	for _, key := range slices.Sorted(maps.Keys(extra)) {
		key, value := rewrite(key, extra[key])
		r.keep(key, value)
	}
}

// digestKeys replaces each key that is unfit to be stored with a digest. A
// record's key goes into the ledger, and a link's onto the card if it dangles.
func (r *record) digestKeys(unfit func(key string) bool) {
	replace := func(key *string) {
		if unfit(*key) {
			*key = digest.Of(*key)
		}
	}
	replace(&r.key)
	replace(&r.content.Parent)
	for i := range r.content.DependsOn {
		replace(&r.content.DependsOn[i])
	}
}

// longestKey is the most bytes in a key that is stored as it is.
const longestKey = 200

// fit cuts each text of a card to its limit. What is cut off is not lost: the
// whole text becomes notes.
func (s *Source) fit(r *record) {
	c := &r.content
	r.created.Actor, r.moved.Actor = text.Clip(r.created.Actor, input.MaxTitle), text.Clip(r.moved.Actor, input.MaxTitle)
	r.digestKeys(func(key string) bool { return len(key) > longestKey })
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
	c.Purpose = cut("description", c.Purpose)
	r.reason = cut("reason", r.reason)
	r.retired = cut("reason", r.retired)
	for _, list := range r.lists() {
		for i, t := range *list {
			(*list)[i] = cut("entry", t)
		}
		if len(*list) > 1 {
			*list = event.Distinct(*list)
		}
	}
	for key, value := range c.Extra {
		if len(key) > input.MaxTitle || len(value) > input.MaxText {
			r.rewriteKept(func(key, value string) (string, string) { return text.Clip(key, input.MaxTitle), cut(key, value) })
			break
		}
	}
}
