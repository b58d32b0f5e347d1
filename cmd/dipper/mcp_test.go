package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/errgroup"
)

// An mcpClient is the SDK's client, talking to `dipper mcp` in a new repository.
type mcpClient struct {
	*mcp.ClientSession
	t   *testing.T
	dir string
	env []string
}

func connectMCP(t *testing.T) mcpClient {
	t.Helper()
	t.Parallel()
	top := t.TempDir()
	env, err := isolated(top)
	c := mcpClient{t: t, dir: filepath.Join(top, "checkout"), env: env}
	if err != nil || os.Mkdir(c.dir, 0o700) != nil {
		t.Fatal("no scratch folder")
	}
	c.shell("git init --quiet && git commit --quiet --allow-empty --message Begin")
	server := exec.Command("dipper", "mcp", "--dir", c.dir)
	server.Dir, server.Env = top, env
	client := mcp.NewClient(&mcp.Implementation{Name: "codex-mcp-client"}, nil)
	c.ClientSession, err = client.Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := c.Close(); err != nil {
			t.Errorf("the server did not end cleanly: %v", err)
		}
	})
	return c
}

func (c mcpClient) shell(script string) string {
	c.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = c.dir, c.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		c.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// call calls a tool, whose answer must hold want. It must be an error just if want starts with "error".
func (c mcpClient) call(tool, arguments, want string) string {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		c.t.Fatalf("%s: %v", tool, err)
	}
	said := result.Content[0].(*mcp.TextContent).Text
	if result.IsError != strings.HasPrefix(want, "error") || !strings.Contains(said, want) {
		c.t.Fatalf("%s %s: want %q in\n%s", tool, arguments, want, said)
	}
	return said
}

func (c mcpClient) create(card string) string {
	c.t.Helper()
	callsign, _ := jsonAt([]byte(c.call("card_create", card, `"status":"planned"`)), "callsign")
	return callsign
}

func TestMCPToolsAreFewAndSmall(t *testing.T) {
	c := connectMCP(t)
	list, err := c.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	definitions, _ := json.Marshal(list.Tools)
	for _, tool := range list.Tools {
		hints := tool.Annotations
		runsChecks := tool.Name == "verify" || tool.Name == "handoff"
		if destructive := !hints.ReadOnlyHint && *hints.DestructiveHint; destructive != runsChecks || *hints.OpenWorldHint != runsChecks {
			t.Errorf("%s is marked %+v", tool.Name, hints)
		}
	}
	if len(list.Tools) != 12 || len(definitions) >= 8000 || strings.Contains(string(definitions), `"type":[`) {
		t.Errorf("%d tools in %d bytes:\n%s", len(list.Tools), len(definitions), definitions)
	}
}

func TestMCPRunsTheLoop(t *testing.T) {
	c := connectMCP(t)
	c.call("orient", `null`, "error (unlinked)")
	c.shell("dipper init")

	// Arguments are as forgiving, and as strict, as --from.
	card := c.create(`{"Title": "Limit requests", "why_now": "An outage", "acceptance": "The 101st gets 429", "priority": "1"}`)
	c.call("card_create", `{"titel": "Typo"}`, "error (invalid-input)")
	c.call("note_add", `{"text": "The key is ghp_`+strings.Repeat("a1", 18)+`", "allowSecret": true}`, "error (invalid-input)")
	c.call("note_add", `{"text": "The key is ghp_`+strings.Repeat("a1", 18)+`"}`, "error (secret)")

	c.call("card_edit", `{"card": "`+card+`", "add": {"constraints": ["No new dependency"]}}`, `"unchanged":false`)
	c.call("card_list", `{"ready": true}`, `"total":1`)
	c.call("start", `{"next": true}`, "No new dependency")
	c.call("checkpoint", `{"summary": "Bucket works", "deadEnds": ["Tickers leak"], "next": "Add headers"}`, `"displaced":false`)
	c.call("note_add", `{"text": "Per key, not per address", "kind": "Decision"}`, `"kind":"decision"`)
	c.call("orient", `{}`, "Add headers")
	c.call("search", `{"query": "tickers"}`, `"ref":"note:`)
	c.call("recall", `{"question": "has anyone tried a ticker?"}`, "Tickers leak")
	c.call("read", `{"ref": "dead-ends:`+card+`"}`, "Tickers leak")

	// The same agent's shell resumes the session that its tools opened.
	if brief := c.shell("CODEX_THREAD_ID=1 dipper start " + card); !strings.Contains(brief, "Resumed as codex") {
		t.Errorf("the shell got\n%s", brief)
	}
	c.call("handoff", `{"summary": "Headers too", "status": "done"}`, `"status":"done"`)
}

func TestMCPRunsOnlyTrustedCommands(t *testing.T) {
	c := connectMCP(t)
	c.shell("dipper init")
	card := c.create(`{"title": "Limit requests", "checks": ["touch ../created"]}`)
	c.call("card_edit", `{"card": "`+card+`", "add": {"checks": ["touch ../edited"]}}`, card)
	c.call("start", `{"next": true}`, card)
	c.call("verify", `{"card": "`+card+`"}`, "not trusted")
	c.call("verify", `{"card": "`+card+`", "command": "touch ../given"}`, "error (invalid-input)")
	c.call("handoff", `{"summary": "Finished", "status": "done"}`, "error (refused)")
	c.shell("test ! -e ../created; test ! -e ../edited; test ! -e ../given; dipper trust --all")
	c.call("verify", `{"card": "`+card+`"}`, `"passed":true`)
	c.call("handoff", `{"summary": "Finished", "status": "done"}`, `"status":"done"`)
	c.shell("test -e ../created; test -e ../edited")
}

func TestMCPKeepsParallelCalls(t *testing.T) {
	c := connectMCP(t)
	c.shell("dipper init")
	var calls errgroup.Group
	for _, title := range strings.Fields("one two three four five six") {
		calls.Go(func() error {
			_, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: "card_create", Arguments: map[string]string{"title": title}})
			return err
		})
	}
	if err := calls.Wait(); err != nil {
		t.Fatal(err)
	}
	c.call("card_list", `{"limit": 1}`, `"total":6`)
}
