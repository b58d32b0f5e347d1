// Package recording asks git what a commit changed, and follows recorded commits
// through rebases and squashes.
package recording
