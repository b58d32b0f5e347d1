//go:build e2e

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dipper/dipper/internal/outside/agenttest"
	"github.com/dipper/dipper/internal/outside/harness"
)

// setUpMachine returns a machine on which `dipper setup --yes` is all that was
// done, but for the one step that it leaves to the user of Codex.
func setUpMachine(t *testing.T) *agenttest.Machine {
	t.Helper()
	m := agenttest.New(t)
	m.Append("limit.conf", "burst = 10\n")
	m.Append("check.sh", "grep -q 'burst = 100' limit.conf || { echo \"FAIL: the bucket $((6 * 7)) leaks tokens\"; exit 3; }\n")
	m.Shell("git add --all && git commit --quiet --message Limit")
	mustHold(t, "setup", m.Shell("dipper setup --yes"), "/hooks")
	approveInCodex(t, m)
	if left := m.Shell("git status --porcelain --ignored"); left != "" {
		t.Errorf("setup left files in the checkout:\n%s", left)
	}
	return m
}

func withEachOfFive(t *testing.T, test func(*testing.T, harness.Name, *agenttest.Machine)) {
	t.Helper()
	for _, client := range harness.All() {
		t.Run(string(client), func(t *testing.T) { test(t, client, setUpMachine(t)) })
	}
}

func mustLack(t *testing.T, what, got, unwanted string) {
	t.Helper()
	if strings.Contains(got, unwanted) {
		t.Errorf("%s has %q", what, unwanted)
	}
}

// Each client is cut off in work that never touched Dipper, and the next one in the list takes over.
func TestRealAgentsTakeOverWorkThatWasNeverWrittenDown(t *testing.T) {
	const (
		request   = "Raise the burst limit, and keep the old key names."
		lastWords = "Fifty is too low, so I will try a hundred next."
	)
	all := harness.All()
	for i, client := range all {
		successor := all[(i+1)%len(all)]
		for ending, cut := range map[string]agenttest.Step{"limit": {Limit: true}, "kill": {Kill: true}} {
			t.Run(string(client)+"/"+ending, func(t *testing.T) {
				m := setUpMachine(t)
				file := filepath.Join(m.Project, "limit.conf")
				m.CutOff(client, request,
					agenttest.Step{Read: file},
					agenttest.Step{Edit: agenttest.Edit{Path: file, Old: "burst = 10", New: "burst = 50"}},
					agenttest.Step{Shell: "sh check.sh"},
					// Clients write their transcripts a little late, and a kill loses what is unwritten.
					agenttest.Step{Text: lastWords, Shell: "sleep 1"},
					cut)

				m.Model.Script(agenttest.Step{Text: "I see where it stands."})
				sent := m.Ask(successor, "Go on.")[0].Text()
				mustHold(t, "the first request of "+string(successor), sent, request, "sh check.sh", "the bucket 42 leaks", lastWords, "limit.conf")
				told := " was cut off in mid-turn"
				if cut.Limit && client != harness.Gemini { // Gemini CLI records no quota error.
					told = " was cut off by a usage limit"
				}
				mustHold(t, "the first request of "+string(successor), sent, "of "+client.Title()+told, "Files edited: limit.conf", "`sh check.sh` (exit 3)")
			})
		}
	}
}

func TestRealAgentsLoseTheirClaimWhenKilled(t *testing.T) {
	withEachOfFive(t, func(t *testing.T, client harness.Name, m *agenttest.Machine) {
		t.Helper()
		m.Shell(`dipper card create "Limit requests per key" --name bucket`)
		requests := m.CutOff(client, "Take the card.",
			agenttest.Step{Shell: "dipper start bucket >/dev/null; dipper start bucket --actor other; echo refused with $?"},
			agenttest.Step{Shell: "sleep 1"},
			agenttest.Step{Kill: true})
		mustHold(t, "the answer to another, while it ran", requests[1].Text(), "refused with 3")
		mustHold(t, "the next start", m.Shell("dipper start bucket"), "The conversation of "+client.Actor()+" had ended", "was cut off in mid-turn")
		mustHold(t, "the card", m.Shell("dipper card show bucket"), " tokens (", "in 1 conversation")
	})
}

