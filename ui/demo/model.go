// Package demo is the stage: it plays drills in the simulator on a screen made
// for a projector. It opens no file and no socket.
package demo

import (
	"context"
	"image"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"pawnterm/clocks"
	"pawnterm/internal/lab/drill"
	"pawnterm/ui/term"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

// percent is a speed, where 100 is real time.
type percent int

var speeds = [...]percent{25, 50, 100, 200, 400, 800}

const (
	usualSpeed = 2 // in speeds
	tickLength = clocks.Millis(40)
	// panelMoreRecords shows a move, its ACK and the answer even in a low panel.
	panelMoreRecords = 4
)

type tickMsg struct{}

type model struct {
	menu   menu
	inMenu bool
	show   *show

	paused, quit bool
	speed        int
	ticking      bool // a tickMsg is on its way

	panelAlone bool
	panel      widget.Panel
	tables     [2]widget.Table // left and right
	emptyBoard widget.Board

	themes   []theme.Theme // the first is in use
	pieces   theme.PieceStyle
	terminal theme.Terminal
	look     *theme.Look // nil when it must be made anew
	hits     widget.Hits
}

// FairGame is what the demo opens with unless it is given an attack.
func FairGame() drill.Drill {
	d := drill.FairGame()
	d.Trick = "Nobody cheats here. Each move is a signed record. The other device checks it, and signs an ACK."
	return d
}

// Run plays first, and then whatever the speaker picks, until the speaker quits or ctx ends.
func Run(ctx context.Context, terminal term.Terminal, first drill.Drill, pieces theme.PieceStyle) error {
	m := newModel(first, pieces)
	defer func() { m.show.run.Close() }()
	return term.Run(ctx, terminal, m)
}

func newModel(first drill.Drill, pieces theme.PieceStyle) *model {
	themes := theme.Builtin()
	projector := slices.IndexFunc(themes, func(t theme.Theme) bool { return t.Name == "projector" })
	return &model{
		menu: menu{all: append([]drill.Drill{FairGame()}, drill.All()...)}, show: begin(first), speed: usualSpeed,
		panel: widget.Panel{MoreRecords: panelMoreRecords}, themes: rotated(themes, projector), pieces: pieces,
	}
}

func rotated(themes []theme.Theme, by int) []theme.Theme {
	return slices.Concat(themes[by:], themes[:by])
}

func (m *model) put(next *show) {
	m.show.run.Close()
	m.show, m.inMenu, m.panel = next, false, widget.Panel{MoreRecords: panelMoreRecords}
}

func (m *model) playing() bool { return !m.paused && !m.inMenu && m.show.result == nil }

// Init starts the time.
func (m *model) Init() tea.Cmd { return m.nextTick() }

// nextTick asks for nothing while the picture stands still.
func (m *model) nextTick() tea.Cmd {
	if m.ticking || !m.playing() {
		return nil
	}
	m.ticking = true
	return tea.Tick(tickLength.Duration(), func(time.Time) tea.Msg { return tickMsg{} })
}

// Update handles one event.
func (m *model) Update(msg tea.Msg) tea.Cmd {
	if mouse, ok := msg.(term.MouseMsg); ok {
		msg = mouse.MouseMsg
	}
	switch msg := msg.(type) {
	case theme.Graphics:
		m.terminal.Graphics, m.look = msg, nil
	case tickMsg:
		if m.ticking = false; m.playing() {
			m.show.play(tickLength * clocks.Millis(speeds[m.speed]) / 100)
		}
	case tea.ColorProfileMsg:
		m.terminal.Depth, m.look = msg.Profile, nil
	case tea.BackgroundColorMsg:
		m.terminal.Background, m.look = msg.Color, nil
	case tea.KeyPressMsg:
		for _, k := range widget.KeysOf(msg) {
			m.press(k)
		}
	case tea.MouseClickMsg:
		if msg.Button == tea.MouseLeft {
			m.click(m.hits.At(image.Pt(msg.X, msg.Y)))
		}
	case tea.MouseWheelMsg:
		m.press(widget.Key{Name: map[tea.MouseButton]string{tea.MouseWheelUp: "up", tea.MouseWheelDown: "down"}[msg.Button]})
	}
	if m.quit {
		return tea.Quit
	}
	return m.nextTick()
}
