// Package skills holds Dipper's Agent Skills: its manual for coding agents.
package skills

import (
	"embed"
	"io/fs"
)

//go:embed dipper*
var files embed.FS

// FS returns the skills. Each is a folder of its own name with a SKILL.md in it.
func FS() fs.FS { return files }