func TestRealAgentsGetTheirRequestsBackAfterCompaction(t *testing.T) {
	const request = "Raise the burst limit, and keep the old key names."
	withEachOfFive(t, func(t *testing.T, client harness.Name, m *agenttest.Machine) {
		t.Helper()
		work := []agenttest.Step{{Shell: "touch built"}, {Shell: "seq 300"}}
		prompt := request
		var flags []string
		if client == harness.Gemini { // It compacts only whole turns.
			m.Model.Script(append(work, agenttest.Step{Text: "It is built."})...)
			m.Ask(client, request)
			work = nil
			prompt = "Now write it down."
			flags = []string{"--resume", "latest"}
		}
		// The pauses allow for a late transcript, and for a compaction that runs beside the work.
		m.Model.Script(append(work,
			agenttest.Step{Shell: "sleep 1", Full: true}, agenttest.Step{Shell: "sleep 2"}, agenttest.Step{Shell: "sleep 1.5"},
			agenttest.Step{Read: filepath.Join(m.Project, "limit.conf")}, agenttest.Step{Text: "Done."})...)
		requests := m.Ask(client, prompt, flags...)
		mustHold(t, "the last request", requests[len(requests)-1].Text(), "We were working.", "which was compacted", "The owner asked: "+request, "`touch built`")
		kept := m.Shell(`dipper read "conversation:$(dipper conversation list | cut -d' ' -f1)"`)
		if strings.Count(kept, prompt) != 1 || strings.Count(kept, "The context was compacted") != 1 || strings.Contains(kept, "We were working") {
			t.Errorf("of the conversation, Dipper kept:\n%s", kept)
		}
	})
}

func TestRealAgentsAreRemindedAtThePointOfNeed(t *testing.T) {
	const (
		onPrompt  = "Weighted quotas for premium tenants starved the free tier"
		onFile    = "The proxy parses this file too, so keep one key a line"
		onFailure = "When the bucket leaks tokens in check.sh, the refill clock is wrong"
	)
	withEachOfFive(t, func(t *testing.T, client harness.Name, m *agenttest.Machine) {
		t.Helper()
		// These are observations, which the opening brief leaves out.
		m.Shell(`dipper note add "` + onPrompt + `"; dipper note add "` + onFile + `" --path limit.conf; dipper note add "` + onFailure + `"`)
		m.Model.Script(
			agenttest.Step{Read: filepath.Join(m.Project, "limit.conf")},
			agenttest.Step{Shell: "sh check.sh"},
			agenttest.Step{Shell: "cat limit.conf; dipper note add 'Written from the shell' --kind decision"},
			agenttest.Step{Text: "Done."},
		)
		requests := m.Ask(client, "Try weighted quotas for premium tenants.")
		mustAsk(t, requests, 4)
		mustHold(t, "the first request", requests[0].Text(), "Working with Dipper", "dipper-work-the-problem", onPrompt)
		mustLack(t, "the first request", requests[0].Text(), onFile)
		mustHold(t, "the request after the read", requests[1].Text(), onFile)
		mustLack(t, "the request after the read", requests[1].Text(), onFailure)
		mustHold(t, "the request after the failure", requests[2].Text(), onFailure)
		if times := strings.Count(requests[3].Text(), onFile); times != 1 {
			t.Errorf("the note on the file was given %d times", times)
		}
		// In Codex, this also shows that the sandbox lets the agent write.
		mustHold(t, "the agent's note", m.Shell("dipper note list --kind decision --json"), "Written from the shell", `"`+client.Actor()+`"`)
	})
}

func TestRealAgentsBriefTheirSubagents(t *testing.T) {
	const task = `"description":"Look","prompt":"Look around."`
	for client, spawn := range map[harness.Name]agenttest.Step{
		harness.Claude:   {Tool: "Agent", Arguments: `{` + task + `,"subagent_type":"general-purpose"}`},
		harness.Copilot:  {Tool: "task", Arguments: `{` + task + `,"agent_type":"explore","name":"look"}`},
		harness.OpenCode: {Tool: "task", Arguments: `{` + task + `,"subagent_type":"general"}`},
		harness.Codex:    {Tool: "multi_agent_v1.spawn_agent", Arguments: `{"message":"Look around."}`},
	} {
		t.Run(string(client), func(t *testing.T) {
			m := setUpMachine(t)
			m.Shell(`dipper card create "Limit requests per key"`)
			// The pause lets a subagent that runs beside its parent ask before the parent ends.
			m.Model.Script(spawn, agenttest.Step{Shell: "sleep 3"}, agenttest.Step{Shell: "sleep 3"}, agenttest.Step{Text: "Done."})
			for _, request := range m.Ask(client, "Delegate.") {
				if sent := request.Text(); strings.Contains(sent, "leave start, checkpoint and handoff") {
					mustHold(t, "the subagent's request", sent, "Look around.", "Limit requests per key")
					return
				}
			}
			t.Error("no request had a subagent's brief")
		})
	}
}

