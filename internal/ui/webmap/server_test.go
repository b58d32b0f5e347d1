package webmap

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/ui/views"
	"github.com/dipper/dipper/memory"
)

// A fixture is a new project in a real checkout, with its map being served.
type fixture struct {
	*memory.Memory
	t         *testing.T
	server    *Server
	projectID string
	// stop ends the serving, and waits until the port is free.
	stop func()
}

func serve(t *testing.T, o Options) *fixture {
	t.Helper()
	f := &fixture{t: t, Memory: &memory.Memory{Root: t.TempDir(), Dir: t.TempDir(), Caller: memory.Caller{Env: "owner", Trusted: true}, Now: time.Now}}
	_, err := gitcmd.Checkout(f.Dir).Run(t.Context(), "init", "--quiet")
	f.must(err)
	f.projectID = call(f, memory.Init, memory.InitRequest{}).ProjectID
	f.server, err = Listen(t.Context(), f.Memory, o)
	f.must(err)
	f.start()
	t.Cleanup(func() { f.stop() })
	return f
}

func (f *fixture) start() {
	// The server outlives the test's context, so that a browser can close first.
	ctx, cancel := context.WithCancel(context.WithoutCancel(f.t.Context()))
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if err := f.server.Serve(ctx); err != nil {
			f.t.Error(err)
		}
	}()
	f.stop = func() { cancel(); <-ended }
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// call runs a use case that must succeed.
func call[Q, R any](f *fixture, use func(context.Context, *memory.Memory, Q) (R, error), req Q) R {
	f.t.Helper()
	result, err := use(f.t.Context(), f.Memory, req)
	f.must(err)
	return result
}

func (f *fixture) card(title string, patch card.Patch) cards.Result {
	f.t.Helper()
	patch.Title = &title
	return call(f, cards.Create, cards.CreateRequest{Patch: patch})
}

type response struct {
	status int
	header http.Header
	body   string
}

// fetch sends a request to the fixture's server, whatever host it names.
func (f *fixture) fetch(method, host, path string) response {
	f.t.Helper()
	req, err := http.NewRequestWithContext(f.t.Context(), method, "http://"+f.server.listener.Addr().String()+path, nil)
	f.must(err)
	req.Host = host
	res, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(req)
	f.must(err)
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	f.must(err)
	return response{res.StatusCode, res.Header, string(body)}
}

func TestOnlyAReadWithTheTokenAndALoopbackHostIsAnswered(t *testing.T) {
	f := serve(t, Options{})
	f.card("A private title", card.Patch{})
	token := "/" + f.server.token
	sky := token + "/api/sky"
	for _, test := range []struct {
		method, host, path string
		want               int
	}{
		{"GET", "", sky, 200},
		{"GET", "localhost:7777", sky, 200},
		{"HEAD", "", sky, 200},
		{"GET", "", token + "/", 200},
		{"GET", "", token, 302},
		{"GET", "example.invalid", sky, 403},
		{"GET", "127.0.0.1.example.invalid", sky, 403},
		{"GET", "localhost.example.invalid:80", sky, 403},
		{"POST", "", sky, 405},
		{"PUT", "", sky, 405},
		{"DELETE", "", sky, 405},
		{"OPTIONS", "", sky, 405},
		{"GET", "", "/", 404},
		{"GET", "", "/api/sky", 404},
		{"GET", "", "/main.js", 404},
		{"GET", "", token[:len(token)-1] + "/api/sky", 404},
		{"GET", "", token + "A/api/sky", 404},
		{"GET", "", token + "/../server.go", 404},
		{"GET", "", token + "/api/unknown", 404},
	} {
		res := f.fetch(test.method, test.host, test.path)
		if res.status != test.want {
			t.Errorf("%+v got %d", test, res.status)
		}
		if shown, want := strings.Contains(res.body, "A private title"), test.want == 200 && test.method == "GET" && test.path == sky; shown != want {
			t.Errorf("%+v has the body %q", test, res.body)
		}
		if res.status >= 400 && strings.Contains(res.body, f.server.token) {
			t.Errorf("%+v gives the token away", test)
		}
		for name, want := range map[string]string{
			"Content-Security-Policy": "default-src 'none'; script-src 'self';", "Referrer-Policy": "no-referrer",
			"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff",
		} {
			if got := res.header.Get(name); !strings.HasPrefix(got, want) || strings.Contains(got, "unsafe") {
				t.Errorf("%+v has %s: %s", test, name, got)
			}
		}
	}
}

func TestEachServerHasItsOwnTokenAndPortOnLoopback(t *testing.T) {
	f := serve(t, Options{})
	other := serve(t, Options{})
	u, err := url.Parse(f.server.URL())
	f.must(err)
	if u.Hostname() != "127.0.0.1" || len(f.server.token) < 26 || f.server.token == other.server.token {
		t.Errorf("the addresses are %s and %s", u, other.server.URL())
	}
	for port, code := range map[int]string{f.server.Port(): "port-unavailable", -1: "invalid-input", 65536: "invalid-input"} {
		if _, err := Listen(t.Context(), f.Memory, Options{Port: port}); !fault.Is(err, fault.Code(code)) {
			t.Errorf("port %d: got %v, want %s", port, err, code)
		}
	}
}

func TestTheAPIAnswersAndWritesNothing(t *testing.T) {
	f := serve(t, Options{})
	c := f.card("A card", card.Patch{Purpose: new("*Why*")})
	call(f, cards.SetStatus, cards.StatusRequest{Target: cards.Target{Card: c.ID}, Status: card.Blocked, Reason: "the latest"})
	before, err := views.Head(t.Context(), f.Memory)
	f.must(err)
	for path, want := range map[string]string{
		"head":                         before,
		"project":                      `"watch":false,"northstar":null`,
		"sky?limit=-3":                 `"title":"A card"`,
		"sky?limit=9999999999999999":   `"title":"A card"`,
		"card?id=" + c.Callsign:        `{"tag":"em","children":[{"text":"Why"}]}`,
		"card?limit=1&id=" + c.ID:      `the latest"}],"timelineTotal":2`,
		"card?id=nothing":              `"code":"unknown-card"`,
		"card":                         `"code":"invalid-input"`,
		"search?id=%22card":            `"total":1`,
		"read?id=card:" + c.ID:         `"pages":1`,
		"document?id=../store.git":     `"error"`,
		"jury?id=nothing":              `"error"`,
		"tranches":                     `"tranches":[]`,
		"packets":                      `"packets":[]`,
		"pulse":                        `"waiting":0,"ready":0`,
		"sky?stage=bogus":              `"code":"invalid-input"`,
		"cards?stage=blocked&limit=-1": `"title":"A card"`,
		"card?each=-1&id=" + c.ID:      `"notesTotal":0`,
		"entry?id=note:":               `"result":{}`,
		"notes?kind=bogus":             `"code":"invalid-input"`,
		"anchored-notes":               `"notes":[]`,
		"evidence":                     `"evidence":[]`,
		"star?id=nothing":              `"error"`,
		"journey":                      `"entries":[]`,
	} {
		if res := f.fetch("GET", "", "/"+f.server.token+"/api/"+path); res.status != 200 || !strings.Contains(res.body, want) {
			t.Errorf("%s got %d %s, want %s", path, res.status, res.body, want)
		}
	}
	if after, err := views.Head(t.Context(), f.Memory); after != before {
		t.Errorf("the head moved from %s to %s (%v)", before, after, err)
	}
}
