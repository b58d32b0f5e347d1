// Package herdr carries the manifest of Dipper's plugin for Herdr into the binary.
package herdr

import _ "embed" // For the manifest.

//go:embed herdr-plugin.toml
var manifest string

// Manifest returns the text of herdr-plugin.toml. Its commands look for dipper on PATH.
func Manifest() string { return manifest }
