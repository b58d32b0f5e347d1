package jev

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/dipper/dipper/internal/rules/star"
)

func TestDotenv(t *testing.T) {
	got := parseDotenv("# A=no\nA=1\nexport B = 'two # words' # note\nC=\"3\"\nD=4#5\t# note\nE= # none\n")
	for name, want := range map[string]string{"A": "1", "B": "two # words", "C": "3", "D": "4#5", "E": ""} {
		if got[name] != want {
			t.Errorf("%s is %q, want %q", name, got[name], want)
		}
	}
}

func TestSettings(t *testing.T) {
	for _, s := range []Settings{
		{Threshold: "0"}, {Threshold: "60"}, {Threshold: "NaN"}, {Threshold: "high"}, {Timeout: "0"}, {Timeout: "-1"},
		{Timeout: "soon"}, {BaseURL: "127.0.0.1:1"}, {BaseURL: "file:///x"},
	} {
		if _, err := s.Client(); err == nil {
			t.Errorf("%+v was taken", s)
		}
	}
	if c, err := (Settings{BaseURL: "http://127.0.0.1:1/v1/systemone/"}).Client(); err != nil || c.endpoint.String() != "http://127.0.0.1:1/v1/systemone" {
		t.Errorf("the endpoint's own address gives %+v, %v", c, err)
	}
	for timeout, want := range map[string]time.Duration{"": 10 * time.Second, "2.5": 2500 * time.Millisecond, "1m": time.Minute} {
		c, err := Settings{Timeout: timeout, BaseURL: "http://127.0.0.1:1/proxy/v1/"}.Client()
		if err != nil || c.timeout != want || c.endpoint.String() != "http://127.0.0.1:1/proxy/v1/systemone" {
			t.Errorf("%q gives %+v, %v", timeout, c, err)
		}
	}
}

// standIn returns a client of a server on loopback, and the pauses that it takes.
func standIn(t *testing.T, handle http.HandlerFunc) (*Client, *[]time.Duration) {
	t.Helper()
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	c, err := Settings{Key: "made-up-key", BaseURL: server.URL}.Client()
	if err != nil {
		t.Fatal(err)
	}
	var pauses []time.Duration
	c.pause = func(_ context.Context, d time.Duration) error {
		pauses = append(pauses, d)
		return nil
	}
	return c, &pauses
}

