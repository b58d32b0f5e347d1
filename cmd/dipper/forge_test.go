//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

// A forge stands in for a GitHub Enterprise host on loopback: the few calls of
// its API that Dipper makes, and real `git http-backend` behind Basic
// authentication. The user is "owner", who also belongs to the organisation "team".
type forge struct {
	*httptest.Server
	root string
	env  []string
	// stalled gets a value when a request has been cut off half way, and closed
	// ends whatever hangs.
	stalled, closed chan struct{}

	mu         sync.Mutex
	visibility map[string]string
	fault      string
	log        []string
}

const forgeToken = "made-up-token-51d0c7"

type forgeKey struct{}

// startForge gives a script a forge, which gh's settings point at. $FORGE is
// its URL, and $REMOTE an empty private repository on it.
func startForge(env *testscript.Env) error {
	f := &forge{
		root: filepath.Join(env.WorkDir, "forge"), env: env.Vars, visibility: map[string]string{},
		stalled: make(chan struct{}, 8), closed: make(chan struct{}),
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/v3/user", f.api(func(*http.Request) (int, string) { return 200, `{"login":"Owner"}` }))
	mux.HandleFunc("GET /api/v3/repos/{owner}/{repo}", f.api(f.describe))
	mux.HandleFunc("POST /api/v3/user/repos", f.api(f.create))
	mux.HandleFunc("POST /api/v3/orgs/{org}/repos", f.api(f.create))
	mux.HandleFunc("/", f.git)
	f.Server = httptest.NewUnstartedServer(mux)
	f.Config.ErrorLog = log.New(io.Discard, "", 0)
	f.StartTLS()
	env.Defer(func() {
		close(f.closed)
		f.Close()
	})

	authority := filepath.Join(env.WorkDir, "forge.pem")
	env.Values[forgeKey{}] = f
	env.Vars = append(env.Vars, "FORGE="+f.URL, "GH_HOST="+f.Listener.Addr().String(), "GH_ENTERPRISE_TOKEN="+forgeToken,
		"GH_PATH="+filepath.Join(env.WorkDir, "gh"), "SSL_CERT_FILE="+authority, "GIT_SSL_CAINFO="+authority, "TOKEN="+forgeToken,
		"REMOTE=team/shared", "DIPPER_SYNC_TIMEOUT=2m")
	return errors.Join(f.make("team/shared", "private"),
		os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: f.Certificate().Raw}), 0o600))
}

// forgeCommand is the script command that steers the forge:
//
//	forge repo OWNER/REPO VISIBILITY   make a repository, or change what it says it is
//	forge fault NAME                   misbehave from now on; see api and git
//	forge log                          print the requests since the last time
func forgeCommand(ts *testscript.TestScript, _ bool, args []string) {
	f := ts.Value(forgeKey{}).(*forge)
	f.mu.Lock()
	defer f.mu.Unlock()
	switch args[0] {
	case "repo":
		ts.Check(f.make(args[1], args[2]))
	case "fault":
		f.fault = args[1]
	case "log":
		fmt.Fprint(ts.Stdout(), strings.Join(append(f.log, ""), "\n"))
		f.log = nil
	}
}

func (f *forge) make(name, visibility string) error {
	f.visibility[name] = visibility
	cmd := exec.Command("git", "init", "--quiet", "--bare", filepath.Join(f.root, name+".git"))
	cmd.Env = f.env
	return cmd.Run()
}

func (f *forge) note(request string) (fault string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.log = append(f.log, request)
	return f.fault
}

func (f *forge) hang(r *http.Request) {
	select {
	case <-r.Context().Done():
	case <-f.closed:
	}
}

