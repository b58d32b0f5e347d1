// Package doubt says what a passing check is worth. A check can exit 0 and
// still show nothing: its exit status may hide a failure, it may have run no
// test, or the work may have weakened it.
//
// A sound check must raise no doubt, or people learn to ignore them. So where a
// rule here cannot tell, it stays silent.
package doubt

import (
	"fmt"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

// A Kind is one reason to doubt a pass.
type Kind string

// The kinds of doubt.
const (
	HiddenFailure Kind = "hidden-failure"
	NoTests       Kind = "no-tests"
	Weakened      Kind = "weakened"
)

// A Doubt is a reason why a card's passing checks may not show that it is done.
type Doubt struct {
	Kind Kind `json:"kind"`
	// Text says it in a sentence.
	Text string `json:"text"`
}

// String returns the sentence.
func (d Doubt) String() string { return d.Text }

// RanNoTest is the doubt about a check whose output said that no test ran.
func RanNoTest(check string) Doubt {
	return Doubt{NoTests, fmt.Sprintf("The check %s ran no test.", quoted(check))}
}

// quoted shows code on one line. A line break in it stays visible, since it may be the fault.
func quoted(code string) string {
	return "`" + text.Line(strings.ReplaceAll(strings.TrimSpace(code), "\n", `\n`), 100) + "`"
}
