package remote

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
)

// sealRef marks a remote as encrypted. It is an empty commit whose message was
// sealed with the key, so it also tells a wrong key from an altered file.
const sealRef = "refs/tags/dipper-encrypted"

// encryptedPrefix starts the stored address of an encrypted remote. git takes it
// for a transport that it lacks, so the first release, which knows nothing of
// keys, fails where it would have sent plain text.
const encryptedPrefix = "dipper-encrypted::"

// Address names r in this machine's files. One URL has another address once it
// is encrypted, so consent to the one is no consent to the other.
func (r Remote) Address() string {
	if r.Encrypted {
		return encryptedPrefix + r.URL
	}
	return r.URL
}

// Shown returns an Address as a user is told it.
func Shown(address string) string {
	if url, encrypted := strings.CutPrefix(address, encryptedPrefix); encrypted {
		return url + " (encrypted)"
	}
	return address
}

// stored is a Remote without its methods, and with its address for a URL.
type stored Remote

// MarshalJSON writes r with its Address.
func (r Remote) MarshalJSON() ([]byte, error) {
	r.URL = r.Address()
	return json.Marshal(stored(r))
}

// UnmarshalJSON is the reverse of MarshalJSON.
func (r *Remote) UnmarshalJSON(data []byte) error {
	err := json.Unmarshal(data, (*stored)(r))
	r.URL, r.Encrypted = strings.CutPrefix(r.URL, encryptedPrefix)
	return err
}

// Encryption is what a user has said and this machine knows of a remote's key.
type Encryption struct {
	// Wanted asks for a remote that is still empty to be encrypted.
	Wanted bool
	// Given is a key that the user supplied.
	Given Key
	// Kept returns the key that this machine has for a URL, or "".
	Kept func(url string) Key
	// Keep is given a key before anything is sealed with it, and once it has proved right.
	Keep func(url string, k Key) error
}

// settleKey decides whether the connection is encrypted, and with which key. A
// key that is known or given is never dropped because the remote lost its seal:
// a host could otherwise ask for plain text by deleting one tag.
func (c *conn) settleKey(ctx context.Context, e Encryption, found survey) (err error) {
	var kept Key
	if e.Kept != nil {
		kept = e.Kept(c.URL)
	}
	c.Key = e.Given
	if c.Key == "" && (found.sealed || !e.Wanted || len(found.projects) > 0) {
		c.Key = kept
	}
	c.Encrypted = found.sealed || e.Wanted || c.Key != ""
	switch {
	case !c.Encrypted:
		return nil
	case found.sealed:
		if err := c.checkKey(ctx, found); err != nil {
			return err
		}
		return e.Keep(c.URL, c.Key)
	case len(found.projects) > 0 && !c.opensAny(ctx):
		return fault.Conflict(fault.CodeNotEncrypted, "%s holds projects that are not encrypted with this key, and a host may keep what it has seen", c.URL).
			WithHint("make a new repository with `dipper connect NEW --create --encrypt`, then run `dipper share` in each project")
	case !e.Wanted && c.Key != kept:
		return fault.Usage(fault.CodeNotEncrypted, "a key was given, but %s is not encrypted", c.URL).
			WithHint("add --encrypt to encrypt it with that key, or leave out --key-from and DIPPER_KEY")
	case c.Key == "":
		c.Key, err = NewKey()
		if err != nil {
			return err
		}
	}
	if err := e.Keep(c.URL, c.Key); err != nil {
		return err
	}
	return c.pushSeal(ctx)
}

// opensAny reports whether the key opens the label of some project.
func (c *conn) opensAny(ctx context.Context) bool {
	labels, _ := c.labels(ctx) // Labels that cannot be had open nothing.
	for _, label := range labels {
		if _, err := c.readMessage(label); err == nil {
			return true
		}
	}
	return false
}

func (c *conn) pushSeal(ctx context.Context) error {
	seal, err := c.emptyCommit(ctx, []byte("dipper"))
	if err != nil {
		return err
	}
	_, err = c.push(ctx, update{ref: sealRef, to: seal})
	return err
}

// checkKey refuses to go on in plain text with an encrypted remote, or with a key that is not the remote's.
func (c *conn) checkKey(ctx context.Context, found survey) error {
	if (found.sealed || c.Encrypted) && c.Key == "" {
		return c.KeyMissing()
	}
	if !found.sealed {
		return nil
	}
	defer c.forgetFetches()
	seal, err := c.fetchRef(ctx, sealRef)
	if err != nil || seal == "" {
		return err
	}
	message, err := c.git.Line(ctx, "log", "-1", "--no-show-signature", "--format=%s", seal, "--")
	if err != nil {
		return err
	}
	_, err = c.readMessage(message)
	if errors.Is(err, errSealed) {
		return c.keyWrong()
	}
	return err
}

// blameKey returns what is wrong with the key, if anything is, and else err.
func (c *conn) blameKey(ctx context.Context, err error) error {
	found, surveyErr := c.survey(ctx)
	if surveyErr != nil {
		return err
	}
	if keyErr := c.checkKey(ctx, found); keyErr != nil {
		return keyErr
	}
	return err
}

// writeMessage returns content as the message of an empty commit on this remote.
func (c *conn) writeMessage(content []byte) (string, error) {
	if !c.Encrypted {
		return string(content), nil
	}
	sealed, err := c.Key.seal(content)
	return base64.StdEncoding.EncodeToString(sealed), err
}

// readMessage is the reverse of writeMessage.
func (c *conn) readMessage(message string) ([]byte, error) {
	if !c.Encrypted {
		return []byte(message), nil
	}
	sealed, err := base64.StdEncoding.DecodeString(strings.TrimSpace(message))
	if err != nil {
		return nil, errSealed
	}
	return c.Key.open(sealed)
}

// exposed returns the projects whose labels show that they were sent to an
// encrypted remote in plain text, as the first release does once it is connected anew.
func (c *conn) exposed(ctx context.Context, found survey) []string {
	if !found.sealed || len(found.projects) == 0 {
		return nil
	}
	labels, _ := c.labels(ctx) // The remote has just answered, and a failure now is told by the next sync.
	return slices.DeleteFunc(slices.Clone(found.projects), func(id string) bool { return !json.Valid([]byte(labels[id])) })
}
