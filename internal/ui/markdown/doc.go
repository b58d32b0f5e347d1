// Package markdown parses stored Markdown, and turns it into a tree of elements
// from which the map builds its page.
package markdown
