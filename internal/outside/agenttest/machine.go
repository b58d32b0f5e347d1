//go:build e2e

// Package agenttest runs real agent clients offline, against a stand-in model.
// .ci/clients installs them.
package agenttest

import (
	"bytes"
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dipper/dipper/internal/base/proc"
	"github.com/dipper/dipper/internal/outside/harness"
)

// A Machine is a user who has dipper and the clients, each set up with a
// made-up key to call Model. Nothing of the real user's environment reaches it.
type Machine struct {
	t *testing.T
	// Home is the home folder, and Root is Dipper's root in it.
	Home, Root string
	// Project is a git repository with one commit, in which commands run.
	Project string
	// Env is the whole environment of those commands.
	Env    []string
	Model  *Model
	socket string
}

const address = "127.0.0.1:8099"

const codexConfig = `model = "stand-in"
model_provider = "stand-in"
[model_providers.stand-in]
name = "stand-in"
base_url = "http://` + address + `/v1"
env_key = "STAND_IN_API_KEY"
wire_api = "responses"
[analytics]
enabled = false
`

const geminiSettings = `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false}
}
`

const openCodeConfig = `{
  "autoupdate": false,
  "model": "stand-in/stand-in",
  "provider": {"stand-in": {
    "npm": "@ai-sdk/openai-compatible",
    "options": {"baseURL": "http://` + address + `/opencode", "apiKey": "made-up"},
    "models": {"stand-in": {"limit": {"context": 200000, "output": 8000}}}
  }}
}
`

// New sets up a machine for one test. It takes dipper from PATH.
func New(t *testing.T) *Machine {
	t.Helper()
	clients := os.Getenv("DIPPER_E2E_CLIENTS")
	if clients == "" {
		t.Fatal("the pinned clients are not installed: run this through .ci/e2e")
	}
	// Codex's sandbox leaves the temporary folder writable, so a home there would prove nothing.
	home, err := os.MkdirTemp(os.Getenv("DIPPER_CI_TOOLS"), "home-") //nolint:usetesting // See above.
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	m := &Machine{t: t, Home: home, Root: filepath.Join(home, ".local", "share", "dipper"), Project: t.TempDir(), Model: &Model{}}

	bin := filepath.Join(home, "bin")
	check(t, os.Mkdir(bin, 0o700))
	for _, program := range []string{"dipper", "node"} {
		path, err := exec.LookPath(program)
		check(t, errors.Join(err, os.Symlink(path, filepath.Join(bin, program))))
	}
	m.Env = []string{
		"HOME=" + home, "PATH=" + bin + ":" + clients + ":/usr/bin:/bin:/usr/sbin", "SHELL=/bin/bash", "GIT_CONFIG_NOSYSTEM=1",
		"ANTHROPIC_BASE_URL=http://" + address, "ANTHROPIC_API_KEY=sk-ant-made-up", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"STAND_IN_API_KEY=made-up",
		"GOOGLE_GEMINI_BASE_URL=http://" + address, "GEMINI_API_KEY=made-up", "GEMINI_CLI_TRUST_WORKSPACE=true",
		"COPILOT_OFFLINE=true", "COPILOT_MODEL=stand-in", "COPILOT_PROVIDER_BASE_URL=http://" + address + "/copilot",
		"OPENCODE_DISABLE_MODELS_FETCH=1", "npm_config_fetch_retries=0",
	}
	m.Append("~/.codex/config.toml", codexConfig)
	m.Append("~/.gemini/settings.json", geminiSettings)
	m.Append("~/.config/opencode/opencode.json", openCodeConfig)
	m.Append("~/.gitconfig", "[user]\nname = Owner\nemail = owner@example.invalid\n[init]\ndefaultBranch = main\n")

	// A socket file is the one way out of a network namespace.
	m.socket = filepath.Join(home, "model.sock")
	listener, err := net.Listen("unix", m.socket)
	check(t, err)
	server := &http.Server{Handler: m.Model, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })

	m.Append("README", "A project.\n")
	m.Shell("git init --quiet && git add --all && git commit --quiet --message Begin")
	return m
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Append adds to a file in the project, or after ~/ in the home, making it if need be.
func (m *Machine) Append(name, content string) {
	m.t.Helper()
	path := filepath.Join(m.Project, name)
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		path = filepath.Join(m.Home, rest)
	}
	had, _ := os.ReadFile(path)
	check(m.t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, append(had, content...), 0o600)))
}

