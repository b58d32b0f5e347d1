package card

import (
	"strings"
	"testing"

	"github.com/dipper/dipper/internal/base/digest"
)

// People have written callsigns down, so the rule and its stars are frozen.
func TestCallsignsNeverChange(t *testing.T) {
	if got := Callsign("00000000000000000000000000000000") + " " + digest.Of(strings.Fields(starNames)); got != "sargas-v34h 9c95d0645502f798" {
		t.Fatalf("got %s", got)
	}
}
