// Package scenario has the tests that need several use cases, a clock that they
// can move, or several machines.
package scenario
