package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/api"
	"github.com/cli/go-gh/v2/pkg/auth"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/proc"
	"github.com/dipper/dipper/internal/base/text"
)

// patience bounds one call of gh or of GitHub's API.
const patience = 10 * time.Second

// token returns the user's token for a GitHub host.
func (c *conn) token(ctx context.Context, host string) (string, error) {
	if c.tokens[host] == "" {
		c.tokens[host], _ = auth.TokenFromEnvOrConfig(host)
	}
	if token := strings.TrimSpace(c.tokens[host]); token != "" {
		return token, nil
	}
	// go-gh would ask gh too, but would wait for ever on a locked keyring.
	gh := cmp.Or(os.Getenv("GH_PATH"), "gh")
	asked := proc.Run(ctx, proc.Command{Args: []string{gh, "auth", "token", "--hostname", host}, Timeout: patience, Keep: 4096, Apart: true})
	switch token := strings.TrimSpace(asked.Output.String()); {
	case asked.Passed() && token != "":
		c.tokens[host] = token
		return token, nil
	case asked.Ending == proc.Interrupted:
		return "", context.Canceled
	case asked.Ending == proc.TimedOut:
		return "", fault.Environment(fault.CodeGhHangs, "`gh auth token` did not answer").
			WithHint("unlock the system's keyring and check `gh auth status`, or set %s", tokenVariable(host))
	case asked.Ending == proc.NotLaunched:
		return "", fault.Environment(fault.CodeNoToken, "there is no token for %s, and gh is not installed", host).
			WithHint("set %s to a token with the repo scope, or install gh and run `gh auth login`", tokenVariable(host))
	case c.login != nil:
		login := c.login
		c.login = nil
		if login([]string{gh, "auth", "login", "--hostname", host}) == nil {
			return c.token(ctx, host)
		}
	}
	return "", fault.Environment(fault.CodeNoToken, "you are not signed in to %s", host).WithHint("%s", loginHint(host))
}

func tokenVariable(host string) string {
	if auth.IsEnterprise(host) {
		return "GH_ENTERPRISE_TOKEN"
	}
	return "GH_TOKEN"
}

func loginHint(host string) string {
	return fmt.Sprintf("run `gh auth login --hostname %s`, or set %s to a token with the repo scope", host, tokenVariable(host))
}

// ask calls the API of repo's host, and decodes its answer into a T.
func ask[T any](ctx context.Context, c *conn, repo Repository, method, path string, body io.Reader) (answer T, err error) {
	token, err := c.token(ctx, repo.Host)
	if err != nil {
		return answer, err
	}
	// go-gh sends no token to a host that it is given with a port.
	host, _, hasPort := strings.Cut(repo.Host, ":")
	if hasPort {
		path = "https://" + repo.Host + "/api/v3/" + path
	}
	client, err := api.NewRESTClient(api.ClientOptions{Host: host, AuthToken: token, Timeout: patience, LogIgnoreEnv: true})
	if err == nil {
		err = client.DoWithContext(ctx, method, path, body, &answer)
	}
	if refusal, ok := errors.AsType[*api.HTTPError](err); ok {
		return answer, c.explainRefusal(repo, refusal)
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		err = fault.Environment(fault.CodeUnreachable, "cannot ask %s whether %s is private: %s", repo.Host, repo.Name, c.masked(err.Error())).
			WithHint("%s", networkHint)
	}
	return answer, err
}

// A RateLimit is the cause of an error after which GitHub must be left alone for a time.
type RateLimit struct {
	Until time.Time
}

func (r RateLimit) Error() string { return "rate limit, until " + r.Until.UTC().Format("15:04:05 UTC") }

func rateLimit(e *api.HTTPError, now time.Time) (RateLimit, bool) {
	if e.StatusCode != http.StatusForbidden && e.StatusCode != http.StatusTooManyRequests {
		return RateLimit{}, false
	}
	if seconds, err := strconv.Atoi(e.Headers.Get("Retry-After")); err == nil {
		return RateLimit{now.Add(time.Duration(seconds) * time.Second)}, true
	}
	if reset, err := strconv.ParseInt(e.Headers.Get("X-Ratelimit-Reset"), 10, 64); err == nil && e.Headers.Get("X-Ratelimit-Remaining") == "0" {
		return RateLimit{time.Unix(reset, 0)}, true
	}
	return RateLimit{now.Add(time.Minute)}, e.StatusCode == http.StatusTooManyRequests || strings.Contains(strings.ToLower(e.Message), "rate limit")
}

