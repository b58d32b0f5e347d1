package main

import (
	"encoding/binary"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dipper/dipper/internal/ui/schema"
)

// TestTransfer adds these commands:
//
//	edit FILE OLD NEW   replace every OLD in a file; \n in either is a line break
//	powershell FILE     save a file again as Windows PowerShell does
func TestTransfer(t *testing.T) {
	runScripts(t, "transfer", nil, map[string]scriptCommand{
		"edit": func(ts *testscript.TestScript, _ bool, args []string) {
			content := ts.ReadFile(args[0])
			breaks := strings.NewReplacer(`\n`, "\n")
			if !strings.Contains(content, breaks.Replace(args[1])) {
				ts.Fatalf("%s has no %q", args[0], args[1])
			}
			ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(content, breaks.Replace(args[1]), breaks.Replace(args[2]))), 0o600))
		},
		"powershell": func(ts *testscript.TestScript, _ bool, args []string) {
			ts.Check(os.WriteFile(ts.MkAbs(args[0]), asPowerShell(ts.ReadFile(args[0])), 0o600))
		},
	})
}

func asPowerShell(s string) (data []byte) {
	for _, unit := range utf16.Encode([]rune("\ufeff" + strings.ReplaceAll(s, "\n", "\r\n"))) {
		data = binary.LittleEndian.AppendUint16(data, unit)
	}
	return data
}

// Each example meets its schema, and the command that its schema names takes it
// in the least clean of forms.
func TestEveryInputTakesItsExample(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.must("dipper", "unlink")
	for _, in := range schema.Inputs() {
		var printed struct {
			Schema  jsonschema.Schema
			Example map[string]any
		}
		if err := json.Unmarshal([]byte(m.must("dipper", "schema", in.Name)), &printed); err != nil {
			t.Fatal(err)
		}
		schema, err := printed.Schema.Resolve(nil)
		if err != nil || schema.Validate(printed.Example) != nil || schema.Validate(map[string]any{"unheardOf": 1}) == nil {
			t.Fatalf("%s: the schema refuses its example, or refuses nothing: %v", in.Name, err)
		}

		shouted := map[string]any{"schema_version": "1"}
		for key, value := range printed.Example {
			shouted[strings.ToUpper(key)] = value
		}
		data, _ := json.MarshalIndent(shouted, "", "\t") // It was JSON a moment ago.
		file := t.TempDir() + "/input.json"
		if err := os.WriteFile(file, asPowerShell("Here:\n```json\n// written by hand\n"+strings.TrimSuffix(string(data), "\n}")+",\n}\n```\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		if in.Name == "record" {
			m.must("git", "commit", "--quiet", "--allow-empty", "--message", "Limit requests")
		}
		args := strings.Fields(in.ReadBy)[1:]
		args[len(args)-1] = file
		m.must("dipper", args...)
	}
	if got := m.value("whyNow", "card", "show", "limit"); got != "The launch is next week" {
		t.Errorf("the edit left whyNow as %q", got)
	}
}
