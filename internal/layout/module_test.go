package layout

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestAProgramInAnotherModuleTakesACardFromStartToDone(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	dipper, err := filepath.Abs(filepath.Join("..", ".."))
	if err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "client"))); err != nil {
		t.Fatal(err)
	}
	run := func(program string, args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s %v: %v\n%s", program, args, err, out)
		}
		return string(out)
	}
	run("git", "init", "--quiet")
	run("go", "mod", "init", "example.com/client")
	run("go", "work", "init", ".", dipper)
	run("go", "build", "-o", "client", ".")
	if got := run(filepath.Join(dir, "client"), t.TempDir()); got != "Limit requests per key is done and proven\n" {
		t.Errorf("it printed %q", got)
	}
}
