package harness

import (
	"bytes"
	_ "embed"
	"fmt"
	"strings"
	"time"
)

//go:embed opencode.js
var openCodePlugin string

// ownFile returns the file of hooks that Dipper gives a client which does not share its settings.
func (n Name) ownFile() []byte {
	if n == OpenCode {
		return []byte(openCodePlugin)
	}
	var events []string
	for _, b := range n.bindings() {
		const form = `    %q: [{"type": "command", "command": %q, "timeoutSec": %d}]`
		events = append(events, fmt.Sprintf(form, b.event, n.command(b.hook), b.hook.Patience()/time.Second))
	}
	return []byte("{\n  \"version\": 1,\n  \"hooks\": {\n" + strings.Join(events, ",\n") + "\n  }\n}\n")
}

// ownEntries returns the hooks that such a file still calls.
func (n Name) ownEntries(content []byte) []Entry {
	var entries []Entry
	for _, b := range n.bindings() {
		call := "dipper hook " + string(b.hook)
		if n == OpenCode {
			call = fmt.Sprintf("hook(%q", b.hook)
		}
		if bytes.Contains(content, []byte(call)) {
			entries = append(entries, Entry{Hook: b.hook, Command: n.command(b.hook), Timeout: b.hook.Patience(), event: b.event})
		}
	}
	return entries
}
