package app

import (
	"time"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/sessions"
	"github.com/dipper/dipper/internal/text"
)

// A CardSummary is enough of a card to list it. Its size is bounded.
type CardSummary struct {
	ID       string       `json:"id"`
	Callsign string       `json:"callsign"`
	Title    string       `json:"title"`
	Status   cards.Status `json:"status"`
	Ready    bool         `json:"ready"`
	Retired  bool         `json:"retired"`
	Accepted bool         `json:"accepted"`
	Priority int          `json:"priority"`
	// Proof says what stands behind a card that is in review or done.
	Proof cards.Backing `json:"proof,omitempty"`
	// Holder is null unless a claim on the card is live.
	Holder *Holder `json:"holder"`
	// Key is what the card's tranche called it.
	Key string `json:"key,omitempty"`
}

// A Holder is the work session that has claimed a card.
type Holder struct {
	Actor       string `json:"actor"`
	WorkID      string `json:"workId"`
	IdleSeconds int    `json:"idleSeconds"`
}

// String names the holder and its idle time.
func (h Holder) String() string {
	return sessions.Claim{Session: cards.Session{Actor: h.Actor}, Idle: time.Duration(h.IdleSeconds) * time.Second}.String()
}

// Stage returns the card's status in the word that tells most.
func (c CardSummary) Stage() string {
	switch {
	case c.Retired:
		return "retired"
	case c.Ready:
		return "ready"
	case c.Accepted:
		return "accepted"
	}
	return string(c.Status)
}

// A Card is a card with all its keys.
type Card struct {
	CardSummary
	Purpose          string                      `json:"purpose"`
	WhyNow           string                      `json:"whyNow"`
	Constraints      []string                    `json:"constraints"`
	Acceptance       []string                    `json:"acceptance"`
	Parent           *string                     `json:"parent"`
	DependsOn        []string                    `json:"dependsOn"`
	Paths            []string                    `json:"paths"`
	Checks           []string                    `json:"checks"`
	Tier             string                      `json:"tier"`
	Integration      string                      `json:"integration"`
	Labels           []string                    `json:"labels"`
	Sources          []string                    `json:"sources"`
	SourceRoles      map[string]cards.SourceRole `json:"sourceRoles"`
	Aliases          []string                    `json:"aliases"`
	ManifestRevision string                      `json:"manifestRevision,omitempty"`
	Extra            map[string]string           `json:"extra,omitempty"`

	Revision  string           `json:"revision"`
	Conflicts []event.Conflict `json:"conflicts"`
	Family    string           `json:"family"`
	Tranche   *string          `json:"tranche"`
	Created   event.Stamp      `json:"created"`
	Updated   event.Stamp      `json:"updated"`
	// LastStatus and AcceptedBy record who judged which revision.
	LastStatus *cards.StatusRecord     `json:"lastStatus,omitempty"`
	AcceptedBy *cards.AcceptanceRecord `json:"acceptedBy,omitempty"`
	// Drifted is true if the contract is no longer the one that was judged.
	Drifted    bool           `json:"drifted"`
	Retirement *cards.Retired `json:"retirement,omitempty"`
	// Truncated is true if text was cut to keep a brief's JSON bounded.
	Truncated bool `json:"truncated,omitempty"`
}

// mostTitle is the bytes in the longest title that a caller can write.
const mostTitle = 4 * 500

func (p *project) summary(v *index.View, c index.Listed) CardSummary {
	s := CardSummary{
		ID: c.ID, Callsign: c.Callsign(), Title: text.Clip(c.Title.Value(), mostTitle), Status: c.Status(), Ready: c.Ready,
		Retired: c.IsRetired(), Accepted: c.IsAccepted(), Priority: c.Priority.Value(), Key: c.Key, Proof: c.Backing(),
	}
	if claim, held := sessions.Live(p.claims(v, c.Card)); held {
		s.Holder = &Holder{text.Clip(claim.Actor, 200), claim.Work, int(claim.Idle.Seconds())}
	}
	return s
}

