package project

// A Health is the outcome of one of doctor's checks.
type Health string

// The outcomes of a check.
const (
	Healthy Health = "ok"
	Warning Health = "warning"
	Failing Health = "problem"
)

// A Finding is what one of doctor's checks found.
type Finding struct {
	Name   string `json:"name"`
	Status Health `json:"status"`
	Detail string `json:"detail"`
	// Mend says what to do about a warning or a problem.
	Mend string `json:"mend,omitempty"`
	// Fixed is true if --fix has just mended it.
	Fixed bool `json:"fixed,omitempty"`
}
