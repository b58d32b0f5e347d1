package harness

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"
	"unicode"
)

// CodexApproves reports whether Codex's config.toml holds the user's approval of
// an entry of the hooks file at path, and has not turned the hook off. Until
// then Codex skips the hook in silence. It reads the tables as Codex writes them.
func CodexApproves(config, path string, e Entry) bool {
	event := snakeCase(e.event)
	key := fmt.Sprintf("%s:%s:%d:%d", path, event, e.group, e.handler)
	// An approval is of one definition, so that of an earlier hook in this place
	// is none. Codex's hash of a definition with further keys is not known here.
	hash := ""
	if e.plain {
		const definition = `{"event_name":%q,"hooks":[{"async":false,"command":%q,"timeout":%d,"type":"command"}]}`
		hash = fmt.Sprintf("sha256:%x", sha256.Sum256(fmt.Appendf(nil, definition, event, e.Command, e.Timeout/time.Second)))
	}
	inside, approved := false, false
	for line := range strings.Lines(config) {
		name, value, _ := strings.Cut(line, "=")
		line = strings.TrimSpace(line)
		name = strings.TrimSpace(name)
		value = strings.TrimSpace(value)
		switch {
		case strings.HasPrefix(line, "["):
			inside = strings.HasPrefix(line, fmt.Sprintf("[hooks.state.%q]", key)) || strings.HasPrefix(line, "[hooks.state.'"+key+"']")
		case inside && name == "trusted_hash":
			approved = strings.Contains(value, hash)
		case inside && name == "enabled" && strings.HasPrefix(value, "false"):
			return false
		}
	}
	return approved
}

// snakeCase turns SessionStart into session_start.
func snakeCase(name string) string {
	var b strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

// codexServers returns the names of the MCP servers in Codex's config.toml that are Dipper's.
func codexServers(config []byte) ([]string, error) {
	d, err := openTOML(config)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, v := range d.values {
		if len(v.keys) == 3 && v.keys[0] == "mcp_servers" && v.keys[2] == "command" && isDipper(v.text) {
			names = append(names, v.keys[1])
		}
	}
	return names, nil
}
