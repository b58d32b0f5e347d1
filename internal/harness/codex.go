package harness

import (
	"fmt"
	"strings"
)

// CodexApproves reports whether Codex's config.toml holds the user's approval of
// an entry of the hooks file at path, and has not turned the hook off. Until
// then Codex skips the hook in silence. It reads the tables as Codex writes them.
func CodexApproves(config, path string, e Entry) bool {
	event := map[Hook]string{Start: "session_start", Stop: "stop"}[e.Hook]
	key := fmt.Sprintf("%s:%s:%d:%d", path, event, e.group, e.handler)
	inside, approved := false, false
	for line := range strings.Lines(config) {
		name, value, _ := strings.Cut(line, "=")
		switch line, name, value = strings.TrimSpace(line), strings.TrimSpace(name), strings.TrimSpace(value); {
		case strings.HasPrefix(line, "["):
			inside = strings.HasPrefix(line, fmt.Sprintf("[hooks.state.%q]", key)) || strings.HasPrefix(line, "[hooks.state.'"+key+"']")
		case inside && name == "trusted_hash":
			approved = true
		case inside && name == "enabled" && strings.HasPrefix(value, "false"):
			return false
		}
	}
	return approved
}