func (c *conn) explainRefusal(repo Repository, e *api.HTTPError) error {
	if limit, ok := rateLimit(e, time.Now()); ok {
		return fault.Environment(fault.CodeRateLimited, "%s has applied its %w", repo.Host, limit).
			WithHint("nothing is lost; run the command again after that time")
	}
	said := text.Line(c.masked(e.Message), 300)
	switch e.StatusCode {
	case http.StatusUnauthorized:
		return fault.Environment(fault.CodeBadToken, "%s does not accept the token (401): it is wrong, revoked or expired", repo.Host).
			WithHint("%s", loginHint(repo.Host))
	case http.StatusForbidden:
		return fault.Environment(fault.CodeForbidden, "%s forbids this token to do that with %s (403): %s", repo.Host, repo.Name, said).
			WithHint("give the token the repo scope, or write access to the repository's contents, and authorise it for single sign-on if need be")
	case http.StatusNotFound:
		return fault.Environment(fault.CodeNotFound, "%s does not exist, or the token cannot see it (404)", repo).
			WithHint("check the name and the token's access; `dipper connect %s --create` makes a new one", repo.Name)
	case http.StatusUnprocessableEntity:
		if strings.Contains(said, "already exists") {
			return fault.Conflict(fault.CodeRemoteExists, "%s already exists (422)", repo).WithHint("to use it, leave out --create")
		}
		return fault.Usage(fault.CodeBadRemote, "%s will not create %s (422): %s", repo.Host, repo.Name, said).WithHint("choose another name or owner")
	}
	return fault.Environment(fault.CodeUnreachable, "%s answered %d: %s", repo.Host, e.StatusCode, said).WithHint("%s", networkHint)
}

// about is what GitHub says of a repository. Its zero value is not private.
type about struct {
	Private    *bool  `json:"private"`
	Visibility string `json:"visibility"`
	CloneURL   string `json:"clone_url"`
}

// confirmPrivate returns an error unless GitHub says that repo is private.
func (c *conn) confirmPrivate(ctx context.Context, repo Repository) (about, error) {
	a, err := ask[about](ctx, c, repo, http.MethodGet, "repos/"+repo.Name, nil)
	state := "not known to be private"
	switch {
	case err != nil:
		return a, err
	// An enterprise's internal repository also calls itself private.
	case a.Visibility != "" && a.Visibility != "private":
		state = text.Line(a.Visibility, 40)
	case a.Private != nil && *a.Private:
		return a, nil
	case a.Private != nil:
		state = "public"
	}
	return a, fault.Environment(fault.CodeNotPrivate, "%s is %s, so Dipper sends nothing to it", repo, state).
		WithHint("make it private in its settings, or connect to another with `dipper connect OWNER/REPO --create`")
}

// guard returns an error unless a push could reach only private repositories
// on GitHub, or hosts that cannot be asked.
func (c *conn) guard(ctx context.Context) error {
	if c.hosted == nil {
		hosted, err := c.repositories(ctx)
		if err != nil {
			return err
		}
		c.hosted = &hosted
	}
	for _, repo := range *c.hosted {
		if _, err := c.confirmPrivate(ctx, repo); err != nil {
			return err
		}
	}
	return nil
}

// create makes a private repository, for the user or for an organisation.
func (c *conn) create(ctx context.Context, repo Repository) error {
	user, err := ask[struct{ Login string }](ctx, c, repo, http.MethodGet, "user", nil)
	if err != nil {
		return err
	}
	owner, name, _ := strings.Cut(repo.Name, "/")
	path := "orgs/" + owner + "/repos"
	if strings.EqualFold(owner, user.Login) {
		path = "user/repos"
	}
	body, err := json.Marshal(struct {
		Name        string `json:"name"`
		Private     bool   `json:"private"`
		Description string `json:"description"`
	}{name, true, "Project memory, kept by Dipper"})
	if err == nil {
		_, err = ask[about](ctx, c, repo, http.MethodPost, path, bytes.NewReader(body))
	}
	if fault.Is(err, fault.CodeNotFound) {
		return fault.Environment(fault.CodeNotFound, "%s is neither you nor an organisation that the token can see (404)", owner).
			WithHint("run `dipper connect %s/%s --create` for a repository of your own", text.Line(user.Login, 40), name)
	}
	return err
}
