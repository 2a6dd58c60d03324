// Package demo is the stage: it plays drills in the simulator on a screen made
// for a projector. It opens no file and no socket.
package demo

import (
	"context"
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

	talk       *talk       // nil in the catalogue
	aside      bool        // the talk waits while a suggested cheat is shown
	suggestion *suggestion // nil unless one is being typed

	paused, quit bool
	speed        int
	ticking      bool // a tickMsg is on its way

	panelAlone bool
	panel      widget.Panel
	tables     [2]widget.Table // left and right
	boards     [2]widget.Board // the same, for positions that are no device's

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

// Options says what the demo opens with.
type Options struct {
	First  drill.Drill // of the catalogue
	Talk   bool        // the slides, in place of the catalogue
	Loop   bool        // the slides turn by themselves, for ever
	Pieces theme.PieceStyle
}

// Run shows the demo until the speaker quits or ctx ends.
func Run(ctx context.Context, terminal term.Terminal, options Options) error {
	m := newModel(options)
	defer func() { m.show.run.Close() }()
	return term.Run(ctx, terminal, m)
}

func newModel(options Options) *model {
	themes := theme.Builtin()
	projector := slices.IndexFunc(themes, func(t theme.Theme) bool { return t.Name == "projector" })
	m := &model{
		menu: menu{all: append([]drill.Drill{FairGame()}, drill.All()...)}, show: begin(options.First), speed: usualSpeed,
		panel: widget.Panel{MoreRecords: panelMoreRecords}, themes: rotated(themes, projector), pieces: options.Pieces,
	}
	if options.Talk || options.Loop {
		m.talk = &talk{slides: slides(), loop: options.Loop}
	}
	return m
}

func rotated(themes []theme.Theme, by int) []theme.Theme {
	return slices.Concat(themes[by:], themes[:by])
}

func (m *model) switchTo(next *show) {
	m.show.run.Close()
	m.show, m.inMenu, m.suggestion, m.panel = next, false, nil, widget.Panel{MoreRecords: panelMoreRecords}
}

func (m *model) playing() bool {
	switch {
	case m.paused || m.inMenu || m.suggestion != nil:
		return false
	case m.talking():
		return m.talk.loop || !m.settled()
	}
	return m.show.result == nil
}

func (m *model) play() {
	if length := tickLength * clocks.Millis(speeds[m.speed]) / 100; m.talking() {
		m.playSlide(length)
	} else {
		m.show.play(length)
	}
}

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
	switch msg := msg.(type) {
	case theme.Graphics:
		m.terminal.Graphics, m.look = msg, nil
	case tickMsg:
		if m.ticking = false; m.playing() {
			m.play()
		}
	case tea.ColorProfileMsg:
		m.terminal.Depth, m.look = msg.Profile, nil
	case tea.BackgroundColorMsg:
		m.terminal.Background, m.look = msg.Color, nil
	case tea.KeyPressMsg:
		for _, k := range widget.KeysOf(msg) {
			m.press(k)
		}
	case term.MouseMsg:
		m.point(msg)
	}
	if m.quit {
		return tea.Quit
	}
	return m.nextTick()
}
