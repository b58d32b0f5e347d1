package jev

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/base/text"
)

// The retry rules are those of TypeSafe's own client.
const (
	tries        = 3
	firstBackoff = 500 * time.Millisecond
	longestWait  = time.Minute
	mostResponse = 1 << 20
)

// A Client asks one endpoint with one key.
type Client struct {
	key, model string
	endpoint   *url.URL
	threshold  float64
	// timeout bounds each try.
	timeout time.Duration
	pause   func(context.Context, time.Duration) error
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// A setback is a failed try that may go better later.
type setback struct {
	error
	// header may say how much later.
	header http.Header
}

// post sends a request until it is answered or the tries run out.
func (c *Client) post(ctx context.Context, body []byte) ([]byte, error) {
	for try := 1; ; try++ {
		answer, err := c.try(ctx, body)
		again, ok := errors.AsType[setback](err)
		if !ok {
			return answer, err
		}
		if try == tries || c.pause(ctx, again.wait(try)) != nil {
			return nil, fmt.Errorf("%w (try %d of %d)", err, try, tries)
		}
	}
}

func (c *Client) try(ctx context.Context, body []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+c.key)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json")

	// The key and the evidence go to the address that the user chose, and no further.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	var answer []byte
	res, err := client.Do(req)
	if err == nil {
		defer res.Body.Close()
		answer, err = io.ReadAll(io.LimitReader(res.Body, mostResponse))
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, setback{error: fmt.Errorf("no answer within %s", c.timeout)}
	case err != nil:
		return nil, setback{error: err}
	case res.StatusCode/100 == 2:
		return answer, nil
	}

	err = errors.New(text.Join(": ", "HTTP "+strconv.Itoa(res.StatusCode), c.clean(complaint(answer))))
	if id := res.Header.Get("X-Typesafe-Request-Id"); id != "" {
		err = fmt.Errorf("%w (request %s)", err, c.clean(id))
	}
	switch code := res.StatusCode; {
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return nil, fmt.Errorf("%w; check TYPESAFE_API_KEY", err)
	case code == http.StatusRequestTimeout || code == http.StatusTooManyRequests || code >= 500:
		return nil, setback{err, res.Header}
	}
	return nil, err
}

// wait returns how long to pause after the given try: what the server asked
// for, within reason, or else a backoff with some jitter.
func (s setback) wait(try int) time.Duration {
	asked := time.Duration(-1)
	if d, err := time.ParseDuration(s.header.Get("Retry-After-Ms") + "ms"); err == nil {
		asked = d
	} else if d, err := time.ParseDuration(s.header.Get("Retry-After") + "s"); err == nil {
		asked = d
	} else if t, err := http.ParseTime(s.header.Get("Retry-After")); err == nil {
		asked = max(0, time.Until(t))
	}
	if asked >= 0 && asked <= longestWait {
		return asked
	}
	backoff := firstBackoff << (try - 1)
	return backoff - rand.N(backoff/4)
}

// clean makes the server's words fit to print and to store. Some servers quote a bad key back.
func (c *Client) clean(s string) string {
	s, _ = secret.Mask(strings.ReplaceAll(s, c.key, secret.Masked))
	return text.Line(s, 300)
}

// complaint finds the message in the body of an error, which has several shapes.
func complaint(body []byte) string {
	var said string
	var list []json.RawMessage
	var object struct {
		Error, Message, Detail, Msg json.RawMessage
		Loc                         []json.RawMessage
	}
	switch {
	case json.Unmarshal(body, &said) == nil:
		return said
	case json.Unmarshal(body, &list) == nil:
		for _, item := range list {
			said = text.Join("; ", said, complaint(item))
		}
		return said
	case json.Unmarshal(body, &object) == nil:
		for _, step := range object.Loc {
			said = text.Join(".", said, complaint(step))
		}
		return text.Join(": ", said, cmp.Or(complaint(object.Error), complaint(object.Message), complaint(object.Detail), complaint(object.Msg)))
	}
	return string(body)
}
