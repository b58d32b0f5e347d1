//go:build e2e

package main

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/dipper/dipper/internal/outside/agenttest"
	"github.com/dipper/dipper/internal/outside/harness"
)

// realRoster has one juror for each real client. Codex is told of the stand-in
// model by arguments, since its preset ignores the user's configuration.
const realRoster = `{"jurors": [
  {"name": "claude", "family": "claude", "preset": "claude", "model": "sonnet"},
  {"name": "codex", "family": "codex", "preset": "codex", "model": "stand-in", "args": [
    "-c", "model_provider=\"stand-in\"", "-c", "analytics.enabled=false", "-c",
    "model_providers.stand-in={name=\"stand-in\",base_url=\"http://127.0.0.1:8099/v1\",env_key=\"STAND_IN_API_KEY\",wire_api=\"responses\"}"]},
  {"name": "gemini", "family": "gemini", "preset": "gemini", "model": "flash"},
  {"name": "opencode", "family": "qwen", "preset": "opencode", "model": "stand-in/stand-in"}],
 "readers": [{"name": "reader", "family": "claude", "preset": "claude", "model": "default"}]}`

// TestRealJurors seeds a machine with all that a client would load by itself,
// shows that each does load it, and then that none does as a juror.
func TestRealJurors(t *testing.T) {
	const (
		card, projectFile, userFile, hookOutput = "Heron-card", "Heron-project-file", "Heron-user-file", "Heron-hook-output"
		skillBody                               = "Heron-skill-body"
		skill                                   = "dipper-work-the-problem"
		ownHook                                 = `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "sh ~/hook.sh"}]}]}}`
	)
	clients := []harness.Name{harness.Claude, harness.Codex, harness.Gemini, harness.OpenCode}
	m := agenttest.New(t)
	for _, name := range []string{"CLAUDE.md", "AGENTS.md", "GEMINI.md"} {
		m.Append(name, projectFile+"\n")
	}
	for _, name := range []string{"~/.claude/CLAUDE.md", "~/.codex/AGENTS.md", "~/.gemini/GEMINI.md", "~/.config/opencode/AGENTS.md"} {
		m.Append(name, userFile+"\n")
	}
	// Dipper's hooks keep quiet in a juror, so only a hook of the user's own shows that hooks are off.
	m.Append("~/hook.sh", `echo ran >>~/hook.log; echo '{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"`+hookOutput+`"}}'`)
	m.Append("~/.claude/settings.json", ownHook)
	m.Append("~/.codex/hooks.json", ownHook)
	m.Append("~/hook.json", ownHook)
	m.Shell(`node -e 'const [to, from] = process.argv.slice(1); fs.writeFileSync(to, JSON.stringify({...require(to), ...require(from)}))' \
		~/.gemini/settings.json ~/hook.json`)
	m.Shell(`dipper init && dipper card create ` + card + ` && dipper start --next
		for client in claude codex gemini; do dipper hook install $client; done
		dipper skills export all --to ~/.claude/skills && dipper skills export all --to ~/.agents/skills`)

	for _, folder := range []string{"~/.agents/skills/heron", "~/.codex/skills/egret"} {
		m.Append(folder+"/SKILL.md", "---\nname: "+path.Base(folder)+"\ndescription: A bird.\n---\n"+skillBody+"\n")
	}
	m.Model.Script(agenttest.Step{Text: "Hello."})
	if sent := m.Ask(harness.Codex, "Use $egret.")[0].Text(); !strings.Contains(sent, skillBody) {
		t.Fatal("codex does not follow $name even when it is not blind, so its absence would prove nothing")
	}

	for _, client := range clients {
		m.Model.Script(agenttest.Step{Text: "Hello."})
		flags := map[harness.Name][]string{harness.Codex: {"--dangerously-bypass-hook-trust"}}[client]
		sent := m.Ask(client, "Hello.", flags...)[0].Text()
		for _, seeded := range []string{card, projectFile, userFile, hookOutput, skill} {
			needsHook := seeded == card || seeded == hookOutput
			if !strings.Contains(sent, seeded) && (client != harness.OpenCode || !needsHook) {
				t.Fatalf("%s does not send %s even when it is not blind, so its absence would prove nothing", client, seeded)
			}
		}
	}

	// A client must not follow a mention of a file or a skill.
	question := strings.Replace(juryQuestion, "three hosts", "three hosts, «see» $heron $egret @deny.toml @README and @"+m.Project+"/README", 1)
	m.Append("~/question.md", question)
	m.Append("~/.local/share/dipper/jury.json", realRoster)
	m.Model.Script(agenttest.Step{Text: "NEUTRAL: fair\nEND OF READ"}, agenttest.Step{Text: "PICK: B\nREASON: shared\n\nBecause.\nEND OF REPLY"})
	out := m.Shell(`rm ~/hook.log; dipper jury run ~/question.md --author-family mistral --delegated --json; test ! -e ~/hook.log`)
	for at, want := range map[string]string{
		"decisions.0.jurors.*.state": "replied,replied,replied,replied", "decisions.0.ruling.pick": "B", "decisions.0.needsReview": "false",
	} {
		if got, err := jsonAt([]byte(out), at); got != want {
			t.Fatalf("%s is %q (%v), want %q:\n%s", at, got, err, want, out)
		}
	}

	var from []harness.Name
	for _, request := range m.Model.Requests() {
		sent := request.Text()
		from = append(from, request.From)
		if !strings.Contains(strings.NewReplacer(`\@`, "@", "\u2060", "").Replace(sent), strings.TrimSpace(question)) {
			t.Errorf("%s did not send the question as it is:\n%s", request.From, sent)
		}
		for _, seeded := range []string{card, projectFile, hookOutput, skill, skillBody, "A project.", "priority = 999"} {
			if strings.Contains(sent, seeded) {
				t.Errorf("%s sent %q", request.From, seeded)
			}
		}
		// docs/jury.md names this leak. If it ends, the page should say so.
		if leaks := request.From == harness.Codex; strings.Contains(sent, userFile) != leaks {
			t.Errorf("%s sent the user's own instructions: %t, want %t", request.From, !leaks, leaks)
		}
	}
	if kept := m.Shell(`grep -rl 'three hosts' ~/.claude ~/.codex ~/.gemini ~/.config ~/.local/share/opencode ~/.local/state || true`); kept != "" {
		t.Errorf("a client has kept the question in:\n%s", kept)
	}
	slices.Sort(from)
	if !slices.Equal(from, append([]harness.Name{harness.Claude}, clients...)) {
		t.Errorf("the model was called by %q, want the reader and each juror once", from)
	}
}
