package ui

import (
	"context"
	"sync"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/ui/canvas"
	"pawnterm/ui/term"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

// screen is one of the lobby, the table, the games and the review.
type screen interface {
	buttons() []widget.Button // all its keys, the most useful first
	press(widget.Key)
	paste(text string)
	point(pointer)
	draw(canvas.Area)
	title() string
}

// model is what the screens share, and routes events to the one in front.
type model struct {
	Options
	ctx context.Context

	newest   atomic.Pointer[view.Snapshot] // published, and not yet followed
	arrived  chan struct{}
	snapshot *view.Snapshot
	wakeIn   clocks.Millis // until something on the screen is due to change; 0 is never

	lobby  *lobbyScreen
	table  *tableScreen // nil unless the node has a game
	games  *gamesScreen
	file   *fileScreen
	review *reviewScreen
	event  *eventScreen
	dialog *dialog
	toast  toast

	awaiting int          // commands that the node has not answered
	held     []tea.Msg    // input that waits for those answers
	pause    *letterPause // nil unless the first of it waits for a second letter

	quitting bool
	failure  error
	commands []tea.Cmd // gathered during one update
	ring     bool
	engines  sync.WaitGroup

	terminal theme.Terminal
	theme    int
	look     *theme.Look // nil when it must be made anew
	hits     widget.Hits
}

// snapshotMsg says that a snapshot has arrived.
type snapshotMsg struct{}

// resultMsg finishes, on the loop, work that was done off it.
type resultMsg func()

func newModel(ctx context.Context, options Options) *model {
	m := &model{Options: options, ctx: ctx, snapshot: &view.Snapshot{}, arrived: make(chan struct{}, 1)}
	if m.Themes == nil {
		m.Themes = theme.Builtin()
	}
	m.lobby = &lobbyScreen{model: m, choice: options.Choice}
	if m.Node != nil {
		m.Node.Observe(m.post)
	}
	if m.Node != nil && m.Muted {
		m.submit(view.Mute{On: true})
	}
	if m.Review != nil {
		m.openReview(*m.Review)
	}
	if m.File != nil {
		m.openFile(m.File)
	}
	return m
}

// post runs on the device's goroutine, and never waits for the screen.
func (m *model) post(snapshot *view.Snapshot) {
	m.newest.Store(snapshot)
	select {
	case m.arrived <- struct{}{}:
	default:
	}
}

func (m *model) awaitSnapshot() tea.Msg {
	select {
	case <-m.arrived:
		return snapshotMsg{}
	case <-m.Node.Done():
	case <-m.ctx.Done():
	}
	return tea.QuitMsg{}
}

// Init starts waiting for the node.
func (m *model) Init() tea.Cmd {
	if m.Node != nil {
		m.commands = append(m.commands, m.awaitSnapshot)
	}
	return m.takeCommands()
}

// Update handles one event.
func (m *model) Update(msg tea.Msg) tea.Cmd {
	// Whatever the event, it meets the newest snapshot: a command's answer may overtake snapshotMsg.
	if snapshot := m.newest.Swap(nil); snapshot != nil {
		m.follow(snapshot)
	}
	switch msg := msg.(type) {
	case snapshotMsg:
		m.commands = append(m.commands, m.awaitSnapshot)
	case resultMsg:
		msg()
	case tea.ColorProfileMsg:
		m.terminal.Depth, m.look = msg.Profile, nil
	case theme.Graphics:
		m.terminal.Graphics, m.look = msg, nil
	case tea.BackgroundColorMsg:
		m.terminal.Background, m.look = msg.Color, nil
	case tea.KeyPressMsg, tea.PasteMsg, term.MouseMsg:
		m.hold(msg)
	}
	m.release()
	return m.takeCommands()
}

func (m *model) takeCommands() tea.Cmd {
	commands := m.commands
	m.commands = nil
	return tea.Batch(commands...)
}

// offLoop runs work on another goroutine, and what that returns back on the loop.
func (m *model) offLoop(work func() (finish func())) {
	m.commands = append(m.commands, func() tea.Msg { return resultMsg(work()) })
}

// submit hands the node a command at once, before anything is drawn.
func (m *model) submit(command view.Command) { m.submitThen(command, m.report) }

// submitting is what a button does to submit a command.
func (m *model) submitting(command view.Command) func() { return func() { m.submit(command) } }

func (m *model) submitThen(command view.Command, then func(error)) {
	answer := m.Node.Submit(command)
	m.awaiting++
	m.offLoop(func() func() {
		err := <-answer
		return func() {
			m.awaiting--
			then(err)
		}
	})
}

func (m *model) front() screen {
	switch {
	case m.review != nil: // a new game closes it
		return m.review
	case m.table != nil:
		return m.table
	case m.file != nil:
		return m.file
	case m.games != nil:
		return m.games
	case m.event != nil:
		return m.event
	}
	return m.lobby
}

func (m *model) now() clocks.Millis {
	if m.Node == nil {
		return 0
	}
	return m.Node.Now()
}

// wakeAfter asks for another frame. A wait of 0 or less asks for nothing.
func (m *model) wakeAfter(wait clocks.Millis) {
	if wait > 0 && (m.wakeIn == 0 || wait < m.wakeIn) {
		m.wakeIn = wait
	}
}

// countDown asks for a frame when the seconds that are left change.
func (m *model) countDown(left clocks.Millis) { m.wakeAfter((left-1)%clocks.Second + 1) }

// Draw draws the whole screen.
func (m *model) Draw(frame *term.Frame) {
	if m.Node != nil && m.snapshot.Me.Name == "" { // no snapshot has come yet
		return
	}
	if m.look == nil {
		m.look = theme.NewLook(m.Themes[m.theme], frame.Charset.Pieces(m.Pieces), m.terminal)
	}
	m.hits, m.wakeIn = m.hits[:0], 0
	area := frame.Begin(m.look)
	d := m.frontDialog()
	if d == nil || m.table != nil { // a game stays in sight, as its clocks run on
		m.front().draw(area)
	} else if m.toast.text != "" {
		area, _ = m.drawFooter(area.Centre(detailsWidth, area.Height()), nil, false)
	}
	if d != nil && (m.table == nil || !m.table.holdsDialog) {
		m.hits = m.hits[:0]
		d.DrawOver(area, d.width, &m.hits)
	}
	frame.Title, frame.Lasts = m.front().title()+" - pawnterm", m.wakeIn.Duration()
	frame.Bell, m.ring = frame.Bell || m.ring && !m.NoBell, false
}
