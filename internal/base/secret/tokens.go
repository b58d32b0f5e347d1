package secret

import "strings"

// A token is a service's credential: one of some prefixes, and then a body.
type token struct {
	kind     string
	prefixes string
	body     func(byte) bool
	// least is the length of the shortest body.
	least int
}

func tokenRules() []rule {
	isUpperOrDigit := func(c byte) bool { return isUpper(c) || isDigit(c) }
	isPath := func(c byte) bool { return isAlnum(c) || c == '/' }
	tokens := []token{
		{"a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", isAlnum, 30},
		{"a GitHub token", "github_pat_", isWord, 30},
		{"a GitLab token", "glpat- glrt- gldt- glptt-", isWord, 20},
		{"an AWS access key", "AKIA ASIA", isUpperOrDigit, 16},
		{"a Slack token", "xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-", isWord, 11},
		{"a Slack webhook", "hooks.slack.com/services/", isPath, 26},
		{"a Stripe key", "sk_live_ sk_test_ rk_live_ rk_test_", isAlnum, 16},
		{"a Stripe key", "whsec_", isAlnum, 24},
		{"an Anthropic key", "sk-ant-", isWord, 24},
		{"an OpenAI key", "sk-proj- sk-svcacct- sk-admin- sk-or-v1-", isWord, 24},
		{"an OpenAI key", "sk-", isAlnum, 32},
		{"a Google API key", "AIza", isWord, 35},
		{"a Google credential", "GOCSPX- ya29.", isWord, 28},
		{"an npm token", "npm_", isAlnum, 36},
		{"a PyPI token", "pypi-AgE", isWord, 50},
		{"a Hugging Face token", "hf_", isAlnum, 34},
		{"a Docker token", "dckr_pat_", isWord, 24},
		{"a DigitalOcean token", "dop_v1_", isAlnum, 64},
		{"a Vault token", "hvs.", isWord, 24},
		{"a SendGrid key", "SG.", isDotted, 66},
		{"an age key", "AGE-SECRET-KEY-1", isUpperOrDigit, 58},
	}
	rules := []rule{{".eyJ", checkWebToken}}
	for _, t := range tokens {
		for prefix := range strings.FieldsSeq(t.prefixes) {
			rules = append(rules, t.rule(prefix))
		}
	}
	return rules
}

func (t token) rule(prefix string) rule {
	return rule{prefix, func(s string, from, to int) match {
		if s[from:to] != prefix || !startsWord(s, from) {
			return match{}
		}
		body := s[to:runEnd(upTo(s, to), to, t.body)]
		if len(body) < t.least || isPhrase(body) {
			return match{}
		}
		return match{from, runEnd(s, to, t.body), t.kind, !isSampleToken(body)}
	}}
}

// startsWord reports whether s[at] follows no letter or digit, other than the
// last of an escape such as \n, %3D, \u003d or a colour code.
func startsWord(s string, at int) bool {
	back := func(n int, opening string) bool { return at >= n && strings.HasPrefix(s[at-n:], opening) }
	return at == 0 || !isAlnum(s[at-1]) || endsInColour(before(s, at)) ||
		back(2, `\`) || back(3, "%") || back(5, "%25") || back(4, `\x`) || back(6, `\u`) || back(3, "=3D")
}

// isPhrase reports whether s is words joined by hyphens, underscores or dots,
// such as the name of a branch.
func isPhrase(s string) bool {
	words := strings.FieldsFunc(s, func(r rune) bool { return r == '-' || r == '_' || r == '.' })
	for _, word := range words {
		letters := strings.Trim(word, "0123456789")
		isPlain := letters == "" || all(letters[1:], isLower) || all(letters, isUpper)
		if !isPlain || len(letters) > 15 || len(word)-len(letters) > 5 {
			return false
		}
	}
	return len(words) > 1
}

// isSampleToken reports whether a token's body is one of those that manuals print.
func isSampleToken(body string) bool {
	return strings.Contains(body, "EXAMPLE") || strings.Contains(strings.ToLower(body), "xxxxxxxx")
}

// checkWebToken finds a JSON web token by the start of its second part.
func checkWebToken(s string, from, to int) match {
	earlier := before(s, from)
	firstPart := earlier[runStart(earlier, len(earlier), isWord):]
	opening := strings.Index(firstPart, "eyJ")
	// The first part may be longer than a rule looks.
	if opening < 0 && len(firstPart) < reach {
		return match{}
	}
	dot := runEnd(s, to, isWord)
	if dot-to < 10 || !strings.HasPrefix(s[dot:], ".") {
		return match{}
	}
	end := runEnd(s, dot+1, isWord)
	if end-dot <= 20 {
		return match{}
	}
	return match{from - len(firstPart) + max(0, opening), end, "a signed web token", true}
}
