// Package starview finds stars, and shows each with its last verdict and whether
// that still applies.
package starview
