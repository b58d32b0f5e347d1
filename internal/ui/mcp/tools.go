package mcp

import (
	"context"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/freshness"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sessions"
)

const progressKeys = "summary! next deadEnds decisions questions card"

func tools() []tool {
	return []tool{
		reads(define("orient", "Where the project stands and what to do next, in at most 4 KiB. Call it first.",
			"card offset", sessions.Orient, func(o sessions.Orientation) (string, error) { return o.Brief, nil })),
		define("start", "Claim a card, or with next the first free one, and get its brief. Calling it again resumes.",
			"card next takeOver", sessions.Start, func(s sessions.Started) (string, error) { return s.Brief, nil }),
		define("checkpoint", "Record progress that the next agent would need, and hear what others changed. Not for every edit.",
			progressKeys, sessions.Checkpoint, asJSON),
		runsChecks(define("handoff", "Record where the work stands and release the card. Review and done run its checks, and are refused if one fails.",
			progressKeys+" status commits integration waive reuse", sessions.Handoff, asJSON)),
		runsChecks(define("verify", "Run a card's checks and record the results. It runs only commands that this machine trusts.",
			"card!", freshness.Verify, checked)),
		reads(define("read", "Read a ref from a brief or a search, such as card:CARD, library:NAME, note:ID or dead-ends:CARD, 8 KiB a page.",
			"ref! page", sessions.Read, page)),
		reads(define("recall", "Ask what is known about a question, an error or some files, in at most 4 KiB. Ask before you try something.",
			"question paths card limit", memory.Recall, func(r memory.Recalled) (string, error) { return r.Text, nil })),
		reads(define("search", "Search cards, notes, handoffs and documents, finished ones included. All words must occur.",
			"query! kind limit offset", memory.Search, asJSON)),
		reads(define("card_list", "List cards in order of work.",
			"status ready labels limit offset", cards.List, summaries)),
		define("card_create", "Create a card: one outcome. Its checks run only after `dipper trust` has approved them.",
			"title! purpose acceptance constraints checks paths parent dependsOn priority", cards.Create, changedCard),
		define("card_edit", "Change a card. add and remove change its lists; an empty text clears a field.",
			"card! title purpose parent priority add remove reason", cards.Edit, changedCard),
		define("note_add", "Keep a fact on a card, or without one on the project. With paths, it is marked stale when they change.",
			"text! kind card paths supersedes", memory.AddNote, asJSON),
	}
}

// define makes a tool of a use case. Its arguments are the use case's request,
// decoded as --from decodes it.
func define[Q, R any](name, description, keys string, call func(context.Context, *memory.Memory, Q) (R, error), say func(R) (string, error)) tool {
	return tool{
		definition: &sdk.Tool{
			Name: name, Description: description, InputSchema: schemaOf[Q](keys),
			// Memory only grows: what an edit replaces stays in history.
			Annotations: &sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)},
		},
		answer: func(ctx context.Context, m *memory.Memory, arguments []byte) (string, error) {
			var req Q
			if err := decode(arguments, &req); err != nil {
				return "", err
			}
			result, err := call(ctx, m, req)
			if err != nil {
				return "", err
			}
			return say(result)
		},
	}
}

func decode[Q any](arguments []byte, req *Q) error {
	switch {
	case len(arguments) > input.MaxRequest:
		return fault.Usage(fault.CodeTooLarge, "the arguments are over the limit of %s for a request", input.Size(input.MaxRequest)).
			WithHint("split them into smaller parts")
	case len(arguments) == 0 || string(arguments) == "null":
		return nil
	}
	return input.Decode(arguments, req)
}

// reads marks a tool that writes nothing, which clients may call without asking.
func reads(t tool) tool {
	t.definition.Annotations.ReadOnlyHint, t.definition.Annotations.DestructiveHint = true, nil
	return t
}

// runsChecks marks a tool that can run a card's checks. A check is any shell
// line, and runs outside the client's sandbox, so the client should ask first.
func runsChecks(t tool) tool {
	t.definition.Annotations.DestructiveHint = new(true)
	t.definition.Annotations.OpenWorldHint = new(true)
	return t
}

func asJSON[R any](result R) (string, error) {
	data, err := event.Marshal(result)
	return string(data), err
}

func page(r sessions.Reading) (string, error) {
	if r.Pages == 1 {
		return r.Text, nil
	}
	return fmt.Sprintf("%s\n(page %d of %d)", r.Text, r.Page, r.Pages), nil
}

// checked says what failed, and leaves out the fingerprints.
func checked(r freshness.Verified) (string, error) {
	const output = 4000
	return asJSON(struct {
		Passed   bool     `json:"passed"`
		Failures []string `json:"failures"`
	}{r.Passed, r.Failures(output)})
}

// summaries keeps a list bounded; read gives the whole of a card.
func summaries(list cards.CardList) (string, error) {
	summaries := make([]cards.CardSummary, len(list.Cards))
	for i, c := range list.Cards {
		summaries[i] = c.CardSummary
	}
	return asJSON(struct {
		Cards []cards.CardSummary `json:"cards"`
		memory.Paged
	}{summaries, list.Paged})
}

// changedCard does not repeat to the caller what it has just written.
func changedCard(r cards.Result) (string, error) {
	return asJSON(struct {
		cards.CardSummary
		Revision string `json:"revision"`
		memory.Receipt
	}{r.CardSummary, r.Revision, r.Receipt})
}
