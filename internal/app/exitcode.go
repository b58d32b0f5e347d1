package app

import "github.com/dipper/dipper/internal/fault"

// exitCode is that of a result which answers yes or no.
func exitCode(yes bool) int {
	if yes {
		return 0
	}
	return fault.ExitNo
}
