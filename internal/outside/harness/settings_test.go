package harness

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
)

var originals = map[string]string{
	"empty file":     "",
	"blank file":     " \n",
	"empty object":   "{}",
	"spaced object":  "{\n}\n",
	"only a comment": "// mine\n{ /* none yet */ }\n",
	"one line":       `{"model":"x","env":{"A":"1"}}`,
	"tabs and CRLF":  "\ufeff{\r\n\t\"model\": \"x\" // fast\r\n}\r\n",
	"empty hooks":    `{"hooks": {}, "z": 1}`,
	"empty events":   "{\n  \"hooks\": {\n    \"Stop\": [],\n    \"AfterAgent\": [ // none\n ],\n    \"SessionStart\": [ ]\n  }\n}",
	"repeated key":   `{"hooks": {}, "hooks": {"Stop": [1, {"hooks": 2}, {"hooks": [3]}]}}`,
	"others' hooks": `{
    // Before all.
    "hooks": {
        "Stop": [
            {"hooks": [{"type": "command", "command": "dipper hook stop --run 'make test'"}]}, // mine
        ],
        "PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "audit"}]}] /* last */
    },
    "theme": "dark",
}
`,
}

func FuzzUninstallGivesBackTheOriginal(f *testing.F) {
	for _, original := range originals {
		f.Add(original)
	}
	f.Fuzz(func(t *testing.T, original string) {
		for _, n := range []Name{Claude, Codex, Gemini} {
			installed, hollows, err := n.Install([]byte(original))
			if had, _ := n.Entries([]byte(original)); err != nil || len(had) > 0 {
				continue
			}
			if entries, err := n.Entries(installed); len(entries) != 2 {
				t.Fatalf("%s has %d hooks (%v) in\n%s", n, len(entries), err, installed)
			}
			if json.Valid([]byte(original)) && !json.Valid(installed) {
				t.Errorf("plain JSON became\n%s", installed)
			}
			if again, _, _ := n.Install(installed); string(again) != string(installed) {
				t.Errorf("a second install made\n%s", again)
			}
			if back, err := n.Uninstall(installed, hollows); back == nil || string(back) != original {
				t.Errorf("%s: got %q (%v), want %q", n, back, err, original)
			}
		}
	})
}

func TestEveryOriginalTakesTheHooks(t *testing.T) {
	for name, original := range originals {
		if _, _, err := Claude.Install([]byte(original)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestEachHarnessWaitsLongerThanTheHook(t *testing.T) {
	for n, stated := range map[Name]string{Claude: `"timeout": 600` + "\n", Codex: `"timeout": 600` + "\n", Gemini: `"timeout": 600000` + "\n"} {
		installed, _, _ := n.Install(nil)
		entries, _ := n.Entries(installed)
		if !strings.Contains(string(installed), stated) || entries[0].Rushed() || entries[1].Rushed() {
			t.Errorf("%s got\n%s", n, installed)
		}
	}
	entries, _ := Gemini.Entries([]byte(`{"hooks":{"AfterAgent":[{"hooks":[{"command":"/opt/bin/dipper hook stop","timeout":30}]}]}}`))
	if len(entries) != 1 || entries[0].Timeout != 30*time.Millisecond || !entries[0].Rushed() {
		t.Errorf("a timeout copied from another client reads as %+v", entries)
	}
}

func TestUninstallKeepsWhatCameLater(t *testing.T) {
	const ours = `{"command":"dipper hook stop --harness claude"}`
	for edited, want := range map[string]string{
		`{"hooks":{"Stop":[{"hooks":[` + ours + `]},{"hooks":[{"command":"b"}]}]}}`: `{"hooks":{"Stop":[{"hooks":[{"command":"b"}]}]}}`,
		`{"hooks":{"Stop":[{"hooks":[{"command":"a"},` + ours + `]}]},"z":1}`:       `{"hooks":{"Stop":[{"hooks":[{"command":"a"}]}]},"z":1}`,
		"{\"hooks\":{\"Stop\":[// why\n{\"hooks\":[" + ours + "]}]}}":               "{\"hooks\":{\"Stop\":[// why\n]}}",
	} {
		if got, err := Claude.Uninstall([]byte(edited), nil); string(got) != want {
			t.Errorf("got %s (%v), want %s", got, err, want)
		}
	}
}

func TestSettingsOfAnotherShapeAreRefused(t *testing.T) {
	for _, settings := range []string{`[]`, `{"hooks": null}`, `{"hooks": {"Stop": {}}}`, `{"a": `, "\xff\xfe{\x00}\x00"} {
		if _, _, err := Claude.Install([]byte(settings)); err == nil {
			t.Errorf("%q was edited", settings)
		}
	}
}
