package cli

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/base/proc"
	"github.com/dipper/dipper/internal/ui/webmap"
	"github.com/dipper/dipper/memory"
)

// servedMap is what `dipper map` prints before it serves.
type servedMap struct {
	URL   string `json:"url"`
	Port  int    `json:"port"`
	Watch bool   `json:"watch"`
}

func mapCommand(e *env) *cobra.Command {
	c := e.command("map", `Open a read-only web page of the project, with its cards as a constellation

It prints its address first, and serves this machine alone until it is
interrupted. Whoever has the address can read the project's memory.`, "dipper map --watch", "dipper map --port 7777 --no-open")
	var o webmap.Options
	var noOpen bool
	c.Flags().BoolVar(&o.Watch, "watch", false, "update an open page when the records change")
	c.Flags().IntVar(&o.Port, "port", 0, "serve on port `N` of 127.0.0.1, not on any free one")
	c.Flags().BoolVar(&noOpen, "no-open", false, "do not open a browser")
	return c.do(func(ctx context.Context, mem *memory.Memory) error {
		server, err := webmap.Listen(ctx, mem, o)
		if err != nil {
			return err
		}
		served := servedMap{server.URL(), server.Port(), o.Watch}
		if err := show(e, served, func(p *printer, m servedMap) { p.line("%s", m.URL) }); err != nil {
			return err
		}
		if e.interactive() {
			e.remark("Serving the map. Ctrl-C stops it.")
		}
		if !noOpen {
			if err := proc.Detach(browserCommand(served.URL)); err != nil {
				e.warn("no browser was opened (" + err.Error() + "); open the address yourself, or set BROWSER")
			}
		}
		return server.Serve(ctx)
	})
}

// browserCommand returns the first of BROWSER's list that is installed, or else
// the system's opener. An entry is a program, perhaps with arguments. The
// address comes last, in place of any %s.
func browserCommand(url string) *exec.Cmd {
	for _, entry := range filepath.SplitList(os.Getenv("BROWSER")) {
		for _, words := range [][]string{{entry}, strings.Fields(entry)} {
			if len(words) == 0 {
				continue
			}
			if program, err := exec.LookPath(words[0]); err == nil {
				args := slices.DeleteFunc(words[1:], func(word string) bool { return strings.Trim(word, `"'`) == "%s" })
				return exec.Command(program, append(args, url)...)
			}
		}
	}
	switch runtime.GOOS {
	case "darwin":
		return exec.Command("open", url)
	case "windows":
		return exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	}
	return exec.Command("xdg-open", url)
}
