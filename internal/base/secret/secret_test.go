package secret

import (
	"strings"
	"testing"
)

// Every value here is made up, and is put together at run time so that no
// scanner takes this file for a leak.

// madeUp returns n bytes that look as random as a token's.
func madeUp(n int) string { return strings.Repeat("Fak3Va1ue0", n/10+1)[:n] }

const madeUpPassword = "n0t" + "Real9"

// In a shape, § stands for the credential.
func fill(shape, value string) string { return strings.ReplaceAll(shape, "§", value) }

func checkHidden(t *testing.T, shape, value string, refused bool) {
	t.Helper()
	text, want := fill(shape, value), fill(shape, Masked)
	got, count := Mask(text)
	if got != want || count != strings.Count(shape, "§") {
		t.Errorf("Mask(%q) = %q, %d", text, got, count)
	}
	if kind := Find(text); (kind != "") != refused {
		t.Errorf("Find(%q) = %q", text, kind)
	}
	if again, count := Mask(want); count != 0 {
		t.Errorf("%q was masked again: %q", want, again)
	}
}

func TestATokenIsFoundWhateverStandsBeforeIt(t *testing.T) {
	upper := strings.ToUpper
	tokens := []string{
		"ghp" + "_" + madeUp(36), "github" + "_pat_" + madeUp(60), "glpat" + "-" + madeUp(20), "AK" + "IA" + upper(madeUp(16)),
		"xox" + "b-1234567890-" + madeUp(24), "sk" + "_live_" + madeUp(24), "sk" + "-ant-api03-" + madeUp(80),
		"sk" + "-admin-" + madeUp(80), "sk" + "-" + madeUp(48), "AI" + "za" + madeUp(35), "npm" + "_" + madeUp(36),
		"hf" + "_" + madeUp(34), "S" + "G." + madeUp(22) + "." + madeUp(43), "AGE-SECRET" + "-KEY-1" + upper(madeUp(58)),
		"ey" + "J" + madeUp(20) + ".ey" + "J" + madeUp(900) + "." + madeUp(43),
	}
	shapes := []string{
		"§", "use § or §", "a\x1b[01;31m§\x1b[0m", "next=id%3D§&a=b", `{"log":"line\n§"}`, `\u001b[1m§\u001b[0m`, `id\u003d§`, "MY_§",
	}
	for _, token := range tokens {
		for _, shape := range shapes {
			checkHidden(t, shape, token, true)
		}
		// grep colours only the part that it was asked for.
		checkHidden(t, "\x1b[01;31m\x1b[K§ end", token[:3]+"\x1b[m\x1b[K"+token[3:], true)
	}
}

func TestEverydayShapesAreRefusedAndMasked(t *testing.T) {
	for _, shape := range []string{
		"DB_PASSWORD=§", "export MYSQL_PWD='§'; run", "DB_PASS=§\nNEXT=1", `{"password": "§"}`, `{\"password\":\"§\"}`, "password: §",
		"mysql --password § db", "login --password=§", "spring.datasource.password = §", "the password: §.",
		"jdbc:postgresql://db/app?user=app&password=§&ssl=true", "Server=db;Uid=app;Pwd=§;", "jdbc:oracle:thin:app/§@db:1521",
		"app:§@tcp(db:3306)/app", "postgres://app:§@db/app", "redis://:§@cache", "smtp://me@example.invalid:§@mail",
		"mysql -u app -p§ db", "<password>§</password>", "**Password:** `§`", "**Password**: §",
		"curl -s -u me:§ https://example.invalid", "curl \\\n  --user 'me:§' x",
	} {
		checkHidden(t, shape, madeUpPassword, true)
	}
	for _, shape := range []string{
		"Secret_Access_Key=§", "aws_secret_access_key = §", "AccountName=a;AccountKey=§;EndpointSuffix=b", "X-Api-Key: §",
		"Authorization: Bearer §", `-H "authorization: basic §"`, `"Authorization": "§"`, "sent Bearer § twice",
		`client_secret: "§"`, "GET /x?access_token=§&page=2", "//registry/:_authToken=§", "SECRET_KEY_BASE=§",
		"https://files.example.invalid/a?sv=1&sig=§&se=2",
	} {
		checkHidden(t, shape, madeUp(40), true)
	}
	for _, value := range []string{"n0t/Real+9", "n0t@Real9", "%40n0tReal", "hunter" + "2", "plainwords", "$n0tReal9"} {
		checkHidden(t, "https://me:§@example.invalid/a@b", value, true)
	}
	checkHidden(t, "DB_PASSWORD=§", "only"+"letters", true)
	checkHidden(t, "DB_PASSWORD=§ next", "a1;b&c,d!e", true)
	checkHidden(t, "API_KEY=§", strings.Repeat("0a1b2c3d", 4), true)
}

