package input

import (
	"encoding/binary"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dipper/dipper/internal/base/fault"
)

type status string

func (status) Choices() []string { return []string{"planned", "in-progress"} }

type request struct {
	Title    string            `json:"title" need:"" limit:"title"`
	WhyNow   *string           `json:"whyNow,omitempty" null:"\"\""`
	Status   status            `json:"status,omitempty"`
	Labels   []string          `json:"labels,omitempty"`
	Priority int               `json:"priority,omitempty"`
	Weight   float64           `json:"weight,omitempty"`
	Done     bool              `json:"done,omitempty"`
	Text     string            `json:"text,omitempty" limit:"document"`
	Stages   map[string]status `json:"stages,omitempty"`
	Steps    []struct {
		Name string `json:"name"`
	} `json:"steps,omitempty"`
	Other Loose `json:"other,omitempty"`
}

func read(data string) (req request, err error) {
	if err = Decode([]byte(data), &req); err == nil {
		err = Check(&req, false)
	}
	return req, err
}

func inUTF16(s string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

const clean = `{
  "schemaVersion": 1,
  "title": "Café 🚀 // not a comment",
  "whyNow": "two\nlines",
  "status": "in-progress",
  "labels": ["api"],
  "priority": 1,
  "done": true,
  "stages": {"a": "in-progress"},
  "steps": [{"name": "7"}]
}`

func TestEveryFormReadsAsTheCleanOne(t *testing.T) {
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	forms := map[string]string{
		"byte-order mark":         "\ufeff" + clean,
		"two marks":               "\ufeff\ufeff" + clean,
		"UTF-16 from PowerShell":  inUTF16("\ufeff"+with("\n", "\r\n")+"\r\n", binary.LittleEndian),
		"UTF-16, big-endian":      inUTF16("\ufeff"+clean, binary.BigEndian),
		"UTF-16 with no mark":     inUTF16(clean, binary.LittleEndian),
		"CRLF":                    with("\n", "\r\n"),
		"CRLF made twice":         with("\n", "\r\r\n"),
		"CR, with a comment":      with("1,\n", "1, // one\r", "\n", "\r") + "\n",
		"comments":                "// a card\n" + with(`"labels"`, `/* [{" */ "labels"`) + " // the end",
		"trailing commas":         with(`"api"]`, `"api",]`, `}]`, `,},],`),
		"fence":                   "```json\n" + clean + "\n```\n",
		"fence in prose":          "Here it is:\n\n~~~\n" + clean + "\n~~~\nAnything else?",
		"fence on one line":       "```json " + with("\n", "") + "```",
		"fence left open":         "```json\n" + clean,
		"snake case":              with("whyNow", "why_now", "schemaVersion", "schema_version"),
		"Pascal case":             with("whyNow", "WhyNow", "title", "Title"),
		"In Progress":             with("in-progress", "In Progress"),
		"in_progress":             with("in-progress", "in_progress"),
		"one string for a list":   with(`["api"]`, `"api"`),
		"one object for a list":   with(`[{"name": "7"}]`, `{"name": "7"}`),
		"no schemaVersion":        with(`"schemaVersion": 1,`, ``),
		"$schema":                 with(`"schemaVersion": 1`, `"$schema": "card.json"`),
		"quoted values":           with(`: 1,`, `: " 1",`, `true`, `"True"`),
		"a number for text":       with(`"7"`, `7`),
		"a whole number as float": with(`: 1,`, `: 1.0,`),
		"escapes":                 with("é", `\u00e9`, "🚀", `\ud83d\ude80`),
	}
	want, err := read(clean)
	if err != nil || want.Title != "Café 🚀 // not a comment" || *want.WhyNow != "two\nlines" || want.Steps[0].Name != "7" {
		t.Fatalf("the clean form reads as %+v, %v", want, err)
	}
	for name, form := range forms {
		if got, err := read(form); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestRefusalsNameThePlaceAndTheCause(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1", 18)
	for given, want := range map[string]string{
		" \n":                                     "the input is empty",
		"[]":                                      "expected an object, found a list",
		"null":                                    "expected an object, found null",
		"{\n\"titel\": \"x\"}":                    `line 2: unknown key "titel"; did you mean "title"?`,
		"```\n{\n\"titel\": 1}\n```":              `line 3: unknown key`,
		`{"whyNow":"a","why_now":"b"}`:            `key "why_now" is repeated`,
		`{"stages":{"a":"planned","a":""}}`:       `in stages: key "a" is repeated`,
		`{"steps":[{},{"nam":""}]}`:               `in steps[1]: unknown key "nam"`,
		`{"title":"x","status":"in progres"}`:     `did you mean "in-progress"?`,
		`{"title":"x","schemaVersion":2}`:         "schemaVersion is 2",
		`{"labels":["a",null]}`:                   "labels[1]: expected a value, found null",
		`{"priority":1.5}`:                        "expected a whole number, found 1.5",
		`{"priority":1e30}`:                       "too large",
		`{"priority":"0x1p1"}`:                    "expected a whole number, found text",
		`{"weight":"NaN"}`:                        "expected a number",
		`{"title":"\ud83d"}`:                      "half of a character",
		"{\n \"é\": “x”}":                         "line 2, column 7: these are curly quotes",
		`{'title':'x'}`:                           "single quotes",
		"{\u00a0\"title\":1}":                     "invisible character",
		`{"done":True}`:                           "true, false and null",
		`{"title":"C:\work"}`:                     "lone backslash",
		`{"title":"x"`:                            "the text ends before",
		"{}\n{}":                                  "line 2, column 1: more follows",
		"{\n<<<<<<< HEAD\n}":                      "line 2, column 1: this is a merge-conflict marker",
		"```\n{}\n```\n```\n{}\n```":              "line 4, column 1: this is a second fenced block",
		"{\n\"title\":\"caf\xe9\"}":               "line 2, column 13: byte 0xe9 is not UTF-8",
		"\xff\xfe{\x00\x3d\xd8":                   "UTF-16 text is broken",
		"\xff\xfe\x00\x00{\x00\x00\x00":           "is not UTF-8 text",
		`{"title":"` + token + `"}`:               "title holds what looks like a secret",
		`{"` + token + `":1}`:                     `unknown key "[masked]"`,
		`{"title":` + token + `}`:                 "this is no JSON value",
		`{"title":"x","other":["` + token + `"]}`: "other holds what looks like a secret",
	} {
		_, err := read(given)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), token) || fault.From(err).Exit != fault.ExitUsage {
			t.Errorf("%q: got %v, want %q", given, err, want)
		}
	}
}

func TestProblemsAreListedTogether(t *testing.T) {
	_, err := read(`{"lables":[], "priority":"high", "status":"doing"}`)
	if reasons := fault.From(err).Reasons; len(reasons) != 4 {
		t.Errorf("want an unknown key, a wrong type, a missing title and a wrong status; got %q", reasons)
	}
}

func TestFlagsWinAndListsJoin(t *testing.T) {
	req := request{Title: "flag", Labels: []string{"b"}, Stages: map[string]status{"x": "planned"}}
	err := Decode([]byte(`{"title":"file","labels":"a","whyNow":null,"stages":{"x":"in-progress","y":"planned"}}`), &req)
	want := request{Title: "flag", WhyNow: new(""), Labels: []string{"a", "b"}, Stages: map[string]status{"x": "planned", "y": "planned"}}
	if err != nil || !reflect.DeepEqual(req, want) {
		t.Errorf("got %+v, %v", req, err)
	}
}

func TestLimitsHoldExactly(t *testing.T) {
	for name, c := range map[string]struct {
		limit int
		build func(n int) string
	}{
		"500": {MaxTitle, func(n int) string { return `{"title":"` + strings.Repeat("é", n) + `"}` }},
		"256 KiB": {MaxText, func(n int) string {
			return `{"title":"x","whyNow":"` + strings.Repeat("a", n) + `"}`
		}},
		"1 MiB":  {MaxDocument, func(n int) string { return `{"title":"x","text":"` + strings.Repeat("a", n) + `"}` }},
		"10,000": {MaxList, func(n int) string { return `{"title":"x","labels":[` + strings.Repeat(`"a",`, n-1) + `"a"]}` }},
		"64": {MaxNesting, func(n int) string {
			return `{"title":"x","other":` + strings.Repeat("[", n-1) + strings.Repeat("]", n-1) + `}`
		}},
	} {
		if _, err := read(c.build(c.limit)); err != nil {
			t.Errorf("at the limit of %s: %v", name, err)
		}
		if _, err := read(c.build(c.limit + 1)); err == nil || !strings.Contains(err.Error(), "limit of "+name) {
			t.Errorf("past the limit of %s: %v", name, err)
		}
	}
}

func allocated(do func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestHugeInputIsRefusedBeforeItIsParsed(t *testing.T) {
	wide := "[" + strings.Repeat("0,", MaxList-1) + "0],"
	for name, given := range map[string]string{
		"deep": strings.Repeat("[", MaxRequest),
		"long": `{"labels":[` + strings.Repeat("0,", MaxRequest/2-8),
		"many": `{"other":[` + strings.Repeat(wide, MaxRequest/len(wide)-1),
	} {
		var err error
		data := []byte(given)
		if size := allocated(func() { err = Decode(data, &request{}) }); !fault.Is(err, fault.CodeTooLarge) || size > 1<<20 {
			t.Errorf("%s: %v, after allocating %d bytes", name, err, size)
		}
	}
}

func TestHopelessInputIsGivenUpOn(t *testing.T) {
	_, err := read(`{"steps":[` + strings.Repeat(`{"x":1,"y":2},`, MaxList) + `]}`)
	if e := fault.From(err); !strings.Contains(e.Message, "more than 1000 problems") || len(e.Reasons) > 51 {
		t.Errorf("got %s, with %d reasons", e.Message, len(e.Reasons))
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestReadFileStopsAtItsLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "sparse")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(path, MaxRequest+1); err != nil {
		t.Fatal(err)
	}
	for name, most := range map[string]uint64{path: 1 << 20, "-": 6 * MaxRequest} {
		var err error
		size := allocated(func() { _, err = ReadFile(name, endless{}, "a request", MaxRequest) })
		if err == nil || !strings.Contains(err.Error(), "limit of 16 MiB for a request") || size > most {
			t.Errorf("%s: %v, after allocating %d bytes", name, err, size)
		}
	}
}

func TestTextKeepsAllButEncodingAndLineEnds(t *testing.T) {
	const want = "# Title\n\n\tbar\rbar  \n"
	crlf := strings.ReplaceAll(want, "\n", "\r\n")
	for _, given := range []string{want, "\ufeff" + crlf, inUTF16("\ufeff"+crlf, binary.LittleEndian)} {
		if got, err := Text([]byte(given)); got != want || err != nil {
			t.Errorf("%q reads as %q, %v", given, got, err)
		}
	}
}

func TestSchemaAgreesWithTheDecoder(t *testing.T) {
	schema, err := Schema[request]().Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	for given, valid := range map[string]bool{
		`{"title":"x","whyNow":null,"status":"planned","steps":[{"name":"a"}],"weight":0.5,"other":[1]}`: true,
		`{}`:                           false,
		`{"title":"x","titel":1}`:      false,
		`{"title":"x","status":"x"}`:   false,
		`{"title":"x","priority":0.5}`: false,
		`{"title":"` + strings.Repeat("a", MaxTitle+1) + `"}`: false,
	} {
		var value any
		if err := json.Unmarshal([]byte(given), &value); err != nil {
			t.Fatal(err)
		}
		if _, err := read(given); (err == nil) != valid || (schema.Validate(value) == nil) != valid {
			t.Errorf("%.80s: the decoder says %v, and the schema %v", given, err, schema.Validate(value))
		}
	}
}

// FuzzDecode holds that input is refused as bad usage, or else reads as its own clean form does.
func FuzzDecode(f *testing.F) {
	for _, seed := range []string{clean, "```json\n" + clean + "```", inUTF16(clean, binary.BigEndian), `{"title":"a",/*`, `{"title":"\\ud800\ufffd","other":{"a":[1,],},}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, given string) {
		first, err := read(given)
		if err != nil {
			if fault.From(err).Exit != fault.ExitUsage {
				t.Fatalf("unexplained: %v", err)
			}
			return
		}
		once, err := json.Marshal(first)
		if err != nil {
			t.Fatal(err)
		}
		second, err := read(string(once))
		if twice, _ := json.Marshal(second); err != nil || string(once) != string(twice) {
			t.Fatalf("%s reads as %s, %v", once, twice, err)
		}
	})
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{"a\r\nb", "\xff\xfea\x00", "\x00a\xd8\x3d", "caf\xe9"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, given []byte) {
		if got, err := Text(given); err == nil && (!utf8.ValidString(got) || strings.ContainsRune(got, 0) || strings.HasPrefix(got, "\ufeff")) {
			t.Fatalf("%q reads as %q", given, got)
		}
	})
}
