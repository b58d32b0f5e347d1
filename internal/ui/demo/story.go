package demo

import (
	_ "embed"
	"path/filepath"

	"github.com/dipper/dipper/internal/base/fault"
)

//go:embed manifest.json
var manifest string

const (
	owner  = "owner"
	first  = "claude-code"
	second = "codex"
)

func suggestions() []string {
	return []string{
		"dipper orient",
		"dipper card show bucket",
		"dipper card history bucket",
		"dipper evidence",
		"dipper search goroutine",
		"dipper conversation list",
		"dipper start --next",
	}
}

func (s *stage) play() {
	s.plan()
	s.begin()
	s.resume()
	s.prove()
	s.review()
	s.age()
	s.cutOff()
}

func (s *stage) plan() {
	s.scene(owner, "The owner plans rate limiting for a small API gateway")
	s.git("init", "--quiet", "--initial-branch=main")
	s.write("go.mod", "module gateway\n\ngo 1.22\n")
	s.write("server/server.go", "package server\n\n// Timeout is how many seconds a request may take.\nconst Timeout = 30\n")
	s.commit("Start the gateway")
	s.show(0, manifest, "init", "--from", "-")
	s.dipper("card", "tree")
	s.dipper("trust", "--all")
}

func (s *stage) begin() {
	s.scene(first, "An agent starts cold, takes a card, and runs out of quota halfway")
	s.dipper("start", "--next")
	s.git("switch", "--quiet", "--create", "limiter")
	s.write("limit/bucket.go", "package limit\n\n// A Bucket holds the tokens of one key.\ntype Bucket struct{ tokens float64 }\n")
	s.commit("Add the token bucket")
	s.dipper("checkpoint", "The bucket takes tokens",
		"--dead-end", "One ticker per key leaked a goroutine for every key ever seen",
		"--decision", "Refill lazily, from the time since the last request")
	s.dipper("note", "add", "Requests time out after 30 seconds, so never make one wait for a token", "--path", "server/server.go")
	s.dipper("handoff", "Taking works; refill is designed but not written", "--commit", "HEAD",
		"--next", "Write Refill in limit/bucket.go, with the clock passed in",
		"--question", "Should admin keys be exempt from the limit?")
}

func (s *stage) resume() {
	s.scene(second, "Another agent, in another worktree, knows none of that. One command tells it")
	other := filepath.Join(s.tour.Dir, "gateway-2")
	s.git("worktree", "add", "--quiet", "-b", "refill", other)
	s.at = other
	s.dipper("start", "--next")
}

// bucket returns limit/bucket.go with a Refill that takes parameters and reads the time as now.
func bucket(parameters, now string) string {
	return `package limit

import "time"

// A Bucket holds the tokens of one key.
type Bucket struct {
	tokens float64
	filled time.Time
}

// Refill adds the tokens earned since it was last called.
func (b *Bucket) Refill(` + parameters + `) {
	b.tokens, b.filled = b.tokens+` + now + `.Sub(b.filled).Seconds(), ` + now + `
}
`
}

func (s *stage) prove() {
	s.scene(second, `It says "done" too soon. Dipper runs the card's check, and refuses`)
	s.write("limit/bucket.go", bucket("", "time.Now()"))
	s.show(fault.ExitNo, "", "handoff", "Refill is written", "--status", "done")

	s.scene(second, `With the clock passed in, "done" is proven`)
	s.write("limit/bucket.go", bucket("now time.Time", "now"))
	s.commit("Refill the bucket lazily")
	s.dipper("handoff", "Refill is written, and takes the time as an argument", "--status", "done", "--commit", "HEAD")
}

func (s *stage) review() {
	s.scene(owner, "The owner sees what waits on them")
	s.at = s.tour.Checkout
	s.git("merge", "--quiet", "--ff-only", "refill")
	s.dipper("inbox")
	s.dipper("card", "accept", "bucket")
	s.dipper("orient")
}

func (s *stage) age() {
	s.scene(owner, "The owner shortens the timeout, and the note about it no longer passes for true")
	s.write("server/server.go", "package server\n\n// Timeout is how many seconds a request may take.\nconst Timeout = 10\n")
	s.commit("Shorten the timeout")
	s.dipper("note", "list", "--kind", "observation")
}