func TestWhatMayBeAnExampleIsMaskedButNotRefused(t *testing.T) {
	for _, c := range [][2]string{
		{"postgres://user:§@host", "password"}, {"redis://:§@cache", "your_password"}, {"amqp://guest:§@queue", "guest"},
		{"POSTGRES_PASSWORD=§", "postgres"}, {`password = "§"`, "two words"}, {"password: §\n", "swordfish"},
		{"API_TOKEN=§", "your-token-here"}, {"§", "ghp" + "_" + strings.Repeat("x", 36)}, {"§", "AK" + "IA" + "MADEUP123EXAMPLE"},
		{"Authorization: Bearer §", "my-api-token"}, {"user:§@tcp(db)/app", "password"}, {"curl -u user:§", "pass"},
		{"https://§@example.invalid/repo", madeUp(40)}, {"mysql -u root -p§", "root"},
	} {
		checkHidden(t, c[0], c[1], false)
	}
}

func TestHarmlessTextIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"mysql://root:%s@db/app", "%s:%s@tcp(%s)/app", "postgres://app:${PASSWORD}@db", "https://me:<password>@host", "https://me:****@host",
		"docker://node:20@sha256:" + strings.Repeat("0a", 32), "http://localhost:3000?email=sam@example.invalid",
		"http://localhost:4873/@scope/name", "file://C:/Users/me@work", "ssh://git@host:22/repo", "http://[::1]:80/a@b",
		"sk" + "-admin-dashboard-refactor-and-cleanup", "sk" + "-proj-1234-Fix-the-login-page-v2", "task-" + madeUp(40),
		"A key starts with " + pemLine("BEGIN") + " followed by base64, and ends with " + pemLine("END") + ".",
		"DB_PASSWORD=$DB_PASSWORD", "DB_PASSWORD=", "PWD=/home/me/src2", "password = os.Getenv(name)", "Password: cfg.Password,",
		"password: string", "if password == other1 {", "Wrong password: try again", "pass --password to log in", "token: ${{ secrets.TOKEN }}",
		"unexpected token: identifier", "max_tokens=4096", "token = base64Decode(header)", "Authorization: Bearer $TOKEN",
		"Authorization: Bearer <token>", "Bearer authentication is used", "Authorization: required for writes",
		"token = base64.b64decode(header)", "mysql -u root -p app", "docker run --name mysql -p3306:3306 x", "login <password> <host>",
		"<password>${env.PASSWORD}</password>", "**Password:** the one in the vault",
		"docker run -u 1000:1000 image", `curl -u "$USER:$PASS" x`, "--- PASS: TestLogin2 (0.01s)", "private_key: ~/.ssh/id_ed25519",
	} {
		if masked, count := Mask(text); count != 0 || Find(text) != "" {
			t.Errorf("%q became %q", text, masked)
		}
	}
}

func pemLine(which string) string { return "-----" + which + " RSA PRIVATE" + " KEY-----" }

func TestAKeyIsMaskedWholeOrCut(t *testing.T) {
	line := strings.Repeat("Ab3+", 16)
	body := strings.Repeat(line+"\n", 3)
	whole := pemLine("BEGIN") + "\n" + body + "Zz==\n" + pemLine("END")
	checkHidden(t, "before\n§\nafter", whole, true)
	checkHidden(t, `{"pem":"§\n"}`, strings.ReplaceAll(whole, "\n", `\n`), true)
	checkHidden(t, "§", strings.ReplaceAll(whole, "\n", "\n12:00:01 web | "), true)
	checkHidden(t, "§", strings.Replace(whole, "\n", "\nProc-Type: 4,ENCRYPTED\n\n", 1), true)
	checkHidden(t, "§\n[9 bytes left out]", pemLine("BEGIN")+"\n"+body+line[:20], true)
	checkHidden(t, "[9 bytes left out]\n§\nok", "Ab\n"+body+"Zz==\n"+pemLine("END"), true)
}

func FuzzMask(f *testing.F) {
	f.Add("a\x1b[1m://u:p@h password='x1y2z3' curl -u a:b .eyJ " + pemLine("BEGIN") + madeUp(70) + pemLine("END"))
	f.Fuzz(func(t *testing.T, text string) {
		masked, count := Mask(text)
		if count == 0 && (masked != text || Find(text) != "") {
			t.Errorf("%q became %q, and holds %q", text, masked, Find(text))
		}
	})
}

func BenchmarkMask(b *testing.B) {
	for name, unit := range map[string]string{
		"prose":     "The parser reads each token, and https://example.invalid/docs says which key = value pairs [if any] it keeps.\n",
		"cues only": "token=://a:password:$sk-",
	} {
		text := strings.Repeat(unit, 1<<20/len(unit))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Mask(text)
			}
		})
	}
}