// A Result is what a command printed, and how it exited.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
}

// enter brings up loopback in a new namespace, relays one port of it to the
// model's socket, and runs the command.
const enter = `ip link set lo up || exit
socat TCP-LISTEN:8099,bind=127.0.0.1,fork UNIX-CONNECT:"$1" </dev/null >/dev/null 2>&1 &
until ss -Hltn | grep -q :8099; do sleep 0.01; done
shift
exec "$@"`

// Run runs a program in the project, in a network namespace of its own where
// nothing answers but the model. All that it starts ends with it.
func (m *Machine) Run(stdin string, args ...string) Result {
	m.t.Helper()
	ctx, cancel := context.WithTimeout(m.t.Context(), 5*time.Minute)
	defer cancel()
	unshare := []string{"--net"}
	if os.Geteuid() != 0 {
		unshare = append(unshare, "--map-root-user")
	}
	cmd := exec.CommandContext(ctx, "unshare", append(append(unshare, "sh", "-c", enter, "sh", m.socket), args...)...)
	var stdout, stderr bytes.Buffer
	cmd.Dir = m.Project
	cmd.Env = m.Env
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second
	proc.Group(cmd)
	m.Model.onKill(func() { _ = cmd.Cancel() })
	check(m.t, cmd.Start())
	_ = cmd.Wait() // The process's state tells all that matters.
	_ = cmd.Cancel()
	if ctx.Err() != nil {
		m.t.Fatalf("%q never ended:\n%s\n%s", args, &stdout, &stderr)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (m *Machine) must(stdin string, args ...string) string {
	m.t.Helper()
	r := m.Run(stdin, args...)
	if r.ExitCode != 0 {
		m.t.Fatalf("%q: exit %d\n%s\n%s", args, r.ExitCode, r.Stdout, r.Stderr)
	}
	return r.Stdout
}

// Shell runs a script that must succeed, and returns its standard output.
func (m *Machine) Shell(script string) string {
	m.t.Helper()
	return m.must("", "sh", "-ec", script)
}

// command returns the line that runs a client without a person, with leave to use its tools.
func command(client harness.Name) []string {
	return map[harness.Name][]string{
		harness.Claude:   {"claude", "-p", "--allowedTools", "Bash,Read,Edit,Agent,mcp__dipper"},
		harness.Codex:    {"codex", "exec", "--sandbox", "workspace-write"},
		harness.Gemini:   {"gemini", "--model", "gemini-2.5-flash", "--yolo"},
		harness.Copilot:  {"copilot", "--allow-all"},
		harness.OpenCode: {"opencode", "run", "--title", "Work"},
	}[client]
}

// Ask gives a client one prompt, and returns what the model has been sent since
// its script was set. The client must succeed.
func (m *Machine) Ask(client harness.Name, prompt string, flags ...string) []Request {
	m.t.Helper()
	m.must(prompt, append(command(client), flags...)...)
	requests := m.Model.Requests()
	if len(requests) == 0 {
		m.t.Fatalf("%s never called the model", client)
	}
	return requests
}

// CutOff is Ask for a script that ends in a limit or a kill, so the client may
// exit as it likes. It must reach the script's last step.
func (m *Machine) CutOff(client harness.Name, prompt string, script ...Step) []Request {
	m.t.Helper()
	m.Model.Script(script...)
	r := m.Run(prompt, command(client)...)
	requests := m.Model.Requests()
	if len(requests) < len(script) {
		m.t.Fatalf("%s took %d of %d steps: exit %d\n%s\n%s", client, len(requests), len(script), r.ExitCode, r.Stdout, r.Stderr)
	}
	return requests
}
