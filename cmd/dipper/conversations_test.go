package main

import (
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/sqlitefile"
	"github.com/dipper/dipper/internal/outside/harness"
)

// TestConversations gives its scripts two more commands. Both act as a client
// that runs in the current folder, and put the path of its transcript in $TRANSCRIPT.
//
//	recorded CLIENT NAME                  leave a transcript that the real client wrote
//	talk ID asks|says|answers TEXT        add to Claude Code's conversation ID; answers ends the turn
//	talk ID runs COMMAND [CODE OUTPUT]    a command that passed, or else failed
//	talk ID edits FILE                    this also adds a line to the file
//	talk ID plans STEP...
//	talk ID hits-limit
func TestConversations(t *testing.T) {
	fixtures, err := filepath.Abs(filepath.Join("..", "..", "internal", "outside", "transcript", "testdata"))
	if err != nil {
		t.Fatal(err)
	}
	setup := func(env *testscript.Env) error {
		env.Setenv("FIXTURES", fixtures)
		return nil
	}
	runScripts(t, "conversations", setup, map[string]scriptCommand{"recorded": recorded, "talk": talk})
}

func jsonString(s string) string {
	quoted, _ := json.Marshal(s) // A string always has a JSON form.
	return string(quoted)
}

func appendTo(ts *testscript.TestScript, path, content string) {
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o700))
	f, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	ts.Check(err)
	_, err = f.WriteString(content)
	ts.Check(err)
	ts.Check(f.Close())
}

func recorded(ts *testscript.TestScript, _ bool, args []string) {
	client := harness.Name(args[0])
	name := args[1]
	here := disk.Resolved(ts.MkAbs("."))
	homes := harness.Homes{User: ts.Getenv("HOME")}
	folder := homes.Folder(client)
	fixture := func(extension string) string {
		return strings.ReplaceAll(ts.ReadFile(filepath.Join(ts.Getenv("FIXTURES"), string(client), name+extension)), "/project", here)
	}

	var path string
	switch client {
	case harness.Claude:
		path = filepath.Join(homes.ClaudeProject(here), name+".jsonl")
	case harness.Codex:
		path = filepath.Join(folder, "sessions", "2026", "12", "25", "rollout-"+name+".jsonl")
	case harness.Copilot:
		path = filepath.Join(folder, "session-state", name, "events.jsonl")
	case harness.Gemini:
		path = filepath.Join(folder, "tmp", "app", "chats", "session-"+name+".jsonl")
		appendTo(ts, filepath.Join(folder, "tmp", "app", ".project_root"), here)
		appendTo(ts, filepath.Join(folder, "projects.json"), `{"projects":{`+jsonString(here)+`:"app"}}`)
	case harness.OpenCode:
		ts.Check(os.MkdirAll(homes.OpenCodeData(), 0o700))
		db, err := sql.Open(sqlitefile.Driver, filepath.Join(homes.OpenCodeData(), "opencode.db"))
		ts.Check(err)
		defer db.Close()
		_, err = db.Exec("BEGIN; " + fixture(".sql") + " COMMIT")
		ts.Check(err)
		return
	}
	appendTo(ts, path, fixture(".jsonl"))
	ts.Setenv("TRANSCRIPT", path)
}

// A claudeTranscript adds lines to one of Claude Code's transcripts.
type claudeTranscript struct {
	ts           *testscript.TestScript
	path, folder string
}

func (c claudeTranscript) line(fields string) {
	const form = `{%s,"uuid":%q,"cwd":%s,"gitBranch":"main","timestamp":%q}` + "\n"
	appendTo(c.ts, c.path, fmt.Sprintf(form, fields, rand.Text(), jsonString(c.folder), time.Now().UTC().Format(time.RFC3339Nano)))
}

// reply adds a message of the model, which costs 110 tokens.
func (c claudeTranscript) reply(stopReason, block string) {
	const form = `"type":"assistant","message":{"id":%q,"stop_reason":%q,"content":[%s],"usage":{"input_tokens":100,"output_tokens":10}}`
	c.line(fmt.Sprintf(form, rand.Text(), stopReason, block))
}

// call adds the call of a tool, with its result. It failed if failure is not empty.
func (c claudeTranscript) call(tool, input, failure string) {
	id := rand.Text()
	c.reply("tool_use", fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, tool, input))
	const result = `"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":%q,"is_error":%t,"content":%s}]}`
	c.line(fmt.Sprintf(result, id, failure != "", jsonString(failure)))
}

func talk(ts *testscript.TestScript, _ bool, args []string) {
	here := disk.Resolved(ts.MkAbs("."))
	homes := harness.Homes{User: ts.Getenv("HOME")}
	c := claudeTranscript{ts: ts, path: filepath.Join(homes.ClaudeProject(here), args[0]+".jsonl"), folder: here}
	ts.Setenv("TRANSCRIPT", c.path)
	// A file's time may lag by a tick of the kernel's clock, and must still order it among the lines.
	defer time.Sleep(15 * time.Millisecond)

	what := args[2:]
	switch args[1] {
	case "asks":
		c.line(`"type":"user","message":{"content":` + jsonString(what[0]) + `}`)
	case "says":
		c.reply("tool_use", `{"type":"text","text":`+jsonString(what[0])+`}`)
	case "answers":
		c.reply("end_turn", `{"type":"text","text":`+jsonString(what[0])+`}`)
	case "runs":
		failure := ""
		if len(what) > 1 {
			failure = "Exit code " + what[1] + "\n" + what[2]
		}
		c.call("Bash", `{"command":`+jsonString(what[0])+`}`, failure)
	case "edits":
		file := filepath.Join(here, what[0])
		appendTo(ts, file, "An edit.\n")
		c.call("Edit", `{"file_path":`+jsonString(file)+`}`, "")
	case "plans":
		var steps []string
		for _, step := range what {
			steps = append(steps, `{"status":"pending","content":`+jsonString(step)+`}`)
		}
		c.call("TodoWrite", `{"todos":[`+strings.Join(steps, ",")+`]}`, "")
	case "hits-limit":
		c.line(`"type":"assistant","isApiErrorMessage":true,"error":"rate_limit","message":{"content":"You have reached your usage limit."}`)
	default:
		ts.Fatalf("nobody %s", args[1])
	}
}
