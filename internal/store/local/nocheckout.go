package local

import "path/filepath"

// NoCheckout is a folder that never exists. It stands for the checkout of a
// project that has none on this machine.
func (h Home) NoCheckout() string { return filepath.Join(string(h), "no-checkout") }
