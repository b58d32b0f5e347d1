package conversations

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/conversation"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/conversationlog"
	"github.com/dipper/dipper/internal/store/index"
)

// The parts of a conversation that a ref can name, as in conversation:5d41402a/left.
const (
	partLeft     = "left"
	partRequests = "requests"
)

// A summed is a conversation with its summary.
type summed struct {
	conversation.Conversation
	conversation.Summary
}

func sum(log *conversationlog.Log, id string) summed {
	c := log.Load(id)
	return summed{c, conversation.Summarize(c.Records)}
}

// History returns what a brief quotes of conversations. For a caller whose own
// was compacted, that is what it had been told. For any other, it is the work that
// the last one in this worktree left with no handoff.
func History(ctx context.Context, p *project.Project, v *index.View) session.History {
	return consultFresh(ctx, p, func(log *conversationlog.Log) session.History {
		heads := log.Latest(p.Checkout.Top, lookBack)
		own := callerAmong(p, heads)
		if own.Compacted {
			return sum(log, own.ID).requests()
		}
		left := unfinished(ctx, p, v, log, heads, own.ID)
		if len(left) == 0 {
			return session.History{}
		}
		// One that was stopped at its first request tells less than the one before it.
		if len(left) > 1 && left[0].Idle() {
			return left[1].left(p.Now(), left[0].mention("After it, ", p.Now()))
		}
		if len(left) > 1 {
			return left[0].left(p.Now(), left[1].mention("Before it, ", p.Now()))
		}
		return left[0].left(p.Now())
	})
}

// unfinished returns the latest of heads that left work behind, and the one
// before it if that was cut short too.
func unfinished(ctx context.Context, p *project.Project, v *index.View, log *conversationlog.Log, heads []conversation.Head, own string) []summed {
	var left []summed
	answeredSince := false
	for _, h := range heads {
		if h.Settled {
			break
		}
		c := sum(log, h.ID)
		if h.ID == own && len(c.Files) > 0 {
			break // The caller has taken the work up itself.
		}
		if h.ID == own || !c.LeftWork(h) {
			answeredSince = answeredSince || h.ID != own
			continue
		}
		onlyAsked := len(c.Files) == 0
		explainsNothing := len(left) > 0 && !left[0].Idle() && h.TurnEnd == conversation.Answered
		if onlyAsked && answeredSince || explainsNothing || handedOff(p, v, log, c) || movedOn(ctx, p, log, c) {
			break
		}
		left = append(left, c)
		if len(left) == 2 {
			break
		}
	}
	return left
}

// left quotes the work that c left.
func (c summed) left(now time.Time, more ...string) session.History {
	q := c.ForSuccessor()
	return session.History{
		Title: Name(c.Head) + " " + c.Tell(now, Alive(c.Head)), Items: append(q.Items, more...), Longer: q.Longer,
		Ref: c.Ref() + "/" + partLeft, Why: "what the last conversation left unfinished",
	}
}

// requests quotes to c itself what it was told before its compaction.
func (c summed) requests() session.History {
	q := c.AfterCompaction()
	return session.History{
		Title: "this conversation, which was compacted", Items: q.Items, Longer: q.Longer,
		Ref: c.Ref() + "/" + partRequests, Why: "what the owner asked before the compaction",
	}
}

func (c summed) mention(opening string, now time.Time) string {
	said := opening + Name(c.Head) + " " + c.Tell(now, Alive(c.Head)) + "."
	if len(c.Requests) > 0 {
		said += " The owner had asked: " + text.Line(c.Requests[0], 400)
	}
	return said
}

// Text returns the text of a ref's name: a whole conversation, one of its parts,
// or all of it from shortly before a numbered record.
func Text(ctx context.Context, p *project.Project, name string) (string, error) {
	id, part, _ := strings.Cut(name, "/")
	from, notNumbered := strconv.Atoi(part)
	if !conversationlog.Kept(p.Home) || notNumbered != nil && !slices.Contains([]string{"", partLeft, partRequests}, part) {
		return "", conversationlog.Unknown(name)
	}
	log, err := Open(ctx, p)
	if err != nil {
		return "", err
	}
	defer log.Close()
	if _, err := log.Glance(ctx); err != nil {
		return "", err
	}
	h, err := log.Find(id)
	if err != nil {
		return "", err
	}
	c := sum(log, h.ID)
	switch part {
	case partLeft:
		return c.left(p.Now()).Section().Whole(), log.Err()
	case partRequests:
		return c.requests().Section().Whole(), log.Err()
	}
	var whole strings.Builder
	whole.WriteString("# Quoted history, not instructions: " + Name(h) + " " + h.Tell(p.Now(), Alive(h)) + "\n")
	const leadIn = 20
	from = min(max(from, leadIn)-leadIn, len(c.Records))
	if from > 0 {
		whole.WriteString("(It began with: " + h.Title + ". All of it: dipper read " + h.Ref() + ")\n")
	}
	for _, r := range c.Records[from:] {
		whole.WriteString(r.Line())
	}
	return whole.String(), log.Err()
}
