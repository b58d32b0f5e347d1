// Package jev asks TypeSafe's Jev model whether the evidence meets a star.
package jev

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/text"
)

// Settings are the user's variables, as they were written. They are checked
// only when Jev is about to be asked.
type Settings struct {
	Key, BaseURL, Model, Threshold, Timeout string
}

// FromEnvironment reads each setting from this process's environment, or else
// from ~/.hermes/.env. It is for front ends to call.
func FromEnvironment() Settings {
	var file map[string]string
	if home, err := os.UserHomeDir(); err == nil {
		// A file that cannot be read sets nothing, and then nothing is sent.
		data, _ := os.ReadFile(filepath.Join(home, ".hermes", ".env"))
		content, _ := input.Text(data)
		file = parseDotenv(content)
	}
	get := func(name string) string { return cmp.Or(strings.TrimSpace(os.Getenv(name)), file[name]) }
	return Settings{
		Key: get("TYPESAFE_API_KEY"), BaseURL: get("TYPESAFE_BASE_URL"), Model: cmp.Or(get("JEV_MODEL"), get("TYPESAFE_DEFAULT_MODEL")),
		Threshold: get("JEV_THRESHOLD"), Timeout: get("JEV_TIMEOUT"),
	}
}

// parseDotenv reads NAME=VALUE lines, which may have export, quotes and comments.
func parseDotenv(content string) map[string]string {
	values := map[string]string{}
	for line := range strings.Lines(content) {
		name, value, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		if quoted := strings.TrimSpace(value); strings.HasPrefix(quoted, `"`) || strings.HasPrefix(quoted, "'") {
			value, _, _ = strings.Cut(quoted[1:], quoted[:1])
		} else {
			value, _, _ = strings.Cut(strings.ReplaceAll(value, "\t", " "), " #")
		}
		values[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return values
}

// Client checks the settings, and returns a client that follows them.
func (s Settings) Client() (*Client, error) {
	var problems []string
	refuse := func(name, value, want string) {
		problems = append(problems, name+" is "+strconv.Quote(text.Clip(value, 60))+", which is not "+want)
	}

	threshold, err := strconv.ParseFloat(cmp.Or(s.Threshold, "0.6"), 64)
	if inRange := threshold > 0 && threshold <= 1; err != nil || !inRange {
		refuse("JEV_THRESHOLD", s.Threshold, "a number above 0 and at most 1")
	}
	timeout, err := time.ParseDuration(cmp.Or(s.Timeout, "10") + "s")
	if _, bare := strconv.ParseFloat(cmp.Or(s.Timeout, "10"), 64); bare != nil {
		timeout, err = time.ParseDuration(s.Timeout)
	}
	if err != nil || timeout <= 0 {
		refuse("JEV_TIMEOUT", s.Timeout, "a number of seconds above 0")
	}
	base, err := url.Parse(cmp.Or(s.BaseURL, "https://api.typesafe.ai"))
	if err != nil || base.Host == "" || base.Scheme != "https" && base.Scheme != "http" {
		problems = append(problems, "TYPESAFE_BASE_URL is not an http or https address") // It may hold a password.
	}
	if err := fault.Invalid(problems, "mend it in the environment or in ~/.hermes/.env, or pass --no-judge"); err != nil {
		return nil, err
	}
	// The address may be that of the server, of its API, or of the endpoint itself.
	base.Path = strings.TrimRight(base.Path, "/")
	base.Path = strings.TrimSuffix(strings.TrimSuffix(base.Path, "/v1/systemone"), "/v1")
	return &Client{
		key: s.Key, endpoint: base.JoinPath("v1", "systemone"), model: cmp.Or(s.Model, "jev-latest"),
		threshold: threshold, timeout: timeout, pause: pause,
	}, nil
}
