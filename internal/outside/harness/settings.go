package harness

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
)

// An Entry is one of Dipper's hooks in a client's settings.
type Entry struct {
	Hook    Hook
	Command string
	Timeout time.Duration
	// event is the client's name for the moment at which it runs.
	event string
	// group and handler are its place among its event's hooks.
	group, handler int
	// plain is true if it has only the keys that Install writes.
	plain bool
}

// Rushed reports whether the client would end the hook before its own deadline.
func (e Entry) Rushed() bool {
	return e.Timeout <= e.Hook.Deadline() && !strings.Contains(e.Command, "--timeout")
}

// runs reports whether a command line is Dipper's hook h, however dipper is
// found. One with --run is a gate of the user's own.
func runs(command string, h Hook) bool {
	words := strings.Fields(command)
	for i, word := range words {
		if isDipper(word) && len(words) > i+2 && words[i+1] == "hook" && words[i+2] == string(h) {
			return !strings.Contains(command, "--run") && !strings.Contains(command, "VERIFY_CMD=")
		}
	}
	return false
}

// isDipper reports whether a program's name or path, perhaps in quotes, is Dipper's.
func isDipper(program string) bool {
	program = strings.ReplaceAll(strings.Trim(program, `"'`), `\`, "/")
	return strings.TrimSuffix(path.Base(program), ".exe") == "dipper"
}

// Entries returns Dipper's hooks in a settings file.
func (n Name) Entries(settings []byte) ([]Entry, error) {
	if !n.SharesSettings() {
		return n.ownEntries(settings), nil
	}
	s, err := openJSON(settings)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, b := range n.bindings() {
		if groups, ok := s.at('[', "hooks", b.event); ok {
			entries = append(entries, n.entries(groups, b)...)
		}
	}
	return entries, nil
}

func handlersOf(groups *container, i int) *container {
	if group, ok := groups.child(i, '{'); ok {
		if handlers, ok := group.child(group.find("hooks"), '['); ok {
			return handlers
		}
	}
	return &container{}
}

func (n Name) entries(groups *container, b binding) []Entry {
	var entries []Entry
	for i := range groups.members {
		handlers := handlersOf(groups, i)
		for j := range handlers.members {
			handler, _ := handlers.child(j, '{')
			command := handler.literal("command").String()
			if !runs(command, b.hook) {
				continue
			}
			unit, timeout := n.clock()
			if stated := handler.literal("timeout").Float(); stated > 0 {
				timeout = time.Duration(stated * float64(unit))
			}
			group, _ := groups.child(i, '{')
			plain := len(group.members) == 1 && len(handler.members) == 3 && handler.find("timeout") >= 0
			entries = append(entries, Entry{b.hook, command, timeout, b.event, i, j, plain})
		}
	}
	return entries
}

// Install returns settings with the start hook and the stop hook. settings is
// nil if there is no file.
func (n Name) Install(settings []byte) ([]byte, Hollows, error) {
	after, added, err := n.addHooks(settings, n.bindings()[:2])
	return after, added.Hollows, err
}

// addHooks adds each of the hooks that settings lack, after all others: Codex's
// approval of a hook goes by its place.
func (n Name) addHooks(settings []byte, bindings []binding) ([]byte, Addition, error) {
	s, err := openJSON(settings)
	if err != nil {
		return nil, Addition{}, err
	}
	added := Addition{Hollows: s.hollows}
	for _, b := range bindings {
		groups, err := s.makeList("hooks", b.event)
		if err != nil {
			return nil, Addition{}, err
		}
		if len(n.entries(groups, b)) == 0 {
			s.add(groups, "", n.group(b))
			added.Events = append(added.Events, b.event)
		}
	}
	return s.bytes(), added, nil
}

// group returns the JSON of a binding.
func (n Name) group(b binding) string {
	matcher := ""
	if b.tools != "" {
		matcher = fmt.Sprintf(`"matcher":%q,`, b.tools)
	}
	unit, _ := n.clock()
	return fmt.Sprintf(`{%s"hooks":[{"type":"command","command":%q,"timeout":%d}]}`, matcher, n.command(b.hook), b.hook.Patience()/unit)
}

// Uninstall returns settings without any of Dipper's hooks, and without what
// was made only to hold them. It returns nil if that is the whole file.
func (n Name) Uninstall(settings []byte, hollows Hollows) ([]byte, error) {
	return n.removeHooks(settings, hollows, func(Entry) bool { return true })
}

// removeHooks is Uninstall for the entries that are chosen.
func (n Name) removeHooks(settings []byte, hollows Hollows, chosen func(Entry) bool) ([]byte, error) {
	entries, err := n.Entries(settings)
	if err != nil || !slices.ContainsFunc(entries, chosen) {
		return settings, err
	}
	s, _ := openJSON(settings) // Entries has parsed them.
	s.hollows = hollows
	for _, e := range slices.Backward(entries) {
		if !chosen(e) {
			continue
		}
		groups, _ := s.at('[', "hooks", e.event)
		if handlers := handlersOf(groups, e.group); len(handlers.members) > 1 {
			s.remove(handlers, e.handler)
		} else {
			s.remove(groups, e.group)
		}
		s.prune("hooks", e.event)
	}
	return s.remains(), nil
}
