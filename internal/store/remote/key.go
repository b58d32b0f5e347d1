package remote

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"filippo.io/age"

	"github.com/dipper/dipper/internal/base/fault"
)

// A Key is the age identity of an encrypted remote. Its public half is never
// written down or sent, so only who holds the key can add to the remote.
type Key string

// NewKey makes a key.
func NewKey() (Key, error) {
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		return "", fmt.Errorf("make a key: %w", err)
	}
	return Key(identity.String()), nil
}

// ParseKey reads a key as `dipper key show` or age-keygen prints it. Its error never quotes the text.
func ParseKey(text string) (Key, error) {
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "#") {
			lines = append(lines, line)
		}
	}
	key := Key(strings.Join(lines, "\n"))
	_, err := key.identity()
	return key, err
}

func (k Key) identity() (*age.X25519Identity, error) {
	identity, err := age.ParseX25519Identity(string(k))
	if err != nil {
		return nil, fault.Usage(fault.CodeBadKey, "the key is malformed: it should be one line that starts with AGE-SECRET-KEY-1").
			WithHint("copy it whole from `dipper key show` on a machine that has it" + envFirst)
	}
	return identity, nil
}

// seal encrypts parts, one after the other.
func (k Key) seal(parts ...[]byte) ([]byte, error) {
	identity, err := k.identity()
	if err != nil {
		return nil, err
	}
	var sealed bytes.Buffer
	w, err := age.Encrypt(&sealed, identity.Recipient())
	if err != nil {
		return nil, fmt.Errorf("encrypt: %w", err)
	}
	for _, part := range parts {
		if _, err := w.Write(part); err != nil {
			return nil, fmt.Errorf("encrypt: %w", err)
		}
	}
	if err := w.Close(); err != nil {
		return nil, fmt.Errorf("encrypt: %w", err)
	}
	return sealed.Bytes(), nil
}

// errSealed means that content was sealed with another key, or altered since.
var errSealed = errors.New("the key does not open it")

// open is the reverse of seal.
func (k Key) open(sealed []byte) ([]byte, error) {
	identity, err := k.identity()
	if err != nil {
		return nil, err
	}
	r, err := age.Decrypt(bytes.NewReader(sealed), identity)
	if err != nil {
		return nil, errSealed
	}
	content, err := io.ReadAll(r)
	if err != nil {
		return nil, errSealed
	}
	return content, nil
}

const keyHint = "run `dipper key show` on a machine that has the key, and give it here with `dipper connect %s --key-from FILE`, or in DIPPER_KEY"

// envFirst ends the hint for a bad key, since connecting again cannot mend one in the environment.
const envFirst = "; if DIPPER_KEY is set, it is used in place of the key that this machine keeps"

// KeyMissing is the error of a machine that lacks the key of an encrypted remote.
func (r Remote) KeyMissing() error {
	return fault.Environment(fault.CodeNoKey, "%s is encrypted, and this machine does not have its key", r.URL).WithHint(keyHint, r.URL)
}

func (r Remote) keyWrong() error {
	return fault.Environment(fault.CodeBadKey, "%s is encrypted with another key than this one; nothing was sent or lost", r.URL).
		WithHint(keyHint+envFirst, r.URL)
}
