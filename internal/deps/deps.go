//go:build deps

// Package deps keeps in go.mod the modules that features in progress are about to use.
package deps

import (
	_ "charm.land/bubbles/v2/textarea"
	_ "charm.land/bubbles/v2/textinput"
	_ "charm.land/bubbles/v2/viewport"
	_ "charm.land/bubbletea/v2"
	_ "charm.land/lipgloss/v2"
	_ "github.com/charmbracelet/x/ansi"
	_ "github.com/chromedp/chromedp"
	_ "github.com/cli/go-gh/v2/pkg/api"
	_ "github.com/cli/go-gh/v2/pkg/auth"
	_ "github.com/cli/go-gh/v2/pkg/browser"
	_ "github.com/cli/go-gh/v2/pkg/repository"
	_ "github.com/creack/pty"
	_ "github.com/google/jsonschema-go/jsonschema"
	_ "github.com/hinshun/vt10x"
	_ "github.com/modelcontextprotocol/go-sdk/mcp"
	_ "github.com/spf13/cobra/doc"
	_ "github.com/yuin/goldmark"
	_ "go.yaml.in/yaml/v3"
	_ "pgregory.net/rapid"
)
