//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dipper/dipper/internal/outside/harness"
)

func TestConversationsAreReadOnAReadOnlyRoot(t *testing.T) {
	m := newMachine(t)
	top := strings.TrimSpace(m.must("git", "rev-parse", "--show-toplevel"))
	folder := harness.Homes{User: filepath.Join(m.dir, "home")}.ClaudeProject(top)
	ask := func(id, request string) {
		t.Helper()
		const form = `{"type":"user","uuid":%q,"cwd":%s,"timestamp":%q,"message":{"content":%q}}` + "\n"
		line := fmt.Sprintf(form, id, jsonString(top), time.Now().UTC().Format(time.RFC3339Nano), request)
		m.must("mkdir", "-p", folder)
		if err := os.WriteFile(filepath.Join(folder, id+".jsonl"), []byte(line), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	ask("saved", "Weigh the quotas")
	m.must("dipper", "conversation", "enable")
	ask("unread", "Drop idle keys")

	dipper := m.readOnly()
	for command, wanted := range map[string]string{
		"orient": "Drop idle keys", "conversation list": "Drop idle keys", "conversation show unread": "Drop idle keys",
		"read conversation:unread": "Drop idle keys", "recall quotas": "Weigh the quotas",
	} {
		if out, code := dipper(strings.Fields(command)...); code != 0 || !strings.Contains(out, wanted) {
			t.Errorf("%s: exit %d\n%s", command, code, out)
		}
	}
	if out, code := dipper("conversation", "forget", "saved"); code != 4 {
		t.Errorf("forget: exit %d\n%s", code, out)
	}
}