func TestPausesFollowTheServerWithinReason(t *testing.T) {
	for _, c := range []struct {
		header, value string
		least, most   time.Duration
	}{
		{"Retry-After", "7", 7 * time.Second, 7 * time.Second},
		{"Retry-After-Ms", "20", 20 * time.Millisecond, 20 * time.Millisecond},
		{"Retry-After", "Mon, 02 Jan 2006 15:04:05 GMT", 0, 0},
		{"Retry-After", "3600", 750 * time.Millisecond, time.Second},
		{"Retry-After", "later", 750 * time.Millisecond, time.Second},
	} {
		client, pauses := standIn(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set(c.header, c.value)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		_, err := client.post(t.Context(), nil)
		if err == nil || len(*pauses) != 2 || (*pauses)[1] < c.least || (*pauses)[1] > c.most {
			t.Errorf("%+v: paused for %v, then %v", c, *pauses, err)
		}
	}
}

func TestADroppedConnectionIsRetried(t *testing.T) {
	client, pauses := standIn(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	if _, err := client.post(t.Context(), nil); err == nil || len(*pauses) != 2 {
		t.Errorf("paused for %v, then %v", *pauses, err)
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	client, _ := standIn(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/elsewhere" {
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		}
	})
	if _, err := client.post(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "307") {
		t.Errorf("got %v", err)
	}
}

func TestEveryShapeOfErrorIsRead(t *testing.T) {
	for body, want := range map[string]string{
		`{"error":"a"}`: "a", `{"error":{"message":"b"}}`: "b", `{"message":"c"}`: "c", `{"detail":"d"}`: "d",
		`{"detail":{"message":"e"}}`: "e", `{"detail":[{"loc":["body",0],"msg":"f"},{"msg":"g"}]}`: "body.0: f; g", "Bad Gateway": "Bad Gateway",
	} {
		if got := complaint([]byte(body)); got != want {
			t.Errorf("%s gives %q, want %q", body, got, want)
		}
	}
}

func TestARequestFitsAndSaysWhatWasLeftOut(t *testing.T) {
	s := star.Example()
	many := make([]string, 5000)
	for i := range many {
		many[i] = fmt.Sprintf("line %d passed", i)
	}
	for _, c := range []struct {
		name, state    string
		evidence, kept []string
		leftOut        string
	}{
		{"small", "state", []string{"one", "two"}, []string{"state", "- one\n- two"}, ""},
		{"many lines", "state", many, []string{"state", "line 4998 passed\n- line 4999 passed"}, "the oldest"},
		{"long state", "head" + strings.Repeat("界\x01", 1<<18) + "tail", []string{"one"}, []string{"head", "tail", "one"}, "middle of the state"},
		{"long line", "", []string{"old", "head" + strings.Repeat("x", 1<<18) + "tail", "new"}, []string{"old", "head", "tail", "new"}, "1 long line"},
		{"both", strings.Repeat("x ", 1<<18) + "tail", many, []string{"tail", "line 4999"}, "evidence, and"},
	} {
		d := star.Dossier{Standings: s.Standings(star.Verdict{}), State: c.state, Evidence: c.evidence}
		r := new(Client).request(s, d.Open())
		leftOut, err := r.fill(d)
		if err != nil || !strings.Contains(leftOut, c.leftOut) || (leftOut == "") != (c.leftOut == "") {
			t.Errorf("%s: left out %q, %v", c.name, leftOut, err)
		}
		if size := weigh(r.State) + weigh(r.Questions[askWeakest]); size > stateLimit || !utf8.ValidString(r.State.Evidence) {
			t.Errorf("%s: the state weighs %d", c.name, size)
		}
		for _, part := range append(c.kept, leftOut) {
			if !strings.Contains(r.State.Evidence, part) {
				t.Errorf("%s: %q was not sent", c.name, part)
			}
		}
	}
}

func TestAStarOverTheLimitIsNotSent(t *testing.T) {
	client, _ := standIn(t, func(http.ResponseWriter, *http.Request) { t.Error("it was sent") })
	s := star.Example()
	s.Goal = strings.Repeat("x", stateLimit)
	if o, report, err := client.Judge(t.Context(), s, star.Dossier{}); err == nil || report != nil || o.Met {
		t.Errorf("got %+v, %+v, %v", o, report, err)
	}
}

func TestOpinion(t *testing.T) {
	const holds, unproven, disputed = star.Holds, star.Unproven, star.Disputed
	for _, c := range []struct {
		name                 string
		probability, r1, r2  float64
		chosen, weakest      int
		met                  bool
		statusOf1, statusOf2 star.Status
	}{
		{"at the threshold", 0.6, 0.9, 0.8, 0, 2, true, holds, holds},
		{"under it", 0.599, 0.9, 0.8, 0, 2, false, holds, holds},
		{"one no", 0.9, 0.9, 0.5, 0, 2, false, holds, unproven},
		{"its choice stands", 0.1, 0.4, 0.1, 1, 1, false, unproven, unproven},
		{"its choice is contradicted", 0.1, 0.9, 0.1, 1, 2, false, disputed, unproven},
	} {
		o := Answer{Probability: c.probability, Threshold: 0.6, Weakest: c.chosen, Requirements: []Odds{{1, c.r1}, {2, c.r2}}}.opinion()
		if o.Met != c.met || o.Weakest != c.weakest || !reflect.DeepEqual(o.Statuses, map[int]star.Status{1: c.statusOf1, 2: c.statusOf2}) {
			t.Errorf("%s: got %+v", c.name, o)
		}
	}
}
