package herdr

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/proc"
	"github.com/dipper/dipper/internal/base/text"
)

const (
	// patience is how long Herdr gets to answer.
	patience = 5 * time.Second
	// longestReply is Herdr's own limit on a message.
	longestReply = 1 << 20
)

// The variables in which the action tells the popup what it was opened for. A popup has no pane of its own.
const (
	paneVariable = "DIPPER_HERDR_PANE"
	dirVariable  = "DIPPER_HERDR_DIR"
)

// A Host is the Herdr that started this process.
type Host struct {
	program, socket string
	// pane is the pane that had the focus, and dir its folder at that moment. Either may be empty.
	pane, dir string
	inPlugin  bool
}

// Around returns the host that the environment tells of.
func Around(getenv func(string) string) Host {
	var focus struct {
		Pane      string `json:"focused_pane_id"`
		Dir       string `json:"focused_pane_cwd"`
		Workspace string `json:"workspace_cwd"`
	}
	// Every key is optional, so a context that cannot be read is one that says nothing.
	_ = json.Unmarshal([]byte(getenv("HERDR_PLUGIN_CONTEXT_JSON")), &focus)
	return Host{
		program: cmp.Or(getenv("HERDR_BIN_PATH"), "herdr"), socket: getenv("HERDR_SOCKET_PATH"),
		pane:     cmp.Or(getenv(paneVariable), focus.Pane, getenv("HERDR_PANE_ID")),
		dir:      cmp.Or(getenv(dirVariable), focus.Dir, focus.Workspace),
		inPlugin: getenv("HERDR_PLUGIN_ID") != "",
	}
}

// Check refuses to go on in a process that Herdr did not start for a plugin.
func (h Host) Check() error {
	if h.inPlugin {
		return nil
	}
	return fault.Usage(fault.CodeNotInHerdr, "this command is for Herdr to run").
		WithHint("run `herdr plugin link \"$(dipper herdr path)\"`, then `herdr plugin action invoke %s.open`", pluginID)
}

// Open asks Herdr for the popup, for the pane that has the focus.
func (h Host) Open(ctx context.Context) error {
	if err := h.Check(); err != nil {
		return err
	}
	_, err := h.run(ctx, "plugin", "pane", "open", "--plugin", pluginID, "--entrypoint", entrypoint,
		"--env", paneVariable+"="+h.pane, "--env", dirVariable+"="+h.dir)
	return err
}

// A reply is Herdr's answer, on its command line or its socket.
type reply struct {
	Result *struct {
		Pane pane `json:"pane"`
	} `json:"result"`
	Error *struct {
		Code    string `json:"code"`
		Message string `json:"message"`
	} `json:"error"`
}

func (r reply) refusal() error {
	if r.Error.Code == "ui_busy" {
		return fault.Conflict(fault.CodeHerdrBusy, "Herdr has another dialog open").WithHint("close it, then try again")
	}
	return trouble("Herdr refused: %s", text.Line(cmp.Or(r.Error.Message, r.Error.Code), 300))
}

func trouble(format string, args ...any) error {
	return fault.Environment(fault.CodeHerdrFailed, format, args...).WithHint("see `herdr plugin log list --plugin %s`", pluginID)
}

// run calls Herdr's command line, and returns what it printed.
func (h Host) run(ctx context.Context, args ...string) (string, error) {
	r := proc.Run(ctx, proc.Command{Args: append([]string{h.program}, args...), Timeout: patience, Keep: longestReply, Apart: true})
	if r.Passed() {
		return r.Output.String(), nil
	}
	var said reply
	if json.Unmarshal([]byte(r.Stderr.String()), &said) == nil && said.Error != nil {
		return "", said.refusal()
	}
	return "", trouble("%s", text.Join(": ", "herdr "+strings.Join(args[:2], " "), r.Outcome(), text.Line(r.Stderr.String(), 300)))
}

// paste sends text to the pane through the socket, which unlike the command
// line marks it as a paste. With no keys, nothing is pressed after it.
func (h Host) paste(ctx context.Context, s string) error {
	conn, err := (&net.Dialer{Timeout: patience}).DialContext(ctx, "unix", h.socket)
	if err != nil {
		return trouble("Herdr's socket cannot be reached: %w", err)
	}
	defer conn.Close()

	type params struct {
		Pane string `json:"pane_id"`
		Text string `json:"text"`
	}
	request := struct {
		ID     string `json:"id"`
		Method string `json:"method"`
		Params params `json:"params"`
	}{"dipper", "pane.send_input", params{h.pane, s}}
	var said reply
	err = conn.SetDeadline(time.Now().Add(patience))
	if err == nil {
		err = json.NewEncoder(conn).Encode(request)
	}
	if err == nil {
		err = json.NewDecoder(io.LimitReader(conn, longestReply)).Decode(&said)
	}
	switch {
	case err == nil && said.Error != nil:
		return said.refusal()
	case err == nil && said.Result == nil:
		err = errors.New("its reply has no result")
	case err == nil:
		return nil
	}
	return fault.Environment(fault.CodeHerdrFailed, "Herdr did not confirm the paste: %w", err).WithHint("look at the agent's draft before you try again")
}
