package input

import (
	"bytes"
	"crypto/rand"
	"runtime"
	"strings"
	"testing"

	"github.com/dipper/dipper/internal/base/fault"
)

func TestAnEndlessStreamTakesLittleMoreMemoryThanItsLimit(t *testing.T) {
	const limit = 16 << 20
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := ReadFile("-", rand.Reader, "a test", limit)
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; !fault.Is(err, fault.CodeTooLarge) || taken > limit*5/4 {
		t.Errorf("took %d bytes, and gave %v", taken, err)
	}
}

func TestAStreamOfJustTheLimitIsReadWhole(t *testing.T) {
	whole := []byte(strings.Repeat("0123456789", 2000))
	got, err := ReadRest(bytes.NewReader(whole[7:]), whole[:7], 0, int64(len(whole)))
	if err != nil || !bytes.Equal(got, whole) {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
}
