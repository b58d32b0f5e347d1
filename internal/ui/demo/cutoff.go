package demo

import (
	_ "embed"
	"encoding/json"
	"path/filepath"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/outside/harness"
)

// transcript is a made-up conversation in Claude Code's format. The words in
// capitals stand for JSON strings.
//
//go:embed transcript.jsonl
var transcript string

const unfinishedSettings = `package settings

// Limit returns how many requests a key may make in a minute.
func Limit(limits map[string]int, key string) int {
	if limit, ok := limits[key]; ok {
		return limit
	}
	return defaultLimit
}
`

// cutOff shows work being resumed that no agent wrote down.
func (s *stage) cutOff() {
	s.scene(owner, "One command sets up the owner's agents (here, in a home folder of the demo's own)")
	s.dipper("setup", "--yes", "--harness", "claude", "--harness", "codex")

	s.scene(owner, "An agent works without ever calling Dipper, and hits its usage limit (a made-up transcript stands in for it)")
	const edited = "settings/settings.go"
	s.write(edited, unfinishedSettings)
	s.leaveTranscript(edited)
	s.dipper("conversation", "list")

	s.scene(second, "The next agent's start hook tells it the request, the failure and the last words")
	s.show(0, "{}", "hook", "start")
}

// leaveTranscript puts the transcript where Claude Code would.
func (s *stage) leaveTranscript(edited string) {
	if s.err != nil {
		return
	}
	quoted := func(value string) string {
		data, _ := json.Marshal(value) // A string always has a JSON form.
		return string(data)
	}
	top := disk.Resolved(s.at)
	filled := strings.NewReplacer(
		"CHECKOUT", quoted(top),
		"EDITED", quoted(filepath.Join(top, edited)),
		"NOW", quoted(time.Now().UTC().Format(time.RFC3339Nano)),
	).Replace(transcript)
	folder := harness.Homes{User: s.tour.Dir}.ClaudeProject(top)
	s.err = disk.Replace(filepath.Join(folder, "7c1e5b52-3f0a-4d7e-9a64-2b8d0c6f41e3.jsonl"), []byte(filled), false)
}
