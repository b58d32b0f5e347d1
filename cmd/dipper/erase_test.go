//go:build unix

package main

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dipper/dipper/internal/base/gitcmd"
)

// holders lists the files under dir that hold text in any case, and the bare
// repositories there of which some object does, reachable or not.
func holders(text, dir string) (paths []string, err error) {
	err = filepath.WalkDir(dir, func(path string, e fs.DirEntry, err error) error {
		var content []byte
		switch {
		case err != nil:
		case e.IsDir() && strings.HasSuffix(path, ".git"):
			content, err = gitcmd.Store(path).Run(context.Background(), "cat-file", "--batch-all-objects", "--batch")
		case e.Type().IsRegular():
			content, err = os.ReadFile(path)
		}
		if bytes.Contains(bytes.ToLower(content), []byte(strings.ToLower(text))) {
			paths = append(paths, path)
		}
		return err
	})
	return paths, err
}

func nowhereUnder(ts *testscript.TestScript, neg bool, args []string) {
	paths, err := holders(args[0], ts.MkAbs(args[1]))
	ts.Check(err)
	if neg != (len(paths) > 0) {
		ts.Fatalf("%q is in %v", args[0], paths)
	}
}
