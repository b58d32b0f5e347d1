package conversations

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/harness"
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
		if !own.Compacted.IsZero() {
			return afterCompaction(ctx, p, v, log, own)
		}
		left := unfinished(ctx, p, v, log, heads, own.ID)
		if len(left) == 0 {
			return session.History{}
		}
		// One that was stopped at its first request tells less than the one before it.
		quoted := max(0, slices.IndexFunc(left, summed.worked))
		history := left[quoted].left(p.Now())
		history.Items = append(earlierTasks(left[quoted+1:], p.Now()), history.Items...)
		if quoted > 0 {
			history.Items = append(history.Items, left[0].mention("After it, ", p.Now()))
		}
		return history
	})
}

// Compacted returns when a client's conversation was last compacted, or zero if it never was.
func Compacted(ctx context.Context, p *project.Project, client harness.Name, clientID string) time.Time {
	return consultFresh(ctx, p, func(log *conversationlog.Log) time.Time {
		return log.DB.Head(conversation.IDOf(string(client), clientID)).Compacted
	})
}

// AfterCompaction returns what a client's conversation had been told before it was compacted.
func AfterCompaction(ctx context.Context, p *project.Project, v *index.View, client harness.Name, clientID string) session.History {
	return consult(ctx, p, func(log *conversationlog.Log) (session.History, error) {
		return afterCompaction(ctx, p, v, log, log.DB.Head(conversation.IDOf(string(client), clientID))), nil
	})
}

// afterCompaction also names the work that own took over, since its owner may
// have told it no more than to go on.
func afterCompaction(ctx context.Context, p *project.Project, v *index.View, log *conversationlog.Log, own conversation.Head) session.History {
	before := slices.DeleteFunc(log.Latest(own.Worktree, lookBack), func(h conversation.Head) bool { return !h.Last.Before(own.Started) })
	history := sum(log, own.ID).requests()
	history.Items = append(earlierTasks(unfinished(ctx, p, v, log, before, own.ID), p.Now()), history.Items...)
	return history
}

// unfinished returns the latest of heads that left work behind, and then those
// before it for as long as they were cut short too.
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
		explainsNothing := h.TurnEnd == conversation.Answered && slices.ContainsFunc(left, summed.worked)
		if onlyAsked && answeredSince || explainsNothing || handedOff(p, v, log, c) || movedOn(ctx, p, log, c) {
			break
		}
		left = append(left, c)
	}
	return left
}

func (c summed) worked() bool { return !c.Idle() }

// earlierTasks says what was asked of conversations that were cut short, which are
// given the latest first. It takes the earliest and the latest that had a task:
// work that passes through several agents is often described only to the first.
func earlierTasks(earlier []summed, now time.Time) []string {
	var mentions []string
	for _, c := range slices.Backward(earlier) {
		if c.Task() != "" && c.TurnEnd != conversation.Answered {
			mentions = append(mentions, c.mention("Before it, ", now))
		}
	}
	if len(mentions) > 2 {
		return []string{mentions[0], mentions[len(mentions)-1]}
	}
	return mentions
}

// left quotes the work that c left.
func (c summed) left(now time.Time) session.History {
	q := c.ForSuccessor()
	return session.History{
		Title: Name(c.Head) + " " + c.Tell(now, Alive(c.Head)), Items: q.Items, Longer: q.Longer,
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
	if task := c.Task(); task != "" {
		said += " The owner had asked: " + text.Line(task, 300)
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
	// A compaction is recorded twice where both the transcript and a hook tell of it.
	again := func(a, b conversation.Record) bool { return a.Kind == conversation.Compaction && b.Kind == a.Kind }
	shown := slices.DeleteFunc(slices.Clone(c.Records[from:]), func(r conversation.Record) bool { return r.Kind == conversation.Usage })
	for _, r := range slices.CompactFunc(shown, again) {
		whole.WriteString(r.Line())
	}
	return whole.String(), log.Err()
}
