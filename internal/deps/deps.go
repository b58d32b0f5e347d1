//go:build deps

// Package deps keeps in go.mod the modules that features in progress are about to use.
package deps

import _ "github.com/chromedp/chromedp"
