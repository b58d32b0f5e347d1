// Package webmap serves the map: a read-only web page of one project, on the
// loopback interface, to whoever has its address.
//
// Every route lies under a random token. "/TOKEN/" is the page, beside it are its
// assets, and "/TOKEN/api/NAME" is the JSON that this version of the page reads.
package webmap

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/ui/views"
	"github.com/dipper/dipper/memory"
)

//go:embed assets
var assets embed.FS

// policy lets the page load its own files and nothing else. With no trusted
// types allowed, the browser also refuses to parse any string as HTML.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Options say how to serve.
type Options struct {
	// Port is zero for any free one.
	Port int
	// Watch makes an open page follow the records.
	Watch bool
}

// A Server is a map that has its port.
type Server struct {
	memory   *memory.Memory
	watch    bool
	token    string
	listener net.Listener
}

// Listen takes a port on 127.0.0.1. It fails if the caller's folder has no project.
func Listen(ctx context.Context, m *memory.Memory, o Options) (*Server, error) {
	if o.Port < 0 || o.Port > 65535 {
		return nil, fault.Usage(fault.CodeInvalidInput, "there is no port %d", o.Port).
			WithHint("give --port a number up to 65535, or leave it out for any free port")
	}
	if _, err := views.Head(ctx, m); err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp4", "127.0.0.1:"+strconv.Itoa(o.Port))
	if err != nil {
		return nil, fault.Environment(fault.CodePortUnavailable, "the map cannot have its port: %w", err).
			WithHint("give another --port, or leave it out for any free port")
	}
	return &Server{m, o.Watch, rand.Text(), listener}, nil
}

// URL returns the page's address. Whoever has it can read the project.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() + "/" + s.token + "/" }

// Port returns the port that the server has.
func (s *Server) Port() int { return int(s.listener.Addr().(*net.TCPAddr).AddrPort().Port()) }

// Serve answers until ctx ends, which is no failure, and gives the port back.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler: http.HandlerFunc(s.guard), ReadHeaderTimeout: 10 * time.Second, DisableGeneralOptionsHandler: true,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("serve the map: %w", err)
	}
	return nil
}

// guard is the one way in.
func (s *Server) guard(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Content-Security-Policy", policy)
	h.Set("Cache-Control", "no-store")
	h.Set("Referrer-Policy", "no-referrer")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("X-DNS-Prefetch-Control", "off")
	h.Set("Cross-Origin-Opener-Policy", "same-origin")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")

	token, rest, slash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	name, isAPI := strings.CutPrefix(rest, "api/")
	switch {
	case !isLoopback(r.Host):
		http.Error(w, "The map answers only as 127.0.0.1 or localhost.", http.StatusForbidden)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		h.Set("Allow", "GET, HEAD")
		http.Error(w, "The map is read-only.", http.StatusMethodNotAllowed)
	case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
		http.Error(w, "Open the whole address that `dipper map` printed. It is new each time.", http.StatusNotFound)
	case !slash:
		http.Redirect(w, r, "/"+s.token+"/", http.StatusFound)
	case isAPI:
		s.serveAPI(w, r, name)
	default:
		serveAsset(w, r, rest)
	}
}

// isLoopback keeps out a site that has pointed its own name at this machine. The
// port may be any, so that the map works through a forwarded one.
func isLoopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return host == "127.0.0.1" || strings.EqualFold(host, "localhost")
}

func serveAsset(w http.ResponseWriter, r *http.Request, name string) {
	if name == "" {
		name = "index.html"
	}
	data, err := assets.ReadFile("assets/" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	// The system's own table of types may call a script plain text, as on Windows.
	types := map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
	w.Header().Set("Content-Type", types[path.Ext(name)]+"; charset=utf-8")
	_, _ = w.Write(data) // The reader has gone.
}
