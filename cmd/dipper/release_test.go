//go:build e2e && unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dipper/dipper/internal/ui/cli"
)

// released returns a path in the folder where .ci/suites/release has built the release.
func released(t *testing.T, elem ...string) string {
	t.Helper()
	dir := os.Getenv("DIPPER_E2E_RELEASE")
	if dir == "" {
		t.Fatal("run this with .ci/e2e release")
	}
	return filepath.Join(dir, filepath.Join(elem...))
}

// In these scripts, $OLD is the release.
func TestReleaseScripts(t *testing.T) {
	old := released(t, "bin", "dipper")
	runScripts(t, "release", func(env *testscript.Env) error {
		env.Setenv("OLD", old)
		return nil
	}, syncScriptCommands())
}

func TestReleaseStoreAndLocalStateOpenWhole(t *testing.T) {
	t.Parallel()
	frozen := filepath.Join(t.TempDir(), "made")
	maker := exec.CommandContext(t.Context(), "bash", filepath.Join("testdata", "frozen", "make.sh"), frozen)
	maker.Env = []string{"PATH=" + released(t, "bin") + ":" + os.Getenv("PATH")}
	if out, err := maker.CombinedOutput(); err != nil {
		t.Fatalf("the release could not make a store: %v\n%s", err, out)
	}
	m := thawFrom(t, frozen)
	m.must(released(t, "bin", "dipper"), "orient") // An upgrade meets the release's index.
	givesTheAnswersItGave(m, frozen)
}

func TestReleaseCommandsAndFlagsAllExist(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), released(t, "bin", "surface")).Output()
	if err != nil || !strings.Contains(string(out), "handoff\tstatus") {
		t.Fatalf("cannot list the release's commands: %v", err)
	}
	root := cli.Commands()
	for line := range strings.Lines(string(out)) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		cmd, rest, err := root.Find(strings.Fields(fields[0]))
		if err != nil || len(rest) > 0 {
			t.Errorf("dipper %s is gone", fields[0])
			continue
		}
		if len(fields) == 1 {
			continue
		}
		name, shorthand, kind := fields[1], fields[2], fields[3]
		flag := cmd.Flag(name)
		switch {
		case flag == nil:
			t.Errorf("dipper %s --%s is gone", fields[0], name)
		case shorthand != "" && flag.Shorthand != shorthand:
			t.Errorf("dipper %s -%s is gone", fields[0], shorthand)
		case (kind == "bool") != (flag.Value.Type() == "bool"):
			t.Errorf("dipper %s --%s was a %s, and is a %s", fields[0], name, kind, flag.Value.Type())
		}
	}
}

// toolsOf returns the input schema of each tool that a program's MCP server has.
func toolsOf(m *machine, program string) map[string]jsonschema.Schema {
	m.t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := client.Connect(m.t.Context(), &mcp.CommandTransport{Command: m.command(program, "mcp")}, nil)
	if err != nil {
		m.t.Fatal(err)
	}
	defer session.Close()
	schemas := map[string]jsonschema.Schema{}
	for tool, err := range session.Tools(m.t.Context(), nil) {
		if err != nil {
			m.t.Fatal(err)
		}
		var schema jsonschema.Schema
		data, _ := json.Marshal(tool.InputSchema) // It came as JSON.
		if err := json.Unmarshal(data, &schema); err != nil {
			m.t.Fatal(err)
		}
		schemas[tool.Name] = schema
	}
	return schemas
}

func TestReleaseToolsAllTakeWhatTheyTook(t *testing.T) {
	m := newMachine(t)
	old, now := toolsOf(m, released(t, "bin", "dipper")), toolsOf(m, "dipper")
	if len(old) == 0 {
		t.Fatal("the release has no tools")
	}
	for name, was := range old {
		is, exists := now[name]
		if !exists {
			t.Errorf("the tool %s is gone", name)
			continue
		}
		for key := range was.Properties {
			if is.Properties[key] == nil {
				t.Errorf("the tool %s has lost %s", name, key)
			}
		}
		for _, key := range is.Required {
			if !slices.Contains(was.Required, key) {
				t.Errorf("the tool %s now needs %s", name, key)
			}
		}
	}
}

