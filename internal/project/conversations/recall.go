package conversations

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/base/words"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/recall"
	"github.com/dipper/dipper/internal/rules/conversation"
	"github.com/dipper/dipper/internal/store/conversationdb"
	"github.com/dipper/dipper/internal/store/conversationlog"
	"github.com/dipper/dipper/internal/store/index"
)

// Sources returns the project's conversations as a source for recall. It leaves
// out the one that a client calls own, whose agent knows it already, unless that
// was compacted.
func Sources(ctx context.Context, p *project.Project, own string) []recall.Source {
	const mostPassages = 40
	return []recall.Source{func(q words.Question) []recall.Item {
		return consultFresh(ctx, p, func(log *conversationlog.Log) []recall.Item {
			return itemsOf(log.DB.Search(q, mostPassages), own)
		})
	}}
}

// itemsOf makes one item of each conversation, from its best few passages.
func itemsOf(passages []conversationdb.Passage, own string) []recall.Item {
	const mostOfOne = 3
	var items []recall.Item
	places, taken := map[string]int{}, map[string]int{}
	for _, passage := range passages {
		h := passage.Head
		if isOwn(h, own) && h.Compacted.IsZero() || taken[h.ID] == mostOfOne {
			continue
		}
		if taken[h.ID] == 0 {
			places[h.ID] = len(items)
			items = append(items, itemAt(h, passage.Record, passage.At))
		}
		taken[h.ID]++
		item := &items[places[h.ID]]
		item.Body = text.Join("\n", item.Body, passage.Text)
	}
	return items
}

// isOwn allows for the suffix by which a hook tells a subagent from its parent.
func isOwn(h conversation.Head, own string) bool {
	own, _, _ = strings.Cut(own, "/")
	return h.ClientID == own
}

// itemAt returns an item whose ref reads a conversation, from near a record if
// that is far into it.
func itemAt(h conversation.Head, record int, at int64) recall.Item {
	const firstPage = 40
	item := recall.Item{Memo: index.Memo{Kind: conversation.RefKind}, Ref: h.Ref(), Time: time.UnixMilli(at).UTC()}
	if record > firstPage {
		item.Ref += fmt.Sprint("/", record)
	}
	return item
}

// Precedent returns what worked the last time that a command failed with this
// output, if that has happened.
func Precedent(ctx context.Context, p *project.Project, output string) []recall.Item {
	masked, _ := conversation.Keep(conversation.Record{Kind: conversation.Result, Outcome: conversation.Failed, Output: output})
	symptom := conversation.Symptom(masked.Output)
	if symptom == "" {
		return nil
	}
	return consultFresh(ctx, p, func(log *conversationlog.Log) []recall.Item {
		return lists.Map(log.DB.Precedents(symptom, 1), func(known conversationdb.Precedent) recall.Item {
			item := itemAt(known.Head, known.Record, known.At)
			item.Passage = "After the same failure, " + known.Remedy.String() + "."
			return item
		})
	})
}
