package tui

import (
	"context"
	"image/color"
	"slices"
	"sync"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/dipper/dipper/internal/ui/tui/editor"
	"github.com/dipper/dipper/internal/ui/tui/paint"
	"github.com/dipper/dipper/memory"
)

// A tab is one of the workspace's screens.
type tab int

const (
	listTab tab = iota
	boardTab
	inboxTab
	libraryTab
	notesTab
	logTab
	tabs
)

func (t tab) String() string {
	return [tabs]string{"List", "Board", "Inbox", "Library", "Notes", "Log"}[t]
}

// An effect is a message that carries its own effect. It is how work done
// elsewhere comes back to the goroutine that owns the model.
type effect func()

// outdated is the message that what the screen shows may have changed.
type outdated struct{}

// A warning is the message of something that went wrong without failing a call.
type warning string

// A dialog lies over the screen, and takes every key while it is on top.
type dialog interface {
	draw(m *model, c *paint.Canvas)
	key(m *model, key tea.KeyPressMsg)
}

// A terminal is the part of the state that outlasts a switch to another project.
type terminal struct {
	// send hands a message to Update from any other goroutine.
	send func(tea.Msg)
	// watched is the project in which other writers are looked for.
	watched *atomic.Pointer[memory.Memory]
	writers *sync.WaitGroup

	screen     paint.Rect
	background color.Color
	profile    colorprofile.Profile
	palette    paint.Palette
}

// A model is the whole state of the workspace, for one project.
type model struct {
	Options
	terminal
	ctx context.Context //nolint:containedctx // Bubble Tea passes none to Update.
	// memory opens the project that is shown, and start the one in which the workspace was started.
	memory, start *memory.Memory
	// switchedTo is the id of the project, if it was chosen in the switcher.
	switchedTo string
	// next is the model that takes over, once another project is chosen.
	next *model

	// generation counts the times that what was read went out of date.
	generation int
	tab        tab
	cards      cardsTab
	inbox      inboxScreen
	library    pagedList[memory.DocumentSummary]
	notes      notesScreen
	log        logScreen
	found      foundList
	marked     marks
	preview    preview
	picker     picker
	dialogs    []dialog
	status     status
	pointer    pointer
	cursor     *tea.Cursor

	// pending is what Update hands to Bubble Tea when it returns.
	pending []tea.Cmd
	// awaited counts the calls after which a dialog opens or closes. Until then,
	// what is typed ahead is held.
	awaited int
	held    []tea.Msg
	// writing counts the writes under way, and leaving is true if the person has asked to go.
	writing int
	leaving bool
	// running is the check that a write is waiting for, and stops cancel the writes.
	running string
	stops   []context.CancelFunc
}

func newModel(ctx context.Context, mem *memory.Memory, o Options) *model {
	m := &model{Options: o, ctx: ctx, memory: mem, start: mem}
	m.terminal = terminal{watched: new(atomic.Pointer[memory.Memory]), writers: new(sync.WaitGroup), background: o.Theme.background()}
	m.log.filter.period = lastWeek()
	m.cards.search = editor.New("Search", true)
	return m
}

// Init implements tea.Model.
func (m *model) Init() tea.Cmd {
	if m.background == nil {
		return tea.RequestBackgroundColor
	}
	return nil
}

// Update implements tea.Model.
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.handle(msg)
	if next := m.next; next != nil {
		next.held = m.held
		m.watched.Store(next.memory)
		return next.Update(outdated{})
	}
	for m.awaited == 0 && len(m.held) > 0 {
		msg = m.held[0]
		m.held = m.held[1:]
		m.handle(msg)
	}
	if m.leaving && m.writing == 0 {
		return m, tea.Quit
	}
	if m.screen.W > 0 {
		m.fetch()
	}
	cmd := tea.Batch(m.pending...)
	m.pending = nil
	return m, cmd
}

func (m *model) handle(msg tea.Msg) {
	switch msg := msg.(type) {
	case effect:
		msg()
	case outdated:
		m.refresh()
	case warning:
		m.warn(string(msg))
	case tea.WindowSizeMsg:
		m.screen = paint.Rect{W: msg.Width, H: msg.Height}
	case tea.BackgroundColorMsg:
		m.background = msg.Color
		m.choosePalette()
	case tea.ColorProfileMsg:
		m.profile = msg.Profile
		m.choosePalette()
	case tea.MouseMsg:
		m.mouse(msg)
	case tea.PasteMsg:
		m.key(tea.KeyPressMsg{Code: pasted, Text: msg.Content})
	case tea.KeyPressMsg:
		m.pointer.forgetClick()
		m.key(msg)
	}
}

// pasted is the code of the key that stands for a paste. Only a text field takes it.
const pasted = -1

// bindingName returns the name that a key is bound by. A paste has none, whatever it says.
func bindingName(key tea.KeyPressMsg) string {
	if key.Code == pasted {
		return ""
	}
	return key.String()
}

func (m *model) key(key tea.KeyPressMsg) {
	stopping := m.running != "" && bindingName(key) == "esc"
	if m.awaited > 0 && bindingName(key) != "ctrl+c" && !stopping {
		m.held = append(m.held, key)
		return
	}
	status := m.status
	m.status.clear()
	switch {
	case status.warningCut && bindingName(key) == "f1":
		m.showText("Warnings", status.warning())
	case stopping:
		for _, stop := range m.stops {
			stop()
		}
	case len(m.dialogs) > 0:
		m.dialogs[len(m.dialogs)-1].key(m, key)
	case m.cards.searching && m.searchKey(key):
	default:
		m.act(bindingName(key))
	}
}

// fetch starts the reads that the screen is waiting for.
func (m *model) fetch() {
	m.fetchCards()
	switch m.tab {
	case inboxTab:
		m.fetchInbox()
	case libraryTab:
		m.fetchLibrary()
	case notesTab:
		m.fetchNotes()
	case logTab:
		m.fetchLog()
	}
	if m.showsFound() {
		m.fetchFound()
	}
	m.fetchPreview()
	m.lookAtDraft()
}

func (m *model) refresh() { m.generation++ }

func (m *model) show(t tab) {
	if m.tab == notesTab && t != notesTab && m.notes.filter.card != "" {
		m.filterNotes(noteFilter{})
	}
	m.tab = t
	m.preview.whole = false
	m.cards.searching = false
	if m.onCards() {
		m.cards.arrange(t == boardTab)
	}
}

func (m *model) onCards() bool { return m.tab == listTab || m.tab == boardTab }

func (m *model) open(d dialog) {
	m.dialogs = append(m.dialogs, d)
	m.pointer.zones = nil
	m.leaving = false
}

func (m *model) close(d dialog) {
	m.dialogs = slices.DeleteFunc(m.dialogs, func(other dialog) bool { return other == d })
}

// quit leaves once the writes under way are done, or at once if asked again.
func (m *model) quit() {
	if m.leaving {
		m.pending = append(m.pending, tea.Quit)
	}
	m.leaving = true
}

// choosePalette keeps to the terminal's own colours where shades cannot be chosen or shown.
func (m *model) choosePalette() {
	if m.background != nil && m.profile >= colorprofile.ANSI256 {
		m.palette = paint.For(m.background, m.profile == colorprofile.TrueColor)
	}
}
