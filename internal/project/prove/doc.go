// Package prove runs a card's checks and records what came of them. Every change
// of a card's status to review or done goes through it.
package prove
