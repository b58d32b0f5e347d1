package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestStars gives each script a stand-in for Jev at TYPESAFE_BASE_URL, and:
//
//	starfile KEY=JSON...  write $STAR: a drivable star with these keys replaced, or dropped for KEY=
//	jev REPLY...          queue the stand-in's replies; the last one repeats
//	asked N               the stand-in has had N requests since `jev`; the last is put on stdout
//
// A REPLY is hang, a status code, a JSON body, or odds:MET,WEAKEST,R1,R2.
func TestStars(t *testing.T) {
	runScripts(t, "stars", func(env *testscript.Env) error {
		jev := new(jevStandIn)
		server := httptest.NewServer(jev)
		env.Defer(server.Close)
		env.Values["jev"] = jev
		env.Setenv("TYPESAFE_BASE_URL", server.URL)
		env.Setenv("STAR", filepath.Join(env.WorkDir, "star.json"))
		return nil
	}, map[string]scriptCommand{
		"starfile": writeStarFile,
		"jev": func(ts *testscript.TestScript, _ bool, args []string) {
			jev := ts.Value("jev").(*jevStandIn)
			jev.Lock()
			defer jev.Unlock()
			jev.replies, jev.requests = args, nil
		},
		"asked": func(ts *testscript.TestScript, _ bool, args []string) {
			jev := ts.Value("jev").(*jevStandIn)
			jev.Lock()
			defer jev.Unlock()
			if n := len(jev.requests); strconv.Itoa(n) != args[0] {
				ts.Fatalf("Jev had %d requests", n)
			} else if n > 0 {
				fmt.Fprint(ts.Stdout(), jev.requests[n-1])
			}
		},
	})
}

func writeStarFile(ts *testscript.TestScript, _ bool, args []string) {
	var star map[string]json.RawMessage
	ts.Check(json.Unmarshal([]byte(`{
		"goal": "Orders can be exported", "for_whom": "The bookkeeper",
		"requirements": ["The export has a header", "Totals add up"],
		"checks": {"The export has a header": "Read line 1 of out.csv", "Totals add up": "Run sum.sh on out.csv"},
		"out_of_scope": ["Refunds"], "stop_rule": "Stop at the first pass", "first_action": "List the columns",
		"ground_truth": ["The branch is export"]
	}`), &star))
	for _, arg := range args {
		key, value, _ := strings.Cut(arg, "=")
		star[key] = json.RawMessage(value)
		if value == "" {
			delete(star, key)
		}
	}
	data, err := json.Marshal(star)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.Getenv("STAR"), data, 0o600))
}

// A jevStandIn speaks TypeSafe's protocol, and takes only the key "made-up".
type jevStandIn struct {
	sync.Mutex
	replies, requests []string
}

func (j *jevStandIn) next(request string) string {
	j.Lock()
	defer j.Unlock()
	j.requests = append(j.requests, request)
	if len(j.replies) == 0 {
		return "400"
	}
	return j.replies[min(len(j.requests), len(j.replies))-1]
}

func (j *jevStandIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	reply := j.next(string(body))
	if r.Method != http.MethodPost || r.URL.Path != "/v1/systemone" {
		reply = "404"
	} else if r.Header.Get("Authorization") != "Bearer made-up" {
		reply = "401"
	}
	odds, isOdds := strings.CutPrefix(reply, "odds:")
	switch status, err := strconv.Atoi(reply); {
	case reply == "hang":
		<-r.Context().Done()
	case err == nil:
		w.Header().Set("Retry-After-Ms", "1")
		w.Header().Set("X-Typesafe-Request-Id", "req-7")
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"error": {"message": "refused %s"}}`, r.Header.Get("Authorization"))
	case isOdds:
		n := strings.Split(odds, ",")
		fmt.Fprintf(w, `{"model": "jev-1.13.0", "usage": {"input_tokens": 90, "output_tokens": 20}, "answers": {
			"met": {"type": "noul", "noul": %s},
			"progress": {"type": "score", "score": 1.8, "confidence": 0.8},
			"weakest": {"type": "choice", "choice": %q, "confidence": 0.7},
			"r1": {"type": "noul", "noul": %s}, "r2": {"type": "noul", "noul": %s}}}`, n[0], n[1], n[2], n[3])
	default:
		fmt.Fprint(w, reply)
	}
}
