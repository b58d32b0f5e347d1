// Package cards has the use cases of planning: cards, tranches, the queue and
// manifests, and the inbox and log in which an owner follows the work.
//
// A card is one outcome: what it is for, what it must not break, and how to tell
// that it is done. A request may name a card by its callsign, an alias or the
// start of its id.
package cards