func TestRealAgentsInCopilotGetOneBriefFromAProjectsClaudeHooks(t *testing.T) {
	m := hookedMachine(t, harness.Claude)
	m.Shell("dipper hook install claude --project")
	m.Env = append(m.Env, "COPILOT_ALLOW_ALL=true") // This trusts the folder, and so its hooks.
	for _, before := range []string{"true", "dipper setup --yes --harness copilot"} {
		m.Shell(before)
		m.Model.Script(agenttest.Step{Text: "Hello."})
		if times := strings.Count(m.Ask(harness.Copilot, "Hello.")[0].Text(), "Working with Dipper"); times != 1 {
			t.Errorf("after %q, the brief came %d times", before, times)
		}
	}
}

func TestRealAgentsInCodexReachAnotherRootThroughMCP(t *testing.T) {
	m := agenttest.New(t)
	m.Env = append(m.Env, "DIPPER_ROOT="+filepath.Join(m.Home, "elsewhere"))
	m.Shell(`codex mcp add dipper -- dipper mcp && dipper init && dipper card create "Limit requests per key"`)
	config := filepath.Join(m.Home, ".codex", "config.toml")
	before, _ := os.ReadFile(config)
	orient := func() string {
		m.Model.Script(agenttest.Step{Tool: "mcp__dipper.orient"}, agenttest.Step{Text: "Done."})
		return m.Ask(harness.Codex, "Where are we?")[1].Text()
	}
	mustHold(t, "the refusal", orient(), "is not under", "env_vars")
	mustHold(t, "doctor", m.Run("", "dipper", "doctor").Stdout, "codex-mcp")

	m.Shell("dipper setup --yes --harness codex")
	mustHold(t, "the tool's result", orient(), "Limit requests per key")
	m.Shell("dipper setup --undo")
	if after, _ := os.ReadFile(config); !strings.HasPrefix(string(after), string(before)) || strings.Contains(string(after), "writable_roots") {
		t.Errorf("undoing left\n%s", after)
	}
}

func TestRealAgentsMayWriteFromASandboxOnlyAfterSetUp(t *testing.T) {
	for client, settings := range map[harness.Name]struct{ file, sandboxOn string }{
		harness.Claude:  {"~/.claude/settings.json", `{"sandbox":{"enabled":true}}`},
		harness.Copilot: {"~/.copilot/settings.json", `{"sandbox":{"enabled":true}}`},
	} {
		t.Run(string(client), func(t *testing.T) {
			m := agenttest.New(t)
			m.Append(settings.file, settings.sandboxOn)
			m.Shell("dipper init")
			write := func() string {
				m.Model.Script(agenttest.Step{Shell: "dipper note add 'From the sandbox'"}, agenttest.Step{Text: "Done."})
				return m.Ask(client, "Write a note.")[1].Text()
			}
			refusal := write()
			mustLack(t, "memory, before set-up", m.Shell("dipper note list"), "From the sandbox")
			mustHold(t, "the refusal", refusal, "error: ", "hint: ")

			m.Shell("dipper setup --yes --harness " + string(client))
			if sent := write(); !strings.Contains(m.Shell("dipper note list"), "From the sandbox") {
				t.Errorf("the note was not written; the request ends:\n%s", sent[max(0, len(sent)-3000):])
			}
		})
	}
}

// docs/agents.md names this limit. If it ends, the page and set-up should stop saying so.
func TestRealAgentsInGeminisToolSandboxAskForTheRoot(t *testing.T) {
	m := agenttest.New(t)
	m.Append(".gemini/settings.json", `{"security":{"toolSandboxing":true}}`)
	// The sandbox hides the temporary folder, to which the link leads.
	m.Shell("cp -L ~/bin/dipper ~/copy && mv ~/copy ~/bin/dipper")
	mustHold(t, "setup", m.Shell("dipper setup --yes --harness gemini"), "asks to let dipper write to "+m.Root)
	m.Model.Script(agenttest.Step{Shell: "dipper note add 'From the sandbox'"}, agenttest.Step{Text: "Done."})
	mustHold(t, "the tool's result", m.Ask(harness.Gemini, "Write a note.")[1].Text(), "sandbox_expansion", m.Root+`"`)
}
