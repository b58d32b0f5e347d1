package remote

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/cli/go-gh/v2/pkg/api"

	"github.com/dipper/dipper/internal/base/fault"
)

// These tests only read names: none of them opens a connection.
func isolate(t *testing.T) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for name, value := range map[string]string{
		"GH_CONFIG_DIR": dir, "GH_HOST": "", "GIT_CONFIG_GLOBAL": filepath.Join(dir, "gitconfig"), "GIT_CONFIG_NOSYSTEM": "1",
		"PATH": dir + string(os.PathListSeparator) + os.Getenv("PATH"),
	} {
		t.Setenv(name, value)
	}
	return dir
}

func TestEverySpellingOfGitHubIsChecked(t *testing.T) {
	dir := isolate(t)
	for name, content := range map[string]string{
		"gitconfig": "[url \"https://github.com/\"]\ninsteadOf = hub:\n",
		"ssh":       "#!/bin/sh\nif [ \"$3\" = work ]; then echo hostname github.com; else echo hostname \"$3\"; fi\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	const hub = "github.com/o/m"
	for name, want := range map[string]string{
		"o/m": hub, "github.com/o/m": hub, "o/m.git\r\n": hub,
		"https://github.com/o/m": hub, "HTTPS://user@WWW.GitHub.com.:443/o/m.git/": hub, "http://github.com/o/%6d": hub,
		"git@github.com:o/m.git": hub, "github.com:/o/m": hub, "ssh://git@ssh.github.com:443/o/m": hub, "git+ssh://github.com/o/m": hub,
		"hub:o/m": hub, "git@work:o/m": hub, "helper::git@github.com:o/m": hub,
		"https://tenant.ghe.com/o/m":             "tenant.ghe.com/o/m",
		"https://github.com/o/m/../other":        "not-private",
		"https://github.com.example.invalid/o/m": "", "git@example.invalid:o/m": "", "./o/m": "", "/srv/github.com/o/m": "",
		"https://o:password@github.com/o/m": "secret", "--upload-pack=x": "bad-remote", "": "bad-remote",
	} {
		got := ""
		r, err := Target{Name: name, Dir: dir}.remote()
		if err == nil {
			c, done, scratchErr := r.dialScratch()
			if scratchErr != nil {
				t.Fatal(scratchErr)
			}
			var hosted []Repository
			hosted, err = c.repositories(t.Context())
			done()
			for _, repo := range hosted {
				got += repo.String()
			}
		}
		if err != nil {
			got = string(fault.From(err).Code)
		}
		if got != want {
			t.Errorf("%q is taken for %q, want %q", name, got, want)
		}
	}
}

func TestARemoteIsKnownByAnyProtocol(t *testing.T) {
	r := Remote{URL: "https://github.com/Team/code.git"}
	for location, want := range map[string]bool{
		"git@github.com:team/code": true, "ssh://git@ssh.github.com:443/team/code.git/": true,
		"git@github.com:team/code-memory": false, "https://example.invalid/team/code": false, "/team/code": false,
	} {
		if r.Is(location) != want {
			t.Errorf("Is(%q) is %t", location, !want)
		}
	}
}

func TestARateLimitSaysHowLong(t *testing.T) {
	now := time.Unix(1000, 0)
	for _, c := range []struct {
		refusal api.HTTPError
		seconds int64
	}{
		{api.HTTPError{StatusCode: 403, Headers: http.Header{"Retry-After": {"7"}}}, 7},
		{api.HTTPError{StatusCode: 403, Headers: http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {"1300"}}}, 300},
		{api.HTTPError{StatusCode: 403, Message: "You have exceeded a secondary rate limit"}, 60},
		{api.HTTPError{StatusCode: 429}, 60},
		{api.HTTPError{StatusCode: 403, Headers: http.Header{"X-Ratelimit-Remaining": {"9"}, "X-Ratelimit-Reset": {"1300"}}}, 0},
	} {
		if limit, ok := rateLimit(&c.refusal, now); ok != (c.seconds > 0) || ok && limit.Until.Unix() != 1000+c.seconds {
			t.Errorf("%+v gives %v, %t", c.refusal, limit, ok)
		}
	}
}
