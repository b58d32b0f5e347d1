// Package views has the reads and writes that only the workspace, the map and
// shell completion need. They are no part of the Go API.
package views
