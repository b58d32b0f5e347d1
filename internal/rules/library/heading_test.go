package library

import (
	"testing"

	"github.com/dipper/dipper/internal/rules/event"
)

func TestTheTitleIsNoKeyOfTheFrontMatter(t *testing.T) {
	for content, want := range map[string]string{
		"---\nstatus: accepted\n---\n\n# Use SQLite\n":                   "Use SQLite",
		"---\nname: t\ndescription: \"Never mock\"\n---\nTests are real": "Never mock",
		"---\ndescription: >-\n  folded\n---\nProse":                     "Prose",
		"---\nA rule above, and none below":                              "A rule above, and none below",
	} {
		var d Document
		d.Text.Set(event.Event{}, nil, content)
		if got := d.Title(); got != want {
			t.Errorf("the title of %q is %q", content, got)
		}
	}
}

func TestADecisionRecordSaysIfItIsWithdrawn(t *testing.T) {
	for content, want := range map[string]string{
		"---\nstatus: \"superseded by 0002\"\n---\n# Use MySQL":        "superseded by 0002",
		"# 1. Use MySQL\n\n## Status\n\nSuperseded by 2\n\n## Context": "Superseded by 2",
		"# Use MySQL\n\n* **Status:** Deprecated\n":                    "Deprecated",
		"## Status\n\nAccepted\n\nRejected options follow":             "",
		"# Errors\n\nRejected requests get a status: 429":              "",
	} {
		if got := Withdrawn(content); got != want {
			t.Errorf("%q is withdrawn: %q", content, got)
		}
	}
}
