package memory

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/quarantine"
	"github.com/dipper/dipper/internal/rules/erasure"
)

// QuarantineRequest names one entry of the quarantine, or with no ID all of them.
type QuarantineRequest struct {
	ID string `json:"id,omitempty"`
}

// A Quarantine is the text that other machines have erased, and this one still holds.
type Quarantine struct {
	Entries []QuarantineEntry `json:"entries"`
}

// A QuarantineEntry is what one sync took from this machine.
type QuarantineEntry struct {
	ID       string    `json:"id"`
	Erasures []Erasure `json:"erasures"`
	// Until is when the text is destroyed unasked.
	Until time.Time         `json:"until"`
	Texts []QuarantinedText `json:"texts"`
}

// An Erasure says who erased, when and why.
type Erasure = erasure.Erasure

// A QuarantinedText is one text as it was before it was erased.
type QuarantinedText struct {
	// Ref names the item, and Key the place in its event.
	Ref  string `json:"ref"`
	Key  string `json:"key"`
	Text string `json:"text"`
}

// ShowQuarantine returns the original of each text in quarantine, whole.
func ShowQuarantine(ctx context.Context, m *Memory, req QuarantineRequest) (Quarantine, error) {
	return project.Use(ctx, m, &req, func(p *project.Project) (Quarantine, error) {
		held, err := findHeld(ctx, p, req.ID)
		return Quarantine{Entries: lists.Map(held, quarantineEntry)}, err
	})
}

func quarantineEntry(h erasure.Held) QuarantineEntry {
	texts := lists.Map(h.Texts, func(o erasure.Original) QuarantinedText {
		return QuarantinedText{Ref: project.RefOf(o.Subject), Key: o.Key, Text: o.Text}
	})
	return QuarantineEntry{ID: h.ID, Erasures: lists.NonNil(h.Erasures), Until: h.Until, Texts: texts}
}

// QuarantineConfirmed says what was destroyed.
type QuarantineConfirmed struct {
	// Confirmed holds the id of each entry, and Texts counts what was in them.
	Confirmed []string `json:"confirmed"`
	Texts     int      `json:"texts"`
}

// ConfirmQuarantine agrees with an erasure, and destroys this machine's copy of the text.
func ConfirmQuarantine(ctx context.Context, m *Memory, req QuarantineRequest) (QuarantineConfirmed, error) {
	return project.Use(ctx, m, &req, func(p *project.Project) (QuarantineConfirmed, error) {
		result := QuarantineConfirmed{Confirmed: []string{}}
		held, err := findHeld(ctx, p, req.ID)
		if err != nil {
			return result, err
		}
		for _, h := range held {
			if err := quarantine.Destroy(ctx, p, h); err != nil {
				return result, err
			}
			result.Confirmed = append(result.Confirmed, h.ID)
			result.Texts += len(h.Texts)
		}
		return result, nil
	})
}

func findHeld(ctx context.Context, p *project.Project, id string) ([]erasure.Held, error) {
	if err := quarantine.Expire(ctx, p); err != nil {
		return nil, err
	}
	id = strings.ToLower(strings.TrimSpace(id))
	held := slices.DeleteFunc(p.Quarantined(), func(h erasure.Held) bool { return id != "" && h.ID != id })
	if id != "" && len(held) == 0 {
		return nil, fault.Usage(fault.CodeUnknownRef, "the quarantine has no entry %q", text.Clip(id, 80)).
			WithHint("see what it holds with `dipper quarantine show`")
	}
	return held, nil
}
