// Package stars has the use cases of stars. A star is a finish line: a goal with a
// short list of observable requirements, and a gate that tells whether they hold.
package stars
