package project

import "github.com/dipper/dipper/internal/base/fault"

// ExitCode is that of a result which answers yes or no.
func ExitCode(yes bool) int {
	if yes {
		return 0
	}
	return fault.ExitNo
}
