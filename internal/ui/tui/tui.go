// Package tui is the terminal workspace: cards as a list or a board, the inbox,
// the Library, notes and the log.
//
// It reads only what the screen shows, never on the goroutine that draws, and
// holds nothing open between reads, so other writers do not notice it.
package tui

import (
	"context"
	"errors"
	"fmt"
	"image/color"
	"os"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/dipper/dipper/internal/ui/views"
	"github.com/dipper/dipper/memory"
)

// A Theme says what background the terminal has.
type Theme string

// The themes. The empty one is Auto.
const (
	Auto  Theme = "auto"
	Dark  Theme = "dark"
	Light Theme = "light"
)

// Choices lists the themes.
func (Theme) Choices() []string { return []string{string(Auto), string(Dark), string(Light)} }

// background is nil if the terminal is to be asked.
func (t Theme) background() color.Color {
	switch t {
	case Dark:
		return color.RGBA{0x1a, 0x1b, 0x22, 0xff}
	case Light:
		return color.White
	}
	return nil
}

// Options say how the workspace is opened.
type Options struct {
	// In and Out are the terminal.
	In, Out *os.File
	Theme   Theme
	// Editor is the command line of the person's own editor, if they have one.
	Editor string
	// ReadOnly leaves out every action that writes.
	ReadOnly bool
	// Draft, if not nil, makes the workspace a picker of cards for it.
	Draft Draft
}

const (
	// pollEvery is how often other writers are looked for.
	pollEvery = 200 * time.Millisecond
	// ageEvery is how often the screen is read again for what changes with no
	// write: idle times, lapsed claims, the freshness of evidence.
	ageEvery = 20 * time.Second
)

// Run shows the workspace until the person leaves it. If the project cannot be
// read, it says so on the screen and keeps trying.
func Run(ctx context.Context, mem memory.Memory, o Options) error {
	// Bubble Tea takes the signals, since only it knows when they are meant for an outside editor.
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	m := newModel(ctx, &mem, o)
	defer m.writers.Wait()
	defer cancel()

	program := tea.NewProgram(m, tea.WithInput(o.In), tea.WithOutput(o.Out))
	m.send = program.Send
	mem.Warn = func(message string) { program.Send(warning(message)) }
	m.watched.Store(&mem)
	go watch(ctx, m.watched, func() { program.Send(outdated{}) })
	if _, err := program.Run(); err != nil && !errors.Is(err, tea.ErrInterrupted) {
		return fmt.Errorf("run the workspace: %w", err)
	}
	return nil
}

// watch calls changed whenever the screen may be out of date.
func watch(ctx context.Context, watched *atomic.Pointer[memory.Memory], changed func()) {
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	var seen string
	var told time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-poll.C:
			// A failure is a change like any other: the reads that follow report it.
			head, err := views.Head(ctx, watched.Load())
			head = fmt.Sprint(head, err)
			if head != seen || now.Sub(told) > ageEvery {
				seen = head
				told = now
				changed()
			}
		}
	}
}
