package proc

import (
	"fmt"
	"strings"
)

// Output is the head and the tail of what a command printed.
type Output struct {
	keep       int
	head, tail []byte
	total      int
}

// Write implements io.Writer.
func (o *Output) Write(p []byte) (int, error) {
	o.total += len(p)
	n := min(len(p), o.keep-len(o.head))
	o.head = append(o.head, p[:n]...)
	o.tail = append(o.tail, p[n:]...)
	if len(o.tail) > 2*o.keep {
		o.tail = append(o.tail[:0], o.tail[len(o.tail)-o.keep:]...)
	}
	return len(p), nil
}

// Cut reports whether some of the middle was dropped.
func (o Output) Cut() bool { return o.total > 2*o.keep }

// String returns the output as valid UTF-8, with a line in place of what was
// dropped. It is cut between words where it can be, so that no half of a
// credential is left for masking to miss.
func (o Output) String() string {
	if !o.Cut() {
		return strings.ToValidUTF8(string(o.head)+string(o.tail), "\ufffd")
	}
	head := string(o.head)
	tail := string(o.tail[len(o.tail)-o.keep:])
	if i := strings.LastIndexAny(head, " \n"); i >= len(head)/2 {
		head = head[:i]
	}
	if i := strings.IndexAny(tail, " \n"); i >= 0 && i < len(tail)/2 {
		tail = tail[i+1:]
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[%d bytes left out]\n%s", head, o.total-len(head)-len(tail), tail), "\ufffd")
}