// api serves one call. A fault that is a number is the status of every answer.
func (f *forge) api(answer func(*http.Request) (int, string)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		fault := f.note("api " + r.Method + " " + strings.TrimPrefix(r.URL.Path, "/api/v3/"))
		w.Header().Set("Content-Type", "application/json")
		status, err := strconv.Atoi(fault)
		body := `{"message":"Resource not accessible by token ` + forgeToken + `"}`
		switch {
		case r.Header.Get("Authorization") != "token "+forgeToken:
			status, body = 401, `{"message":"Bad credentials"}`
		case fault == "hang":
			f.hang(r)
			return
		case fault == "rate-limit":
			w.Header().Set("X-Ratelimit-Remaining", "0")
			w.Header().Set("X-Ratelimit-Reset", "4102444800")
			status = 403
		case err != nil:
			f.mu.Lock()
			status, body = answer(r)
			f.mu.Unlock()
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func (f *forge) describe(r *http.Request) (int, string) {
	name := r.PathValue("owner") + "/" + r.PathValue("repo")
	switch visibility := f.visibility[name]; visibility {
	case "":
		return 404, `{"message":"Not Found"}`
	case "unsaid":
		return 200, `{}`
	default:
		return 200, fmt.Sprintf(`{"private":%t,"visibility":%q,"clone_url":"%s/%s.git"}`, visibility != "public", visibility, f.URL, name)
	}
}

func (f *forge) create(r *http.Request) (int, string) {
	var asked struct {
		Name    string
		Private bool
	}
	owner, visibility := "owner", "public"
	if err := json.NewDecoder(r.Body).Decode(&asked); err != nil {
		return 400, `{"message":"Problems parsing JSON"}`
	}
	if org := r.PathValue("org"); org != "" {
		owner = org
		if org != "team" {
			return 404, `{"message":"Not Found"}`
		}
	}
	if asked.Private {
		visibility = "private"
	}
	if f.visibility[owner+"/"+asked.Name] != "" {
		return 422, `{"message":"Repository creation failed.","errors":[{"code":"custom","field":"name","message":"name already exists on this account"}]}`
	}
	if err := f.make(owner+"/"+asked.Name, visibility); err != nil {
		return 500, `{"message":"Server Error"}`
	}
	return 201, `{}`
}

// git serves git's smart protocol. Its faults are hang, down, lose-reply (to a
// push that it has taken), stall-push (half received) and stall-fetch (half sent).
func (f *forge) git(w http.ResponseWriter, r *http.Request) {
	if _, password, _ := r.BasicAuth(); password != forgeToken {
		w.Header().Set("WWW-Authenticate", `Basic realm="forge"`)
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	pushing := strings.HasSuffix(r.URL.Path, "/git-receive-pack")
	what := "git talk"
	if pushing {
		what = "git push"
	}
	fault := f.note(what)
	// Go's CGI host takes no chunked body.
	body, _ := io.ReadAll(r.Body)
	switch {
	case fault == "hang":
		f.hang(r)
		return
	case fault == "down":
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	case fault == "stall-push" && pushing:
		body = body[:len(body)-len(body)/4]
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	r.ContentLength = int64(len(body))
	r.TransferEncoding = nil

	program, _ := exec.LookPath("git")
	reply := httptest.NewRecorder()
	(&cgi.Handler{
		Path: program, Args: []string{"http-backend"}, Dir: f.root, Stderr: io.Discard, InheritEnv: []string{"PATH"},
		Env: []string{"GIT_PROJECT_ROOT=" + f.root, "GIT_HTTP_EXPORT_ALL=1", "GIT_CONFIG_NOSYSTEM=1", "REMOTE_USER=owner"},
	}).ServeHTTP(reply, r)
	w.Header().Set("Content-Type", reply.Header().Get("Content-Type"))
	sent := reply.Body.Bytes()
	switch {
	case fault == "lose-reply" && pushing:
		panic(http.ErrAbortHandler)
	case fault == "stall-fetch" && bytes.Contains(sent, []byte("PACK")):
		_, _ = w.Write(sent[:len(sent)/2])
		_ = http.NewResponseController(w).Flush()
		fallthrough
	case fault == "stall-push" && pushing:
		f.stalled <- struct{}{}
		f.hang(r)
	default:
		w.WriteHeader(reply.Code)
		_, _ = w.Write(sent)
	}
}
