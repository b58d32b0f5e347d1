// Package juryview shows a jury's run, as JSON and as text.
package juryview
