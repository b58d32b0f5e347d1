package doubt

import (
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func TestRealRunnersSayWhetherATestRan(t *testing.T) {
	outputs, err := txtar.ParseFile("testdata/outputs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, output := range outputs.Files {
		var count TestCount
		for piece := range slices.Chunk(output.Data, 7) {
			_, _ = count.Write(piece)
		}
		if want := strings.HasPrefix(output.Name, "none:"); count.None() != want {
			t.Errorf("%s: None is %t", output.Name, !want)
		}
	}
}

func TestOneTestedPackageAmongManyIsEnough(t *testing.T) {
	untested := strings.Repeat("?   \texample.com/m/a\t[no test files]\n", 5000)
	for output, want := range map[string]bool{
		untested: true,
		untested + "ok  \texample.com/m/b\t(cached)\n" + untested: false,
		"":                 false,
		"All files match.": false,
	} {
		var count TestCount
		_, _ = count.Write([]byte(output))
		if count.None() != want {
			t.Errorf("%.40q (%d bytes): None is %t", output, len(output), !want)
		}
	}
}
