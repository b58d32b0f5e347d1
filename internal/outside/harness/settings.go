package harness

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tailscale/hujson"
)

// An Entry is one of Dipper's hooks in a client's settings.
type Entry struct {
	Hook    Hook
	Command string
	Timeout time.Duration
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
		program := strings.TrimSuffix(path.Base(strings.ReplaceAll(strings.Trim(word, `"'`), `\`, "/")), ".exe")
		if program == "dipper" && len(words) > i+2 && words[i+1] == "hook" && words[i+2] == string(h) {
			return !strings.Contains(command, "--run") && !strings.Contains(command, "VERIFY_CMD=")
		}
	}
	return false
}

// Hollows remembers what was empty before Dipper's hooks went into it, byte for
// byte, so that Uninstall can tell it from what Install had to make. Its keys
// are "file", "top", "hooks" and the names of events.
type Hollows map[string]string

func parseSettings(data []byte) (*document, *container, error) {
	if blank(data) {
		data = []byte("{}\n")
	}
	d, err := parseDocument(data)
	if err != nil {
		return nil, nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	top, ok := open(&d.top, '{', 0)
	if !ok {
		return nil, nil, errors.New("it is no JSON object")
	}
	return d, top, nil
}

func blank(data []byte) bool { return len(bytes.Trim(data, blanks+byteOrderMark)) == 0 }

// Entries returns Dipper's hooks in a settings file.
func (n Name) Entries(settings []byte) ([]Entry, error) {
	_, top, err := parseSettings(settings)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	if hooks, ok := top.child(top.find("hooks"), '{'); ok {
		for _, h := range Hooks() {
			if groups, ok := hooks.child(hooks.find(n.event(h)), '['); ok {
				entries = append(entries, n.entries(groups, h)...)
			}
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

func (n Name) entries(groups *container, h Hook) []Entry {
	var entries []Entry
	for i := range groups.members {
		handlers := handlersOf(groups, i)
		for j := range handlers.members {
			handler, _ := handlers.child(j, '{')
			if command := handler.literal("command").String(); runs(command, h) {
				unit, timeout := n.clock()
				if stated := handler.literal("timeout").Float(); stated > 0 {
					timeout = time.Duration(stated * float64(unit))
				}
				group, _ := groups.child(i, '{')
				plain := len(group.members) == 1 && len(handler.members) == 3 && handler.find("timeout") >= 0
				entries = append(entries, Entry{h, command, timeout, i, j, plain})
			}
		}
	}
	return entries
}

// Install returns settings with each of Dipper's hooks that they lack, after all
// others: Codex's approval of a hook goes by its place. settings is nil if there
// is no file.
func (n Name) Install(settings []byte) ([]byte, Hollows, error) {
	d, top, err := parseSettings(settings)
	if err != nil {
		return nil, nil, err
	}
	hollows := Hollows{}
	if settings != nil && blank(settings) {
		hollows["file"] = string(settings)
	} else if settings != nil && len(top.members) == 0 {
		hollows["top"] = string(top.closing)
	}
	enter := func(parent *container, key, empty string) (*container, error) {
		existed := parent.find(key) >= 0
		if !existed {
			d.add(parent, key, empty)
		}
		c, ok := parent.child(parent.find(key), hujson.Kind(empty[0]))
		if !ok {
			return nil, fmt.Errorf("%q should be of the form %c…%c", key, empty[0], empty[1])
		}
		if existed && len(c.members) == 0 {
			hollows[key] = string(c.closing)
		}
		return c, nil
	}
	hooks, err := enter(top, "hooks", "{}")
	if err != nil {
		return nil, nil, err
	}
	for _, h := range Hooks() {
		groups, err := enter(hooks, n.event(h), "[]")
		if err != nil {
			return nil, nil, err
		}
		if len(n.entries(groups, h)) == 0 {
			unit, _ := n.clock()
			d.add(groups, "", fmt.Sprintf(`{"hooks":[{"type":"command","command":%q,"timeout":%d}]}`, n.command(h), h.Patience()/unit))
		}
	}
	return d.bytes(), hollows, nil
}

// Uninstall returns settings without Dipper's hooks, and without what was made
// only to hold them. It returns nil if that is the whole file.
func (n Name) Uninstall(settings []byte, hollows Hollows) ([]byte, error) {
	if entries, err := n.Entries(settings); err != nil || len(entries) == 0 {
		return settings, err
	}
	d, top, _ := parseSettings(settings) // Entries has parsed them.
	// spent reports whether c should go, and otherwise restores it if it was hollow.
	spent := func(c *container, key string) bool {
		was, hollow := hollows[key]
		if len(c.members) > 0 {
			return false
		}
		if hollow && strings.Trim(was, blanks) == strings.Trim(string(c.closing), blanks) {
			c.closing = hujson.Extra(was)
			c.save()
		}
		return !hollow && blank(c.closing)
	}
	hooks, _ := top.child(top.find("hooks"), '{')
	for _, h := range Hooks() {
		groups, ok := hooks.child(hooks.find(n.event(h)), '[')
		if !ok {
			continue
		}
		entries := n.entries(groups, h)
		for _, e := range slices.Backward(entries) {
			if handlers := handlersOf(groups, e.group); len(handlers.members) > 1 {
				d.remove(handlers, e.handler)
			} else {
				d.remove(groups, e.group)
			}
		}
		if len(entries) > 0 && spent(groups, n.event(h)) {
			d.remove(hooks, hooks.find(n.event(h)))
		}
	}
	if spent(hooks, "hooks") {
		d.remove(top, top.find("hooks"))
	}
	if !spent(top, "top") || !blank(d.top.BeforeExtra) || !blank(d.top.AfterExtra) {
		return d.bytes(), nil
	}
	if was, existed := hollows["file"]; existed {
		return []byte(was), nil
	}
	return nil, nil
}