// shapeLacks lists the keys of want that got lacks, or has with another kind of value.
// A list is judged by its first element.
func shapeLacks(got, want json.RawMessage, path string) (differences []string) {
	kind := func(value json.RawMessage) string {
		if len(value) == 0 {
			return "missing"
		}
		return map[byte]string{'{': "an object", '[': "a list", '"': "text", 'n': "null", 't': "a truth value", 'f': "a truth value"}[value[0]]
	}
	if kind(got) != kind(want) {
		return []string{fmt.Sprintf("%s is %.80s, and was %.80s", path, got, want)}
	}
	var gotKeys, wantKeys map[string]json.RawMessage
	var gotList, wantList []json.RawMessage
	if json.Unmarshal(want, &wantKeys) == nil && json.Unmarshal(got, &gotKeys) == nil {
		for key, value := range wantKeys {
			differences = append(differences, shapeLacks(gotKeys[key], value, path+"."+key)...)
		}
	}
	if json.Unmarshal(want, &wantList) == nil && json.Unmarshal(got, &gotList) == nil && len(wantList) > 0 {
		differences = shapeLacks(append(gotList, nil)[0], wantList[0], path+".0")
	}
	return differences
}

// A write's answer has new ids and times, so only its keys and its exit code can be compared.
func TestReleaseWritesAndRefusalsKeepTheirKeysAndExitCodes(t *testing.T) {
	t.Parallel()
	lines, err := os.ReadFile(filepath.Join("testdata", "release", "commands.txt"))
	if err != nil {
		t.Fatal(err)
	}
	old, _ := thaw(t, "format1")
	now, _ := thaw(t, "format1")
	run := func(m *machine, program, line string) (json.RawMessage, int) {
		cmd := m.command("sh", "-c", `dipper() { command "$0" "$@" --json; }; `+line, program)
		out, _ := cmd.Output() // A refusal is an answer too.
		return out, cmd.ProcessState.ExitCode()
	}
	for line := range strings.Lines(string(lines)) {
		line = strings.TrimSpace(line)
		was, wasCode := run(old, released(t, "bin", "dipper"), line)
		is, code := run(now, "dipper", line)
		if !json.Valid(was) || code != wasCode {
			t.Errorf("%s exits %d, and exited %d:\n%s%s", line, code, wasCode, is, was)
			continue
		}
		for _, difference := range shapeLacks(is, was, line+": ") {
			t.Error(difference)
		}
		wasError, _ := jsonAt(was, "error.code")
		if isError, _ := jsonAt(is, "error.code"); isError != wasError {
			t.Errorf("%s fails with %q, and failed with %q", line, isError, wasError)
		}
	}
}

// mapOf starts a program's map, and returns a function that asks it a question.
func mapOf(m *machine, program string) func(question string) json.RawMessage {
	m.t.Helper()
	cmd := m.command(program, "map", "--no-open")
	stdout, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		m.t.Fatalf("cannot start the map of %s: %v", program, err)
	}
	m.t.Cleanup(func() { _ = cmd.Wait() }) // The end of the test's context has killed it.
	address, _ := bufio.NewReader(stdout).ReadString('\n')
	return func(question string) json.RawMessage {
		response, err := http.Get(strings.TrimSpace(address) + "api/" + question)
		if err != nil {
			m.t.Fatal(err)
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body) // A short one is no JSON.
		return body
	}
}

func TestReleaseRoutesKeepTheirKeys(t *testing.T) {
	source, err := os.ReadFile(released(t, "source", "internal", "webmap", "api.go"))
	routes := regexp.MustCompile(`case "(\w+)":`).FindAllStringSubmatch(string(source), -1)
	if err != nil || len(routes) == 0 {
		t.Fatalf("cannot list the release's routes: %v", err)
	}
	oldMachine, _ := thaw(t, "format1")
	newMachine, _ := thaw(t, "format1")
	ids := map[string]string{
		"card": "proven", "document": "design", "read": "card:held", "search": "decision", "jury": newMachine.value("runs.0.runId", "jury", "list"),
	}
	old, now := mapOf(oldMachine, released(t, "bin", "dipper")), mapOf(newMachine, "dipper")
	for _, route := range routes {
		question := route[1] + "?id=" + ids[route[1]]
		was := old(question)
		if _, err := jsonAt(was, "result"); err != nil {
			t.Errorf("the release answers %s with %s", question, was)
		}
		for _, difference := range shapeLacks(now(question), was, question+": ") {
			t.Error(difference)
		}
	}
}
