package harness

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"

	"github.com/dipper/dipper/internal/base/digest"
)

// A Purpose is what a setting is for.
type Purpose string

// The purposes.
const (
	// ForSkills is a folder of links to the skills, and no Setting.
	ForSkills Purpose = "skills"
	// ForHooks runs every hook that the client has a moment for.
	ForHooks Purpose = "hooks"
	// ForSandbox lets the agent's commands write to Dipper's root.
	ForSandbox Purpose = "sandbox"
	// ForMCP passes the root's variables on to Dipper's MCP server, if the client has one.
	ForMCP Purpose = "mcp"
)

// A Setting is one thing that Dipper needs in one of a client's files.
type Setting struct {
	Client  Name    `json:"client"`
	Purpose Purpose `json:"purpose"`
	Path    string  `json:"path"`
}

// Settings returns all that a client needs.
func (h Homes) Settings(n Name) []Setting {
	settings := []Setting{{n, ForHooks, n.Settings(h.Folder(n))}}
	switch n {
	case Codex:
		return append(settings, Setting{n, ForSandbox, h.CodexConfig()}, Setting{n, ForMCP, h.CodexConfig()})
	case OpenCode:
		return settings // It has no sandbox.
	default:
		return append(settings, Setting{n, ForSandbox, filepath.Join(h.Folder(n), "settings.json")})
	}
}

// WritableKeys returns where a client's settings list the folders that its sandbox may write to.
func (n Name) WritableKeys() []string {
	return map[Name][]string{
		Claude:  {"sandbox", "filesystem", "allowWrite"},
		Codex:   {"sandbox_workspace_write", "writable_roots"},
		Gemini:  {"tools", "sandboxAllowedPaths"},
		Copilot: {"sandbox", "userPolicy", "filesystem", "readwritePaths"},
	}[n]
}

// An Addition is what was put into a file, in enough detail to take it out
// again. It holds none of the user's own text, which may have keys in it.
type Addition struct {
	// Events are those that got a hook.
	Events  []string `json:"events,omitempty"`
	Members []Member `json:"members,omitempty"`
	Hollows Hollows  `json:"hollows,omitempty"`
	// Digest is that of a file which is wholly Dipper's.
	Digest string `json:"digest,omitempty"`
	// MadeFile is true if a TOML file did not exist.
	MadeFile bool `json:"madeFile,omitempty"`
}

// A Member is a string in the list that Keys lead to.
type Member struct {
	Keys  []string `json:"keys"`
	Value string   `json:"value"`
	// Inserted is the TOML that was written for it, then ever smaller parts of that.
	Inserted []string `json:"inserted,omitempty"`
}

// ErrChanged says that a file which Dipper wrote has been edited since.
var ErrChanged = errors.New("it is not as Dipper wrote it, so it was left alone")

// ErrNotNeeded says that a setting does not apply to this user.
var ErrNotNeeded = errors.New("the setting is not needed")

// Add returns a file's content with the setting in it, which is the same
// content if it was there. content is nil if there is no file. earlier is what
// was last added for this setting.
func (s Setting) Add(content []byte, root string, earlier Addition) ([]byte, Addition, error) {
	switch {
	case s.Purpose == ForHooks && s.Client.SharesSettings():
		return s.Client.addHooks(content, s.Client.bindings())
	case s.Purpose == ForHooks:
		file := s.Client.ownFile()
		if content != nil && !bytes.Equal(content, file) && digest.Of(content) != earlier.Digest {
			return nil, Addition{}, ErrChanged
		}
		return file, Addition{Digest: digest.Of(file)}, nil
	case s.Purpose == ForMCP:
		return addServerVariables(content)
	case s.Client == Codex:
		return addToTOML(content, Member{Keys: s.Client.WritableKeys(), Value: root})
	default:
		return addToJSON(content, Member{Keys: s.Client.WritableKeys(), Value: root})
	}
}

// addServerVariables names the variables that choose Dipper's root. Codex
// starts an MCP server with no variable of the user's that is not named.
func addServerVariables(config []byte) ([]byte, Addition, error) {
	servers, err := codexServers(config)
	if err != nil || len(servers) == 0 {
		return nil, Addition{}, ErrNotNeeded // The sandbox's setting reports a file that cannot be read.
	}
	var members []Member
	for _, server := range servers {
		for _, variable := range []string{"XDG_DATA_HOME", "DIPPER_ROOT"} {
			members = append(members, Member{Keys: []string{"mcp_servers", server, "env_vars"}, Value: variable})
		}
	}
	return addToTOML(config, members...)
}

// Remove returns a file's content without an addition, or nil if the file should
// go. What the user has written since stays. If there is none, the bytes are
// those from before Add.
func (s Setting) Remove(content []byte, added Addition) ([]byte, error) {
	switch {
	case content == nil:
		return nil, nil
	case s.Purpose == ForHooks && s.Client.SharesSettings():
		return s.Client.removeHooks(content, added.Hollows, func(e Entry) bool {
			return slices.Contains(added.Events, e.event) && e.Command == s.Client.command(e.Hook)
		})
	case s.Purpose == ForHooks && digest.Of(content) != added.Digest:
		return nil, ErrChanged
	case s.Purpose == ForHooks:
		return nil, nil
	case s.Client == Codex:
		return removeFromTOML(content, added)
	case len(added.Members) == 0:
		return content, nil
	default:
		return removeFromJSON(content, added.Members[0], added.Hollows)
	}
}
