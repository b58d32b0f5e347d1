//go:build browser

package webmap

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// A tab is a page of headless Chromium. Anything on its console fails the test,
// but for requests that fail while cutOff is set.
type tab struct {
	*fixture
	cutOff atomic.Bool
	ctx    context.Context //nolint:containedctx // To chromedp, the context is the tab.
}

func open(t *testing.T, f *fixture, route string) *tab {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatalf("these tests need Chromium: %v", err)
	}
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.WindowSize(1440, 900), chromedp.DisableGPU, chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	})
	// A click during a smooth scroll would land where its target no longer is.
	for _, flag := range []string{
		"disable-smooth-scrolling", "disable-quic", "no-first-run", "disable-background-networking", "disable-component-update", "disable-sync",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	// The test's own context ends before its clean-up, in which the tab must close before the server.
	ctx, expire := context.WithTimeout(context.WithoutCancel(t.Context()), 3*time.Minute)
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)

	b := &tab{fixture: f, ctx: ctx}
	console := chromedp.Console(ctx)
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		for message, err := range console {
			if err != nil {
				return
			}
			if b.cutOff.Load() && strings.Contains(fmt.Sprint(message), "net::ERR_") {
				continue
			}
			t.Errorf("on the console: %s", message)
		}
	}()
	t.Cleanup(func() { closeTab(); quit(); expire(); <-drained })

	b.do(chromedp.Navigate(f.server.URL() + route))
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.must(chromedp.Do(b.ctx, steps...))
}

func (b *tab) eval(script string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+script+")"))
	b.must(err)
	return value
}

// until waits for a condition to hold of a page that has finished drawing.
func (b *tab) until(condition string) {
	b.t.Helper()
	script := `Boolean(document.querySelector("main:not([aria-busy]) > div") && (` + condition + `))`
	if _, err := chromedp.Run(b.ctx, chromedp.Poll[bool](script, chromedp.WithPollingInterval(20*time.Millisecond))); err != nil {
		b.t.Fatalf("waiting for %s: %v\n%s", condition, err, b.eval(`location.hash + "\n" + document.body.innerText`))
	}
}

// sees waits for text to be in an element.
func (b *tab) sees(selector, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`[...document.querySelectorAll(%q)].some((e) => e.textContent.includes(%q))`, selector, text))
}

// lacks waits for text to be in no element.
func (b *tab) lacks(selector, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`![...document.querySelectorAll(%q)].some((e) => e.textContent.includes(%q))`, selector, text))
}

func (b *tab) counts(selector string, n int) {
	b.t.Helper()
	b.until(fmt.Sprintf(`document.querySelectorAll(%q).length === %d`, selector, n))
}

func (b *tab) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b *tab) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

func (b *tab) goTo(route string) {
	b.t.Helper()
	b.eval(fmt.Sprintf("location.hash = %q", route))
}

// search types into the search box. chromedp sends the slash as a character too,
// even though the page has taken the key, so it is typed over.
func (b *tab) search(keys string) {
	b.t.Helper()
	b.press("/")
	b.eval("document.activeElement.select()")
	b.press(keys)
}
