// Package briefing gathers from the index and the checkout what a card's brief or
// packet draws on. The rules in session decide what fits.
package briefing
