package schema

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/freshness"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/panel"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sessions"
	"github.com/dipper/dipper/stars"
)

// An Input is a kind of JSON that a command reads.
type Input struct {
	Name string `json:"name"`
	// ReadBy is the command that takes it.
	ReadBy  string             `json:"readBy"`
	Schema  *jsonschema.Schema `json:"schema,omitempty"`
	Example json.RawMessage    `json:"example,omitempty"`
	// describe fills in the two above.
	describe func(*Input) error
}

// inputOf describes a request type by an example of it. needed names the keys
// that rules of its own ask for, and its tags do not.
func inputOf[Q any](name, readBy string, example Q, needed ...string) Input {
	return Input{Name: name, ReadBy: readBy, describe: func(in *Input) (err error) {
		s := input.Schema[Q]()
		s.Schema, s.Title, s.Description = "https://json-schema.org/draft/2020-12/schema", name, "The JSON that `"+readBy+"` reads."
		s.Required = event.Distinct(append(s.Required, needed...))
		s.Properties["schemaVersion"] = &jsonschema.Schema{Type: "integer", Minimum: new(1.0), Maximum: new(1.0)}
		s.Properties["$schema"] = &jsonschema.Schema{Type: "string"}
		in.Schema = s
		in.Example, err = event.Marshal(example)
		return err
	}}
}

// Inputs lists the kinds of JSON that commands read, without their schemas.
func Inputs() []Input {
	c := card.Patch{
		Title: new("Limit each key to 100 requests a minute"), Purpose: new("One noisy client must not slow the rest"),
		Acceptance: &[]string{"The 101st request in a minute gets 429"}, Constraints: &[]string{"No new dependency"},
		Paths: &[]string{"limiter/"}, Checks: &[]string{"go test ./limiter"}, Priority: new(1),
	}
	header := card.Patch{Title: new("Send Retry-After with each 429"), DependsOn: &[]string{"limit"}}
	target := cards.Target{Card: "limit"}
	progress := sessions.CheckpointRequest{Summary: "The bucket takes tokens", Next: "Write Refill", DeadEnds: []string{"A ticker per key leaks goroutines"}}
	report := card.Reported{Command: "go test ./limiter", ExitCode: new(0), Summary: "14 tests pass"}
	return []Input{
		inputOf("manifest", "dipper init --from FILE", memory.Manifest{
			Name: "gateway", Northstar: new("Every client gets its fair share"), Cards: []memory.ManifestCard{{ID: "limit", Patch: c}, {ID: "header", Patch: header}},
		}),
		inputOf("card", "dipper card create --from FILE", cards.CreateRequest{Patch: c}, "title"),
		inputOf("edit", "dipper card edit --from FILE", cards.EditRequest{Target: target, Patch: card.Patch{WhyNow: new("The launch is next week")}}),
		inputOf("event", "dipper card append --from FILE", cards.AppendRequest{Target: target, Type: "observation", Text: "Bursts come from retries"}),
		inputOf("status", "dipper card status --from FILE", cards.StatusRequest{Target: target, Status: card.Blocked, Reason: "Waiting for the quota table"}),
		inputOf("tranche", "dipper tranche create --from FILE", cards.TrancheRequest{Title: "Rate limits", Nodes: []cards.Node{{Key: "limit", Patch: c}, {Key: "header", Patch: header}}}, "title", "nodes"),
		inputOf("queue", "dipper queue set --from FILE", cards.QueueRequest{Cards: []string{"limit", "header"}}),
		inputOf("note", "dipper note add --from FILE", memory.AddNoteRequest{Text: "Use a token bucket: bursts are fine", Kind: note.Decision, Card: "limit"}),
		inputOf("document", "dipper library put --from FILE", memory.PutDocumentRequest{Name: "api-design", Text: "# API design\n\nErrors are JSON.\n"}),
		inputOf("start", "dipper start --from FILE", sessions.StartRequest{Card: "limit"}),
		inputOf("checkpoint", "dipper checkpoint --from FILE", progress),
		inputOf("handoff", "dipper handoff --from FILE", sessions.HandoffRequest{CheckpointRequest: progress, Status: session.Partial, Evidence: []card.Reported{report}}),
		inputOf("evidence", "dipper verify --from FILE", freshness.ReportRequest{CardID: "limit", Reported: report}),
		inputOf("record", "dipper record --from FILE", freshness.RecordRequest{Commit: "HEAD", Card: "limit", Why: "A fixed window lets through double bursts"}),
		inputOf("star", "dipper star set --from FILE", stars.SetRequest{Name: "rate-limit", Star: star.Example()},
			"goal", "for_whom", "requirements", "checks", "out_of_scope", "stop_rule", "first_action"),
		inputOf("roster", "dipper jury roster --roster FILE", panel.Roster{
			Jurors: []panel.Member{
				{Name: "first", Family: "openai", Preset: panel.Codex, Model: "default"},
				{Name: "second", Family: "google", Preset: panel.Gemini, Model: "default"},
				{Name: "third", Family: "meta", Command: []string{"ollama", "run", "llama3.3"}},
			},
			Readers: []panel.Member{{Name: "reader", Family: "mistral", Preset: panel.Ollama, Model: "mistral"}},
		}),
		inputOf("star-evidence", "dipper star evidence --from FILE", stars.AddEvidenceRequest{Name: "rate-limit", Text: "The burst script ends in 429", Requirement: new(1)}),
	}
}

// Request names an input.
type Request struct {
	Name string `json:"name" need:""`
}

// Describe returns the JSON Schema and an example of an input. It needs no project.
func Describe(_ context.Context, _ *memory.Memory, req Request) (Input, error) {
	all := Inputs()
	for _, in := range all {
		if name := text.Squash(in.Name); text.Squash(req.Name) == name || text.Squash(req.Name) == name+"s" {
			if err := in.describe(&in); err != nil {
				return Input{}, fmt.Errorf("describe %s: %w", in.Name, err)
			}
			return in, nil
		}
	}
	names := lists.Map(all, func(in Input) string { return in.Name })
	return Input{}, fault.Usage(fault.CodeUnknownInput, "there is no input %q; %s", text.Clip(req.Name, 60), text.Suggest(req.Name, names)).
		WithHint("list them with `dipper schema`")
}
