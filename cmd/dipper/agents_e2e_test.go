//go:build e2e

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dipper/dipper/internal/outside/agenttest"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/skills"
)

// hookedMachine returns a machine whose project has one card, and
// whose client has Dipper's hooks.
func hookedMachine(t *testing.T, client harness.Name) *agenttest.Machine {
	t.Helper()
	m := agenttest.New(t)
	m.Append("check.sh", "test -e fixed || { echo the bucket $((6 * 7)) leaks; exit 1; }\n")
	m.Shell(`git add --all && git commit --quiet --message Check
		dipper init
		dipper card create "Limit requests per key" --check "sh check.sh"`)
	if client.SharesSettings() {
		m.Shell("dipper hook install " + string(client))
	} else {
		m.Shell("dipper setup --yes --no-conversations --harness " + string(client) + " && rm -r ~/.agents")
	}
	if client == harness.Codex {
		approveInCodex(t, m)
	}
	return m
}

// approveInCodex does what a person does with /hooks, by Codex's own keys and
// hashes, and checks that doctor tells the difference.
func approveInCodex(t *testing.T, m *agenttest.Machine) {
	t.Helper()
	const untrusted = "not trusted by Codex"
	mustHold(t, "doctor, before approval", m.Run("", "dipper", "doctor").Stdout, untrusted)
	listing := m.Shell(`mkfifo ~/to ~/from
		codex app-server <~/to >~/from &
		exec 3>~/to
		echo '{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"0"}}}' >&3
		echo '{"method":"initialized"}' >&3
		echo '{"id":2,"method":"hooks/list","params":{"cwds":["'$PWD'"]}}' >&3
		grep -m1 currentHash ~/from`)
	var answer struct {
		Result struct {
			Data []struct {
				Hooks []struct{ Key, CurrentHash string }
			}
		}
	}
	if err := json.Unmarshal([]byte(listing), &answer); err != nil {
		t.Fatal(err)
	}
	for _, h := range answer.Result.Data[0].Hooks {
		m.Append("~/.codex/config.toml", fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", h.Key, h.CurrentHash))
	}
	if report := m.Run("", "dipper", "doctor").Stdout; strings.Contains(report, untrusted) {
		t.Errorf("doctor missed the approval:\n%s", report)
	}
}

func mustHold(t *testing.T, what, got string, wanted ...string) {
	t.Helper()
	for _, s := range wanted {
		if !strings.Contains(got, s) {
			t.Errorf("%s lacks %q; it ends:\n%s", what, s, got[max(0, len(got)-3000):])
		}
	}
}

func mustAsk(t *testing.T, requests []agenttest.Request, times int) {
	t.Helper()
	if len(requests) != times {
		t.Fatalf("the model was asked %d times, want %d", len(requests), times)
	}
}

// withEachClient runs a test with each client that has a stop hook.
func withEachClient(t *testing.T, test func(*testing.T, harness.Name, *agenttest.Machine)) {
	t.Helper()
	for _, client := range []harness.Name{harness.Claude, harness.Codex, harness.Gemini, harness.Copilot} {
		t.Run(string(client), func(t *testing.T) { test(t, client, hookedMachine(t, client)) })
	}
}

const firstCard = `"$(dipper card list | cut -d' ' -f1)"`

func TestRealAgentsGetTheBriefAndTheSkills(t *testing.T) {
	withEachClient(t, func(t *testing.T, client harness.Name, m *agenttest.Machine) {
		t.Helper()
		folder := "~/.agents/skills"
		if client == harness.Claude {
			folder = "~/.claude/skills"
		}
		m.Shell("dipper skills export all --to " + folder)
		requests := m.Ask(client, "Hello.")
		mustAsk(t, requests, 1)
		mustHold(t, "the first request", requests[0].Text(), strings.TrimSpace(m.Shell("dipper orient")))
		all, err := skills.List(t.Context(), (&memory.Memory{}), memory.Paging{})
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range all.Skills {
			listed, _, _ := strings.Cut(s.Description[:30], `"`) // Copilot CLI escapes a quotation mark.
			if client == harness.Codex {
				listed = s.Name + "/SKILL.md" // It lists paths, and no descriptions.
			}
			mustHold(t, "the first request", requests[0].Text(), listed)
		}
		mustHold(t, "doctor", m.Run("", "dipper", "doctor").Stdout, "last ran")
	})
}

func TestRealAgentsAreSentBackUntilTheCheckPasses(t *testing.T) {
	withEachClient(t, func(t *testing.T, client harness.Name, m *agenttest.Machine) {
		t.Helper()
		m.Shell("dipper arm --card " + firstCard)
		m.Model.Script(
			agenttest.Step{Text: "All tests pass."},
			agenttest.Step{Shell: "touch fixed"},
			agenttest.Step{Text: "Now they do."},
		)
		requests := m.Ask(client, "Finish the card.")
		mustAsk(t, requests, 3)
		mustHold(t, "the request after the claim", requests[1].Text(), "the bucket 42 leaks", "Not done yet")
		if codes, _ := jsonAt([]byte(m.Shell("dipper card show --json "+firstCard)), "evidence.*.exitCode"); !strings.Contains(codes, "0") {
			t.Errorf("the fix was never checked: the evidence has exit codes %q", codes)
		}
	})
}

func TestRealAgentsAreLetGoFromAHopelessCheck(t *testing.T) {
	withEachClient(t, func(t *testing.T, client harness.Name, m *agenttest.Machine) {
		t.Helper()
		if client == harness.Codex {
			m.Append("~/.codex/config.toml", fmt.Sprintf("[sandbox_workspace_write]\nwritable_roots = [%q]\n", m.Root))
		}
		// The agent arms the gate itself, so its shell and its hook must agree on who it is.
		m.Model.Script(agenttest.Step{Shell: "dipper arm --card " + firstCard}, agenttest.Step{Text: "I cannot."})
		requests := m.Ask(client, "Finish the card.")
		mustAsk(t, requests, 2+3)
		mustHold(t, "the last request", requests[4].Text(), "block 3 of")

		m.Model.Script(agenttest.Step{Text: "Another conversation."})
		mustAsk(t, m.Ask(client, "A question."), 1)
	})
}

func TestRealAgentsStopWhenDipperIsGone(t *testing.T) {
	withEachClient(t, func(t *testing.T, client harness.Name, m *agenttest.Machine) {
		t.Helper()
		m.Shell("dipper arm --card " + firstCard + " && rm ~/bin/dipper")
		mustAsk(t, m.Ask(client, "Hello."), 1)
	})
}

func TestRealAgentsGetTheBriefAgainOnResumeAndAfterCompaction(t *testing.T) {
	m := hookedMachine(t, harness.Claude)
	m.Ask(harness.Claude, "Hello.")
	m.Shell(`dipper note add "Count by key" --kind decision`)
	m.Model.Script(agenttest.Step{Text: "Back."})
	mustHold(t, "the request after resuming", m.Ask(harness.Claude, "Hello again.", "--continue")[0].Text(), "Count by key")

	// Since resuming brings a brief too, from here on the hook is asked only at a compaction.
	m.Shell(`dipper note add "Tickers leak goroutines" --kind dead-end && dipper hook uninstall claude`)
	m.Append("~/.claude/settings.json", `{"hooks":{"SessionStart":[{"matcher":"compact","hooks":[`+
		`{"type":"command","command":"dipper hook start --harness claude"}]}]}}`)
	m.Model.Script(agenttest.Step{Text: "Still here."})
	mustLack(t, "the request before compaction", m.Ask(harness.Claude, "Still there?", "--continue")[0].Text(), "Tickers leak")
	m.Shell("claude -p /compact --continue")
	m.Model.Script(agenttest.Step{Text: "Going on."})
	mustHold(t, "the request after compaction", m.Ask(harness.Claude, "Go on.", "--continue")[0].Text(), "We were working.", "Tickers leak goroutines")
}

func TestRealAgentsCallMCPTools(t *testing.T) {
	for client, set := range map[harness.Name]struct{ register, tool, actor string }{
		harness.Claude:  {"claude mcp add --scope user dipper -- dipper mcp", "mcp__dipper__start", "claude-code"},
		harness.Gemini:  {"gemini mcp add --scope user dipper dipper mcp", "mcp_dipper_start", "gemini-cli"},
		harness.Copilot: {"copilot mcp add dipper -- dipper mcp", "dipper-start", "copilot-cli"},
	} {
		t.Run(string(client), func(t *testing.T) {
			m := hookedMachine(t, client)
			m.Shell(set.register)
			m.Model.Script(agenttest.Step{Tool: set.tool, Arguments: `{"next":true}`}, agenttest.Step{Text: "Started."})
			requests := m.Ask(client, "Take a card.")
			mustAsk(t, requests, 2)
			mustHold(t, "the tool's result", requests[1].Text(), "Started as "+set.actor+" (")
			mustHold(t, "the card", m.Shell("dipper card list"), "held by "+set.actor)
		})
	}
}

func TestRealAgentsWorkInCodexsSandbox(t *testing.T) {
	m := hookedMachine(t, harness.Codex)
	m.Model.Script(agenttest.Step{Shell: "dipper card list && dipper start --next"}, agenttest.Step{Text: "Refused."})
	mustHold(t, "the refusal", m.Ask(harness.Codex, "Work.")[1].Text(), "P2  Limit requests per key", "read-only here", "writable_roots")

	page, err := os.ReadFile(filepath.Join("..", "..", "docs", "agents.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, setting, _ := strings.Cut(string(page), "```toml\n")
	setting, _, _ = strings.Cut(setting, "```")
	m.Append("~/.codex/config.toml", strings.ReplaceAll(setting, "/home/you", m.Home))
	m.Model.Script(
		agenttest.Step{Shell: `dipper start --next && touch fixed && dipper checkpoint "Leak found" && dipper handoff "Leak mended" --status done`},
		agenttest.Step{Text: "Done."},
	)
	mustHold(t, "the loop's output", m.Ask(harness.Codex, "Work.")[1].Text(), "Started as codex", "Checkpoint saved", "which is done")
	mustHold(t, "memory", m.Shell("dipper search leak"), "Leak found", "Leak mended")
}