func (p *project) summaries(v *index.View, list []index.Listed) []CardSummary {
	return each(list, func(c index.Listed) CardSummary { return p.summary(v, c) })
}

// summariesOf returns the summaries of those of ids that are cards.
func (p *project) summariesOf(v *index.View, ids []string) []CardSummary {
	list := []CardSummary{}
	for _, id := range ids {
		if c, ok := v.Card(id); ok {
			list = append(list, p.summary(v, c))
		}
	}
	return list
}

func (p *project) card(v *index.View, c index.Listed) Card {
	content := c.Content()
	card := Card{
		CardSummary: p.summary(v, c),
		Purpose:     content.Purpose, WhyNow: content.WhyNow, Constraints: content.Constraints, Acceptance: content.Acceptance,
		Parent: orNull(content.Parent), DependsOn: content.DependsOn, Paths: content.Paths, Checks: content.Checks,
		Tier: content.Tier, Integration: content.Integration, Labels: content.Labels,
		Sources: content.Sources, SourceRoles: content.SourceRoles,
		Aliases: content.Aliases, ManifestRevision: content.ManifestRevision, Extra: content.Extra,
		Revision: content.Revision(), Conflicts: listed(c.Conflicts()), Family: c.Family, Tranche: orNull(c.Tranche),
		Created: c.Created, Updated: c.Updated, Drifted: c.Drifted(),
	}
	if c.LastStatus.Status != "" {
		card.LastStatus = &c.LastStatus
	}
	if c.IsAccepted() {
		card.AcceptedBy = c.Accepted
	}
	if c.IsRetired() {
		card.Retirement = &c.Retired
	}
	return card
}

func (p *project) cards(v *index.View, list []index.Listed) []Card {
	return each(list, func(c index.Listed) Card { return p.card(v, c) })
}

// bounded returns a card cut to a few kilobytes, to go beside a brief.
func (p *project) bounded(v *index.View, id string) Card {
	listing, _ := v.Card(id)
	c := p.card(v, listing)
	room := 2048
	clip := func(s *string) {
		short := text.Clip(*s, min(max(room, 0), 512))
		c.Truncated = c.Truncated || short != *s
		*s, room = short, room-len(short)
	}
	for _, list := range []*[]string{&c.DependsOn, &c.Acceptance, &c.Constraints, &c.Paths, &c.Checks, &c.Labels, &c.Sources, &c.Aliases} {
		for i := range *list {
			if i == 20 || room < 64 {
				*list, c.Truncated = (*list)[:i], true
				break
			}
			clip(&(*list)[i])
		}
	}
	for _, s := range []*string{&c.Purpose, &c.WhyNow, &c.Tier, &c.Integration, &c.ManifestRevision} {
		clip(s)
	}

	roles := map[string]cards.SourceRole{}
	for _, name := range c.Sources {
		if role, ok := c.SourceRoles[name]; ok {
			clip(&role.Why)
			roles[name] = role
		}
	}
	c.Truncated = c.Truncated || len(c.Extra) > 0 || len(c.Conflicts) > 8
	c.SourceRoles, c.Extra, c.Conflicts = roles, nil, c.Conflicts[:min(len(c.Conflicts), 8)]
	for _, conflict := range c.Conflicts {
		for i := range conflict.Values {
			room = max(room, 80)
			clip(&conflict.Values[i].Value)
		}
	}
	if c.LastStatus != nil {
		clip(&c.LastStatus.Reason)
		c.LastStatus.Proof = cards.Proof{Waiver: c.LastStatus.Proof.Waiver}
		clip(&c.LastStatus.Proof.Waiver)
	}
	if c.AcceptedBy != nil {
		clip(&c.AcceptedBy.Reason)
	}
	if c.Retirement != nil {
		clip(&c.Retirement.Reason)
	}
	return c
}
