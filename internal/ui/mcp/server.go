// Package mcp serves the daily loop to agents over the Model Context Protocol.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/memory"
)

const instructions = "Dipper is this project's memory. Call orient first, start a card before working on it, " +
	"checkpoint what the next agent would need, and hand off before you stop. " +
	"Where a result names a command such as `dipper read REF` or `dipper card list`, use the tool of that name."

// Serve answers one client on in and out, until it hangs up or ctx ends.
func Serve(ctx context.Context, m memory.Memory, in io.ReadCloser, out io.WriteCloser) error {
	// A client may relay anyone's text, so the commands that it stores wait for approval.
	m.Caller.Trusted = false
	server := sdk.NewServer(&sdk.Implementation{Name: "dipper", Title: "Dipper", Version: memory.ThisBuild().Version},
		&sdk.ServerOptions{Instructions: instructions})
	for _, t := range tools() {
		server.AddTool(t.definition, func(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return t.serve(ctx, m, call), nil
		})
	}
	// Twice the limit, so that a request that is too large is refused in words.
	err := server.Run(ctx, &draining{Transport: &sdk.IOTransport{Reader: in, Writer: out, MaxLineLength: 2 * input.MaxRequest}})
	if err == nil || ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return fault.Usage(fault.CodeMcp, "the MCP connection broke: %w", err).WithHint("let an MCP client start `dipper mcp`; it reads JSON-RPC, one message a line")
}

// A tool is one use case, as a client sees it.
type tool struct {
	definition *sdk.Tool
	answer     func(ctx context.Context, m *memory.Memory, arguments []byte) (string, error)
}

// missingStoreHint replaces advice to start again, since a server most often lacks only its variable.
const missingStoreHint = "do not start a new project. Tell the owner that this server may have been started without DIPPER_ROOT: " +
	"Codex passes it on only if env_vars names it, which `dipper setup` sees to"

// serve answers one call. A refusal is a result and no protocol error, so that
// the model reads its hint.
func (t tool) serve(ctx context.Context, m memory.Memory, call *sdk.CallToolRequest) (result *sdk.CallToolResult) {
	var warnings []string
	m.Warn = func(message string) { warnings = append(warnings, "warning: "+message) }
	if client := call.ClientInfo(); client != nil {
		m.Caller.Agent = actorOf(client.Name)
	}
	reply := func(said string, err error) *sdk.CallToolResult {
		if err != nil {
			f := fault.From(err)
			if f.Code == fault.CodeStoreMissing {
				f.Hint = missingStoreHint
			}
			said = text.Join("\nhint: ", fmt.Sprintf("error (%s): %s", f.Code, f.Error()), f.Hint)
		}
		said = text.Safe(strings.Join(append([]string{said}, warnings...), "\n"))
		return &sdk.CallToolResult{IsError: err != nil, Content: []sdk.Content{&sdk.TextContent{Text: said}}}
	}
	defer func() {
		if cause := recover(); cause != nil {
			result = reply("", fmt.Errorf("%s crashed: %v", t.definition.Name, cause))
		}
	}()
	return reply(t.answer(ctx, &m, call.Params.Arguments))
}

// actorOf returns the name that a client's shell commands write under, so that
// a work session opened through one way in is resumed through the other.
func actorOf(client string) string {
	if name := strings.TrimSuffix(text.Slug(text.Clip(client, 60)), "-mcp-client"); name != "" {
		return name
	}
	return "agent"
}
