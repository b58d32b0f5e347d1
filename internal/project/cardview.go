package project

import (
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/moment"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// A CardSummary is enough of a card to list it. Its size is bounded.
type CardSummary struct {
	ID       string      `json:"id"`
	Callsign string      `json:"callsign"`
	Title    string      `json:"title"`
	Status   card.Status `json:"status"`
	Ready    bool        `json:"ready"`
	Retired  bool        `json:"retired"`
	Accepted bool        `json:"accepted"`
	Priority int         `json:"priority"`
	// Proof says what stands behind a card that is in review or done.
	Proof card.Backing `json:"proof,omitempty"`
	card.Worth
	// Holder is null unless a claim on the card is live.
	Holder *Holder `json:"holder"`
	// DeferredUntil is set while the card is unfinished and its own deferral holds.
	DeferredUntil time.Time `json:"deferredUntil,omitzero"`
	// AssignedTo names those to whom another tool assigned the card, while it is unfinished and not started here.
	AssignedTo string `json:"assignedTo,omitempty"`
	// Key is what the card's tranche called it.
	Key string `json:"key,omitempty"`
}

// A Holder is the work session that has claimed a card.
type Holder struct {
	Actor string `json:"actor"`
	event.Behalf
	WorkID      string `json:"workId"`
	IdleSeconds int    `json:"idleSeconds"`
}

// String names the holder and its idle time.
func (h Holder) String() string {
	return session.Claim{Session: card.Session{Actor: h.Actor, Behalf: h.Behalf}, Idle: time.Duration(h.IdleSeconds) * time.Second}.String()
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

// Deferral says in words how long the card is deferred, or nothing if it is not.
func (c CardSummary) Deferral() string {
	if c.DeferredUntil.IsZero() {
		return ""
	}
	return "deferred until " + moment.Show(c.DeferredUntil, time.Local)
}

// A Card is a card with all its keys.
type Card struct {
	CardSummary
	Purpose          string                     `json:"purpose"`
	WhyNow           string                     `json:"whyNow"`
	Constraints      []string                   `json:"constraints"`
	Acceptance       []string                   `json:"acceptance"`
	Parent           *string                    `json:"parent"`
	DependsOn        []string                   `json:"dependsOn"`
	Paths            []string                   `json:"paths"`
	Checks           []string                   `json:"checks"`
	Tier             string                     `json:"tier"`
	Integration      string                     `json:"integration"`
	Labels           []string                   `json:"labels"`
	Sources          []string                   `json:"sources"`
	SourceRoles      map[string]card.SourceRole `json:"sourceRoles"`
	Aliases          []string                   `json:"aliases"`
	ManifestRevision string                     `json:"manifestRevision,omitempty"`
	Extra            map[string]string          `json:"extra,omitempty"`

	Revision  string           `json:"revision"`
	Conflicts []event.Conflict `json:"conflicts"`
	Family    string           `json:"family"`
	Tranche   *string          `json:"tranche"`
	Created   event.Stamp      `json:"created"`
	Updated   event.Stamp      `json:"updated"`
	// LastStatus and AcceptedBy record who judged which revision.
	LastStatus *card.StatusRecord     `json:"lastStatus,omitempty"`
	AcceptedBy *card.AcceptanceRecord `json:"acceptedBy,omitempty"`
	// Drifted is true if the contract is no longer the one that was judged.
	Drifted    bool          `json:"drifted"`
	Retirement *card.Retired `json:"retirement,omitempty"`
	// Truncated is true if text was cut to keep a brief's JSON bounded.
	Truncated bool `json:"truncated,omitempty"`
}

// MostTitle is the bytes in the longest title that a caller can write.
const MostTitle = 4 * 500

// Summary returns enough of a card to list it.
func (p *Project) Summary(v *index.View, c index.Listed) CardSummary {
	s := CardSummary{
		ID: c.ID, Callsign: c.Callsign(), Title: text.Clip(c.Title.Value(), MostTitle), Status: c.Status(), Ready: c.Ready,
		Retired: c.IsRetired(), Accepted: c.IsAccepted(), Priority: c.Priority.Value(), Key: c.Key, Proof: c.Backing(), Worth: c.Worth(),
	}
	if c.Node().Open() {
		s.DeferredUntil = c.DeferredAt(p.Now()).Until
		if c.AwaitsAssignee() {
			s.AssignedTo = text.Line(strings.Join(c.Assignees(), ", "), 100)
		}
	}
	if claim, held := session.Live(p.Claims(v, c.Card)); held {
		s.Holder = &Holder{Actor: text.Clip(claim.Actor, 200), Behalf: claim.Behalf, WorkID: claim.Work, IdleSeconds: int(claim.Idle.Seconds())}
	}
	return s
}

// Summaries returns the summary of each card.
func (p *Project) Summaries(v *index.View, list []index.Listed) []CardSummary {
	return lists.Map(list, func(c index.Listed) CardSummary { return p.Summary(v, c) })
}

// SummariesOf returns the summaries of those of ids that are cards.
func (p *Project) SummariesOf(v *index.View, ids []string) []CardSummary {
	list := []CardSummary{}
	for _, id := range ids {
		if c, ok := v.Card(id); ok {
			list = append(list, p.Summary(v, c))
		}
	}
	return list
}

// Card returns a card with all its keys.
func (p *Project) Card(v *index.View, c index.Listed) Card {
	content := c.Content()
	card := Card{
		CardSummary: p.Summary(v, c),
		Purpose:     content.Purpose, WhyNow: content.WhyNow, Constraints: content.Constraints, Acceptance: content.Acceptance,
		Parent: OrNull(content.Parent), DependsOn: content.DependsOn, Paths: content.Paths, Checks: content.Checks,
		Tier: content.Tier, Integration: content.Integration, Labels: content.Labels,
		Sources: content.Sources, SourceRoles: content.SourceRoles,
		Aliases: content.Aliases, ManifestRevision: content.ManifestRevision, Extra: content.Extra,
		Revision: content.Revision(), Conflicts: lists.NonNil(c.Conflicts()), Family: c.Family, Tranche: OrNull(c.Tranche),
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

// Cards returns each card with all its keys.
func (p *Project) Cards(v *index.View, list []index.Listed) []Card {
	return lists.Map(list, func(c index.Listed) Card { return p.Card(v, c) })
}

// BoundedCard returns a card cut to a few kilobytes, to go beside a brief.
func (p *Project) BoundedCard(v *index.View, id string) Card {
	listing, _ := v.Card(id)
	c := p.Card(v, listing)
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

	roles := map[string]card.SourceRole{}
	for _, name := range c.Sources {
		if role, ok := c.SourceRoles[name]; ok {
			clip(&role.Why)
			roles[name] = role
		}
	}
	c.Truncated = c.Truncated || len(c.Extra) > 0 || len(c.Conflicts) > 8
	c.SourceRoles = roles
	c.Extra = nil
	c.Conflicts = c.Conflicts[:min(len(c.Conflicts), 8)]
	for _, conflict := range c.Conflicts {
		for i := range conflict.Values {
			room = max(room, 80)
			clip(&conflict.Values[i].Value)
		}
	}
	if c.LastStatus != nil {
		clip(&c.LastStatus.Reason)
		c.LastStatus.Proof = card.Proof{Waiver: c.LastStatus.Proof.Waiver}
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

// FreedBy returns the first of the ready cards that were waiting for a finished
// one, and how many there are.
func (p *Project) FreedBy(v *index.View, id string) ([]CardSummary, int) {
	survey := card.NewSurvey(v.Graph())
	waited := event.Distinct(append(v.Below(v.Dependents(id)...), v.Graph().Node(id).Parent))
	ready := slices.DeleteFunc(waited, func(id string) bool { return !survey.Ready(id) })
	return p.SummariesOf(v, ready[:min(len(ready), DefaultLimit)]), len(ready)
}

// Claims returns the claims on a card, with how long each has been idle. Another
// machine's clock is never trusted: its activity counts from when it arrived.
func (p *Project) Claims(v *index.View, c card.Card) []session.Claim {
	var claims []session.Claim
	for _, w := range c.Claim {
		last, _ := v.LastActivity(c.ID, w.Value.Work, w.Value.Actor)
		active := last.Arrived
		if _, ours := p.PlaceOf(w.Value.Place); ours && last.Work != "" {
			active = last.Time
		}
		claim := session.Claim{Session: w.Value, Idle: max(0, p.Now().Sub(active))}
		claim.Ended = !claim.Lapsed() && p.endedAfter(w.Value.Work, active)
		claims = append(claims, claim)
	}
	return claims
}
