// Package quarantine looks after the text that other machines have erased and
// this one still holds, until its owner confirms or its time is up.
package quarantine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/erasure"
	"github.com/dipper/dipper/internal/store/conversationlog"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/internal/store/local"
)

// Items returns the inbox's item for each erasure that waits for its owner.
func Items(p *project.Project) []index.Waiting { return items(p.Quarantined(), "") }

// PersonalItems is Items for the personal memory, which has no inbox of its own.
func PersonalItems(m *project.Memory) []index.Waiting {
	own := project.Project{Memory: m, Home: project.HomeOf(m, project.PersonalID)}
	return items(own.Quarantined(), " --personal")
}

func items(held []erasure.Held, flags string) []index.Waiting {
	return lists.Map(held, func(h erasure.Held) index.Waiting {
		who := "another machine"
		reason := ""
		if len(h.Erasures) > 0 {
			who = text.Line(h.Erasures[0].Actor, 60)
			reason = text.Line(h.Erasures[0].Reason, 200)
		}
		what := text.Join(": ", fmt.Sprintf("%s erased %s", who, text.Count(len(h.Texts), "text")), reason)
		return index.Waiting{
			Kind: index.WaitErased, Subject: erasure.SubjectKind, ID: h.ID,
			Text: fmt.Sprintf("%s; this machine keeps the original until %s", what, h.Until.Format("2 Jan 2006")),
			Hint: fmt.Sprintf("dipper quarantine confirm %s, or first dipper quarantine show %[1]s", h.ID+flags),
		}
	})
}

// Destroy gives up held text for good. The words go from this machine's
// conversations only now, since that cannot be taken back.
func Destroy(ctx context.Context, p *project.Project, h erasure.Held) error {
	if replace := h.Replacer(); replace != nil {
		if _, err := conversationlog.Scrub(ctx, p.Home, replace, false); err != nil {
			return err
		}
	}
	return local.At[erasure.Held](p.Home.Quarantine(h.ID)).Remove()
}

// Expire destroys what has been held for its full time.
func Expire(ctx context.Context, p *project.Project) error {
	due := slices.DeleteFunc(p.Home.Quarantined(), func(h erasure.Held) bool { return !h.Expired(p.Now()) })
	return errors.Join(lists.Map(due, func(h erasure.Held) error { return Destroy(ctx, p, h) })...)
}

// Erase takes out of quarantine what this machine's owner has ordered erased.
// It returns how many entries that changes.
func Erase(p *project.Project, order erasure.Order, dryRun bool) (changed int, err error) {
	for _, h := range p.Home.Quarantined() {
		rest, differs := h.Without(order)
		if !differs {
			continue
		}
		changed++
		file := local.At[erasure.Held](p.Home.Quarantine(h.ID))
		switch {
		case dryRun:
		case len(rest.Texts) == 0:
			err = errors.Join(err, file.Remove())
		default:
			err = errors.Join(err, file.Write(rest))
		}
	}
	return changed, err
}
