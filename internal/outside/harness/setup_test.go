package harness

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

const root = `/home/me/my "memory"`

var tomlOriginals = map[string]string{
	"empty":            "",
	"no last newline":  `model = "x" # fast`,
	"other tables":     "\ufeffmodel = \"x\"\r\n[tui]\r\nnotifications = true\r\n",
	"table only":       "[sandbox_workspace_write] # mine\nnetwork_access = true\n[z]\n",
	"header last":      "[ 'sandbox_workspace_write' ]",
	"empty list":       "[sandbox_workspace_write]\nwritable_roots = [ ]\n",
	"list":             "[sandbox_workspace_write]\nwritable_roots = ['/a']\n",
	"long list":        "[sandbox_workspace_write]\nwritable_roots = [ # [mine]\n  \"/a\", # first\n]\n",
	"dotted":           "a = 1\nsandbox_workspace_write.network_access = true\n",
	"inline":           "sandbox_workspace_write = { network_access = true }\n",
	"empty inline":     "sandbox_workspace_write = {}\n",
	"in a string":      "note = '''\n[sandbox_workspace_write]\nwritable_roots = []\n'''\n",
	"in a profile":     "[profiles.a.sandbox_workspace_write]\nwritable_roots = [\"/a\"]\n[[b]]\nc = 1\n",
	"a server":         "[mcp_servers.dipper]\ncommand = \"dipper\"\nargs = [\"mcp\"]\n[mcp_servers.dipper.env]\nA = \"1\"\n",
	"an inline server": "[mcp_servers]\n\"my memory\" = { command = '/opt/dipper', env_vars = [\"DIPPER_ROOT\"] }\n",
	"a dotted server":  "mcp_servers = { \"a b\".command = \"dipper\" }\n",
}

// setUp adds a client's settings that belong in one file, and returns how to take them out.
func setUp(t *testing.T, n Name, file string, content []byte) (after []byte, undo func([]byte) []byte, err error) {
	t.Helper()
	var settings []Setting
	var additions []Addition
	for _, s := range (Homes{}).Settings(n) {
		if !strings.HasSuffix(s.Path, file) {
			continue
		}
		next, added, err := s.Add(content, root, Addition{})
		if errors.Is(err, ErrNotNeeded) {
			continue
		}
		if err != nil {
			return nil, nil, err
		}
		content = next
		settings = append(settings, s)
		additions = append(additions, added)
	}
	return content, func(content []byte) []byte {
		for i, s := range slices.Backward(settings) {
			content, err = s.Remove(content, additions[i])
			if err != nil {
				t.Fatal(err)
			}
		}
		return content
	}, nil
}

func FuzzUndoGivesBackTheOriginal(f *testing.F) {
	for _, all := range []map[string]string{originals, tomlOriginals} {
		for _, original := range all {
			f.Add(original)
		}
	}
	f.Fuzz(func(t *testing.T, original string) {
		for n, file := range map[Name]string{Claude: "settings.json", Copilot: "settings.json", Codex: "config.toml"} {
			after, undo, err := setUp(t, n, file, []byte(original))
			if err != nil {
				continue
			}
			if again, _, err := setUp(t, n, file, after); string(again) != string(after) {
				t.Errorf("%s: a second time made %q (%v)", n, again, err)
			}
			if back := undo(after); back == nil || string(back) != original {
				t.Errorf("%s: got %q, want %q", n, back, original)
			}
		}
	})
}

func TestEveryFormOfTOMLTakesTheSettings(t *testing.T) {
	for name, original := range tomlOriginals {
		after, _, err := setUp(t, Codex, "config.toml", []byte(original))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		d, _ := openTOML(after)
		if d.indexOf(Member{Keys: Codex.WritableKeys(), Value: root}) < 0 {
			t.Errorf("%s lacks the root:\n%s", name, after)
		}
		if strings.Contains(name, "server") != (strings.Count(string(after), `"DIPPER_ROOT"`) == 1) {
			t.Errorf("%s became\n%s", name, after)
		}
	}
}

func TestUndoKeepsWhatWasWrittenInTOMLSince(t *testing.T) {
	const table, ours = "[sandbox_workspace_write]\n", `"/home/me/my \"memory\""`
	_, undo, _ := setUp(t, Codex, "config.toml", nil)
	for edited, want := range map[string]string{
		table + "writable_roots = [" + ours + "]\n[projects.a]\nb = 1\n":     "[projects.a]\nb = 1\n",
		table + "writable_roots = [" + ours + "]\nnetwork_access = true\n":   table + "network_access = true\n",
		table + "writable_roots = [" + ours + ", '/a']\n":                    table + "writable_roots = [ '/a']\n",
		table + "writable_roots = [\n'/a',\n'" + root + "' # Why, yes.\n]\n": table + "writable_roots = [\n'/a',\n # Why, yes.\n]\n",
		table + "writable_roots = ['/a']\n":                                  table + "writable_roots = ['/a']\n",
	} {
		if got := undo([]byte(edited)); string(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTOMLOfAnotherShapeIsRefused(t *testing.T) {
	for _, config := range []string{"a = ", "a = 1\na = 2", "sandbox_workspace_write = 1", "[sandbox_workspace_write]\nwritable_roots = '/a'"} {
		if after, _, err := setUp(t, Codex, "config.toml", []byte(config)); err == nil {
			t.Errorf("%q became %q", config, after)
		}
	}
}
