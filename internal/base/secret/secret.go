// Package secret recognises credentials, so that they stay out of a history
// that is permanent and may sync.
package secret

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

// A pattern is one kind of credential. Its expression is compiled only for a
// text that holds one of its cues, so most commands compile none.
type pattern struct {
	kind string
	cues []string
	// expr captures the part to hide.
	expr func() *regexp.Regexp
}

func kind(name, expr string, cues ...string) pattern {
	return pattern{name, cues, text.Pattern(expr)}
}

var patterns = []pattern{
	kind("a private key", `(?s)(-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?:.*?-----END [A-Z0-9 ]*-----|(?:\s|\\n)+[A-Za-z0-9+/=:,-]{8,}[A-Za-z0-9+/=:,\s\\-]*))`, "PRIVATE KEY"),
	// Output that was cut in the middle may hold only the end of a key.
	kind("a private key", `((?:[A-Za-z0-9+/=]+\r?\n)*[A-Za-z0-9+/=]{16,}\r?\n(?:[A-Za-z0-9+/=]+\r?\n)*-----END [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----)`, "PRIVATE KEY"),
	kind("a GitHub token", `\b(gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,})`, "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
	kind("a GitLab token", `\b(glpat-[\w-]{20,})`, "glpat-"),
	kind("an AWS access key", `\b((?:AKIA|ASIA)[A-Z0-9]{16})\b`, "AKIA", "ASIA"),
	kind("an AWS secret key", `(?i)secret_?access_?key["']?\s*[:=]\s*["']?([A-Za-z0-9/+]{40})`, "ccess_key", "CCESS_KEY", "ccessKey"),
	kind("a Slack token", `\b((?:xox[abeprs]|xapp)-\d[\w-]{10,})`, "xox", "xapp-"),
	kind("a Slack webhook", `hooks\.slack\.com/services/(T\w+/B\w+/\w{20,})`, "hooks.slack.com"),
	kind("a Stripe key", `\b([sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{24,})`, "k_live_", "k_test_", "whsec_"),
	kind("an Anthropic key", `\b(sk-ant-[\w-]{24,})`, "sk-ant-"),
	kind("an OpenAI key", `\b(sk-(?:proj|svcacct|admin|or-v1)-[\w-]{24,}|sk-[A-Za-z0-9]{32,})`, "sk-"),
	kind("a Google API key", `\b(AIza[\w-]{35})`, "AIza"),
	kind("an npm token", `\b(npm_[A-Za-z0-9]{36})`, "npm_"),
	kind("a PyPI token", `\b(pypi-AgE[\w-]{50,})`, "pypi-AgE"),
	kind("a Hugging Face token", `\b(hf_[A-Za-z0-9]{34,})`, "hf_"),
	kind("a SendGrid key", `\b(SG\.[\w-]{22}\.[\w-]{43})`, "SG."),
	kind("a signed web token", `\b(eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,})`, ".eyJ"),
	// What opens with one of $ < { [ * stands for a password, and is none.
	kind("a password in a URL", `://[^\s/:@"'?#]*:([^\s/@"'$<{\[*][^\s/@"']*)@[\w\[]`, "@"),
}

func (p pattern) cued(s string) bool {
	return slices.ContainsFunc(p.cues, func(cue string) bool { return strings.Contains(s, cue) })
}

// Find says what kind of credential s holds, or "" if it sees none.
func Find(s string) string {
	for _, p := range patterns {
		if p.cued(s) && p.expr().MatchString(s) {
			return p.kind
		}
	}
	return ""
}

// Masked stands where a credential stood.
const Masked = "[masked]"

// Mask returns s without its credentials, and how many there were.
func Mask(s string) (string, int) {
	count := 0
	for _, p := range patterns {
		if !p.cued(s) {
			continue
		}
		var b strings.Builder
		end := 0
		for _, m := range p.expr().FindAllStringSubmatchIndex(s, -1) {
			b.WriteString(s[end:m[2]] + Masked)
			end = m[3]
			count++
		}
		s = b.String() + s[end:]
	}
	return s, count
}
