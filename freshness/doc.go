// Package freshness has the use cases that tie memory to code: running a card's
// checks and trusting them, listing evidence, preparing packets, recording
// commits, and telling why some code is as it is.
//
// What they store carries a fingerprint of the files that it rests on, so that it
// can later be shown as fresh, stale or unknown.
package freshness
