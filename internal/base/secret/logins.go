package secret

import (
	"slices"
	"strings"
)

// loginRules find a password that stands beside its user's name, and the value
// of an Authorization header.
func loginRules() []rule {
	return []rule{
		{"://", checkURL},
		{"@tcp(", checkGoDSN}, {"@unix(", checkGoDSN},
		{":thin:", checkOracleDSN},
		{" -u", checkCurlUser}, {" --user", checkCurlUser}, {" --proxy-user", checkCurlUser},
		{" -p", checkMySQLPassword},
		{"authorization", checkAuthorization},
		{"bearer ", checkBearer},
	}
}

// password returns the match of the password s[from:to] of a user.
func password(s string, from, to int, user, kind string) match {
	value := s[from:to]
	if isReference(value) {
		return match{}
	}
	return match{from, to, kind, value != user && !isSample(value)}
}

// checkURL finds scheme://user:password@host.
func checkURL(s string, _, to int) match {
	s = upTo(s, to)
	colon := runEnd(s, to, func(c byte) bool { return isBare(c) && !strings.ContainsRune(":/?#[", rune(c)) })
	if !strings.HasPrefix(s[colon:], ":") {
		return tokenAsUser(s, to, colon)
	}
	user := s[to:colon]
	rest := s[colon+1 : runEnd(s, colon, isBare)]
	at := strings.IndexByte(rest, '@')
	if at < 0 {
		return match{}
	}
	// A password may hold an @ too. The last one before the path ends it.
	hostEnd := runEnd(rest, at, func(c byte) bool { return !strings.ContainsRune("/?,;", rune(c)) })
	at = strings.LastIndexByte(rest[:hostEnd], '@')
	value, host := rest[:at], rest[at+1:]
	if host == "" || strings.HasPrefix(host, "sha256:") || isPortAndPath(user, value) {
		return match{}
	}
	m := password(s, colon+1, colon+1+at, user, "a password in a URL")
	// In git@host:owner/repo@v1 and the like, the @ belongs to a path.
	if strings.Contains(value, "/") && !has(value, isDigit) && !has(value, isUpper) {
		m.sure = false
	}
	return m
}

// tokenAsUser finds scheme://token@host in s[from:to]. It may be a public key, as in Sentry's URLs.
func tokenAsUser(s string, from, to int) match {
	user, _, hasHost := strings.Cut(s[from:to], "@")
	if !hasHost || !all(user, isAlnum) || !looksRandom(user) {
		return match{}
	}
	return match{from, from + len(user), "a token in a URL", false}
}

// isPortAndPath reports whether what looked like user:password is a host with a
// port, or a drive, and then a path that holds an @.
func isPortAndPath(user, value string) bool {
	end := strings.IndexAny(value, "/?#,;")
	if end < 0 {
		return false
	}
	port := value[:end]
	if port == "" {
		return len(user) == 1 || strings.HasPrefix(value, "//")
	}
	return len(port) <= 5 && all(port, isDigit) || hasSuffixFold(port, "port")
}

const connectionString = "a password in a connection string"

// checkGoDSN finds user:password@tcp(host).
func checkGoDSN(s string, from, _ int) match {
	earlier := before(s, from)
	login := earlier[runStart(earlier, len(earlier), isBare):]
	if _, afterScheme, ok := strings.Cut(login, "://"); ok {
		login = afterScheme
	}
	user, value, ok := strings.Cut(login, ":")
	if !ok {
		return match{}
	}
	user = user[runStart(user, len(user), isWord):]
	return password(s, from-len(value), from, user, connectionString)
}

// checkOracleDSN finds jdbc:oracle:thin:user/password@host.
func checkOracleDSN(s string, _, to int) match {
	login, _, hasHost := strings.Cut(s[to:runEnd(upTo(s, to), to, isBare)], "@")
	user, _, hasPassword := strings.Cut(login, "/")
	if !hasHost || !hasPassword {
		return match{}
	}
	return password(s, to+len(user)+1, to+len(login), user, connectionString)
}

// commandBefore returns the start of the shell command that goes on at at.
func commandBefore(s string, at int) string {
	command := strings.ReplaceAll(before(s, at), "\\\n", " ")
	return command[strings.LastIndexAny(command, "\n|;")+1:]
}

// checkMySQLPassword finds mysql -u user -pPASSWORD.
func checkMySQLPassword(s string, from, to int) match {
	command := commandBefore(s, from)
	isClient := strings.Contains(command, "mysql") || strings.Contains(command, "mariadb")
	if !isClient || !strings.Contains(command, " -u") {
		return match{}
	}
	s = upTo(s, to)
	start := runEnd(s, to, isQuote)
	end := runEnd(s, start, isBare)
	m := password(s, start, end, "", "a password given to mysql")
	m.sure = m.sure && isMixed(s[start:end])
	return m
}

// checkCurlUser finds curl -u user:password.
func checkCurlUser(s string, from, to int) match {
	if !strings.Contains(commandBefore(s, from), "curl") {
		return match{}
	}
	s = upTo(s, to)
	start := runEnd(s, to, func(c byte) bool { return c == ' ' || c == '=' || c == '\\' || isQuote(c) })
	end := runEnd(s, start, isBare)
	user, _, ok := strings.Cut(s[start:end], ":")
	if !ok {
		return match{}
	}
	return password(s, start+len(user)+1, end, user, "a password given to curl")
}

const authorization = "a credential in an Authorization header"

func isToken68(c byte) bool { return isBase64(c) || isDotted(c) || c == '~' }

// checkAuthorization finds the header's value, after its scheme if it has one.
func checkAuthorization(s string, _, to int) match {
	a, ok := assignmentAt(s, to)
	if !ok {
		return match{}
	}
	start := a.value
	schemeEnd := runEnd(upTo(s, start), start, isLetter)
	scheme := strings.ToLower(s[start:schemeEnd])
	hasScheme := slices.Contains([]string{"basic", "bearer", "token", "bot", "apikey", "negotiate", "ntlm"}, scheme)
	if hasScheme {
		start = runEnd(upTo(s, schemeEnd), schemeEnd, isBlank)
	}
	value := s[start:runEnd(upTo(s, start), start, isToken68)]
	isProse := len(value) < 16 && (value == "" || all(value[1:], isLower))
	if isProse || isReference(value) || !hasScheme && !looksRandom(value) {
		return match{}
	}
	sure := len(value) >= 8 && !isSample(value) && !isPhrase(value)
	return match{start, runEnd(s, start, isToken68), authorization, sure}
}

// checkBearer finds a token that follows the word with no header before it.
func checkBearer(s string, _, to int) match {
	value := s[to:runEnd(upTo(s, to), to, isToken68)]
	if !looksRandom(value) {
		return match{}
	}
	return match{to, runEnd(s, to, isToken68), "a bearer token", !isSample(value)}
}
