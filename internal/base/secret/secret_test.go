package secret

import (
	"strings"
	"testing"
)

func TestEitherEndOfACutKeyIsMasked(t *testing.T) {
	body := strings.Repeat(strings.Repeat("Ab3+", 16)+"\n", 3)
	for text, want := range map[string]string{
		"-----BEGIN RSA PRIVATE KEY-----\n" + body + "[9 bytes left out]":             Masked + "[9 bytes left out]",
		"[9 bytes left out]\nAb\n" + body + "Zz==\n-----END RSA PRIVATE KEY-----\nok": "[9 bytes left out]\n" + Masked + "\nok",
		"a file ends in -----END RSA PRIVATE KEY-----":                                "a file ends in -----END RSA PRIVATE KEY-----",
	} {
		if got, _ := Mask(text); got != want {
			t.Errorf("Mask(%q) = %q", text, got)
		}
	}
}
