package conversations

import (
	"context"
	"time"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/conversation"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/conversationdb"
	"github.com/dipper/dipper/internal/store/conversationlog"
)

// SpentOn returns what a card's conversations took on this machine, or nil if it has none.
func SpentOn(ctx context.Context, p *project.Project, card string) *conversation.Spent {
	return consultFresh(ctx, p, func(log *conversationlog.Log) *conversation.Spent {
		heads, total := log.List(conversationdb.Filter{Card: card}, 0, 0)
		if total == 0 {
			return nil
		}
		return new(conversation.SpentIn(lists.Map(heads, func(h conversation.Head) []conversation.Record {
			return conversation.ShareOf(card, log.DB.Claims(h.ID), log.Load(h.ID).Records)
		})))
	})
}

// Editors returns the section of `why` that names the conversations which edited
// a file, under any of its names, or anything in a folder.
func Editors(ctx context.Context, p *project.Project, names []string) session.Section {
	const most = 5
	return consultFresh(ctx, p, func(log *conversationlog.Log) session.Section {
		heads, total := log.DB.Editors(names[:min(len(names), project.Few)], most)
		return session.Section{
			Title: "Conversations that edited it (quoted history)", Clip: 240, Unlisted: total - len(heads),
			Items: lists.Map(heads, func(h conversation.Head) string {
				return text.Join(": ", Name(h)+" ("+h.Last.Format(time.DateOnly)+")", h.Title)
			}),
			Rest: func(int) string { return "dipper conversation list" },
		}
	})
}
