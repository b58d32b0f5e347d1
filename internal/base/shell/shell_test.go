package shell

import (
	"strings"
	"testing"
)

// show writes each command's words with commas between them, and a ? before one that is unheeded.
func show(commands []Command) string {
	var shown []string
	for _, c := range commands {
		mark := ""
		if c.Unheeded {
			mark = "?"
		}
		shown = append(shown, mark+strings.Join(c.Words, ","))
	}
	return strings.Join(shown, " ")
}

func TestALineGivesItsCommands(t *testing.T) {
	for line, want := range map[string]string{
		`cd "a b" && A=1 make 'x;y' >log 2>&1`:    "cd,a b make,x;y",
		"make 2>&1 | tail -5":                     "?make tail,-5",
		"make; echo $?":                           "?make echo,$?",
		"make || true":                            "?make true",
		"serve &":                                 "?serve",
		"set -euo pipefail\nmake | tail\nls":      "?set,-euo,pipefail make tail ls",
		"time (cd x && make) # a | b":             "cd,x make",
		"cat >a <<'END'\nit's; rm x\nEND\nmake":   "?cat make",
		`for f in *; do gofmt "$f"; done`:         `?gofmt,"$f"`,
		"n=$(dipper card create x)":               "?dipper,card,create,x",
		"cd x; git commit -m 'cut sho":            "cd,x git,commit,-m,'cut,sho",
		"Get-Item x | % { $_.Name }; if (!$?) {}": "?Get-Item,x %,{,$_.Name,} if,(!$?),{}",
		"": "",
	} {
		if got := show(Commands(line)); got != want {
			t.Errorf("%q gives %q, want %q", line, got, want)
		}
	}
}

func FuzzCommands(f *testing.F) {
	f.Add("a `b \\`c\\`` <<E | d\n$x\nE\n")
	f.Add("a &b\x80")
	f.Add("set -e; for x in $(a | b); do { c <(d) && time e; } >f; done; g() { h; }; case $x in y) z;; esac; [[ -n ${v:-$((1+2))} ]]")
	f.Fuzz(func(t *testing.T, line string) {
		for _, c := range Commands(line) {
			if len(c.Words) == 0 {
				t.Errorf("%q has a command with no words", line)
			}
		}
	})
}
