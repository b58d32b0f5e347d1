// Package jury puts a question to models of several families, each blind to the
// others, and keeps their picks and the ruling as memory.
package jury
