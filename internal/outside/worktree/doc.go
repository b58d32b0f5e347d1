// Package worktree reads the files of a git checkout, to take fingerprints and to
// compare them with what is there now.
package worktree
