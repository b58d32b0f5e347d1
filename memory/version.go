package memory

import (
	"runtime"
	"runtime/debug"

	"github.com/dipper/dipper/internal/store/gitstore"
)

// release is set by the linker in a packaged build.
var release string

// A Build says which Dipper this is.
type Build struct {
	Version string `json:"version"`
	// StoreFormat is the newest format of the stores that it reads and writes.
	StoreFormat int    `json:"storeFormat"`
	Go          string `json:"go"`
	Platform    string `json:"platform"`
}

// ThisBuild describes the running program. One that was built from a clone
// with no version of its own is "devel".
func ThisBuild() Build {
	b := Build{Version: "devel", StoreFormat: gitstore.Format, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		b.Version = info.Main.Version
	}
	if release != "" {
		b.Version = release
	}
	return b
}
