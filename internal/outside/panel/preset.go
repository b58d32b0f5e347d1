package panel

import (
	"os"
	"runtime"
	"slices"
	"strings"
)

// A Preset is a client that Dipper knows how to keep blind.
type Preset string

// The presets. Each is also the name of its program.
const (
	Claude   Preset = "claude"
	Codex    Preset = "codex"
	Gemini   Preset = "gemini"
	OpenCode Preset = "opencode"
	Ollama   Preset = "ollama"
	LLM      Preset = "llm"
)

// Choices lists the presets.
func (Preset) Choices() []string {
	return []string{string(Claude), string(Codex), string(Gemini), string(OpenCode), string(Ollama), string(LLM)}
}

// defaultModel leaves the choice of a model to the client.
const defaultModel = "default"

// A launch is how to start one member.
type launch struct {
	args, env []string
	// files are settings that the client only takes from its folder.
	files map[string]string
	// scratchVariable, if set, is given a second new folder, which takes the place
	// of one of the user's. furnish, unless it is nil, fills that folder first.
	scratchVariable string
	furnish         func(scratch string) error
	// escape, unless it is nil, keeps the client from acting on marks in the prompt.
	escape func(prompt string) string
}

// launch returns the invocation that turns off as much of a client's memory,
// skills, hooks, MCP servers and tools as the client allows.
func (m Member) launch() launch {
	args := func(modelFlag string, fixed ...string) []string {
		if m.Model != defaultModel {
			fixed = append(fixed, modelFlag, m.Model)
		}
		return slices.Concat([]string{string(m.Preset)}, fixed, m.Args)
	}
	switch m.Preset {
	case Claude:
		// --bare would also leave out a subscription's login. With attachments, an
		// @path in the question would send that file, tools or no tools.
		return launch{
			args: args("--model", "-p", "--safe-mode", "--tools", "", "--strict-mcp-config", "--disable-slash-commands",
				"--no-session-persistence", "--system-prompt", "Answer the question."),
			env: []string{"CLAUDE_CODE_DISABLE_ATTACHMENTS=1"},
		}
	case Codex:
		// No flag takes away apply_patch, hence the read-only sandbox.
		fixed := []string{"exec", "--skip-git-repo-check", "--ephemeral", "--ignore-user-config", "--ignore-rules", "-s", "read-only", "--color", "never",
			"-c", "project_doc_max_bytes=0", "-c", `web_search="disabled"`, "-c", "skills.include_instructions=false"}
		for _, feature := range []string{"hooks", "shell_tool", "view_image", "multi_agent", "goals", "apps", "plugins", "memories"} {
			fixed = append(fixed, "-c", "features."+feature+"=false")
		}
		return launch{
			args: append(args("-m", fixed...), "-"),
			// No setting stops $name from sending the skill of that name. An invisible word joiner does.
			escape: func(prompt string) string { return strings.ReplaceAll(prompt, "$", "$\u2060") },
		}
	case Gemini:
		// It reads a folder's settings only if it trusts the folder.
		l := launch{
			args: args("-m", "-e", "none", "--allowed-mcp-server-names", "none", "--policy", "deny.toml"),
			env:  []string{"GEMINI_CLI_TRUST_WORKSPACE=true"},
			files: map[string]string{
				".gemini/settings.json": `{"hooksConfig":{"enabled":false},"skills":{"enabled":false},"tools":{"core":[]},` +
					`"context":{"fileName":"NO_SUCH_FILE.md","includeDirectoryTree":false}}`,
				"deny.toml": "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n",
			},
			// No setting stops it from replacing @name with a file or an agent.
			escape: func(prompt string) string { return strings.ReplaceAll(prompt, "@", `\@`) },
		}
		if runtime.GOOS != "windows" { // There, links need a privilege.
			l.scratchVariable = "GEMINI_CLI_HOME"
			l.furnish = linkGeminiLogin
		}
		return l
	case OpenCode:
		// Without a title it asks the model a second time, for one.
		l := launch{
			args: args("-m", "run", "--pure", "--title", "juror"),
			env: []string{"OPENCODE_DISABLE_CLAUDE_CODE=1", "OPENCODE_DISABLE_EXTERNAL_SKILLS=1", "OPENCODE_DISABLE_PROJECT_CONFIG=1",
				`OPENCODE_PERMISSION={"*":"deny"}`, "OPENCODE_DB=:memory:"},
		}
		// It takes the global AGENTS.md from this folder, and still reads the usual
		// one's settings. A user who has set the variable keeps their providers there.
		if os.Getenv("OPENCODE_CONFIG_DIR") == "" {
			l.scratchVariable = "OPENCODE_CONFIG_DIR"
		}
		return l
	case Ollama:
		return launch{args: slices.Concat([]string{string(Ollama), "run", "--nowordwrap", "--hidethinking"}, m.Args, []string{m.Model})}
	case LLM:
		return launch{args: args("-m", "--no-log", "--no-stream")}
	}
	return launch{args: m.Command}
}

// Propose returns a roster of four jurors from the first two families among the
// installed clients, with a reader from each family. It leaves out the clients
// that serve any model, since their family cannot be told.
func Propose(installed []Preset) Roster {
	r := Roster{Jurors: []Member{}, Readers: []Member{}}
	for _, c := range []struct {
		preset        Preset
		family        string
		first, second string
	}{{Claude, "anthropic", "opus", "sonnet"}, {Codex, "openai", defaultModel, defaultModel}, {Gemini, "google", "pro", "flash"}} {
		if !slices.Contains(installed, c.preset) {
			continue
		}
		member := func(seat, model string) Member {
			return Member{Name: string(c.preset) + "-" + seat, Family: c.family, Preset: c.preset, Model: model}
		}
		if reader := member("reader", c.second); len(r.Jurors) < 4 {
			r.Jurors = append(r.Jurors, member("1", c.first), member("2", c.second))
			r.Readers = append(r.Readers, reader)
		} else {
			// A family that is not on the panel makes the better reader.
			r.Readers = slices.Insert(r.Readers, 0, reader)
		}
	}
	return r
}
