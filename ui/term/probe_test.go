//go:build unix

package term_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"pawnterm/cmd/pawnterm/console"
	"pawnterm/internal/testkit/ptytest"
	"pawnterm/ui/canvas"
	"pawnterm/ui/term"
	"pawnterm/ui/theme"
)

const floodSize = 2000

// The test binary doubles as the program under test.
func TestMain(m *testing.M) {
	console.GuardIfAsked()
	if os.Getenv("TERM_PROBE") == "" {
		m.Run()
		return
	}
	err := console.Use(context.Background(), func(ctx context.Context, terminal term.Terminal) error {
		return term.Run(ctx, terminal, &probe{count: 7})
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func probeCommand(t *testing.T) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env, cmd.Dir = append(os.Environ(), "TERM_PROBE=1", "GORACE=atexit_sleep_ms=0"), t.TempDir()
	return cmd
}

func startProbe(t *testing.T, options ptytest.Options) *ptytest.Session {
	t.Helper()
	t.Parallel()
	s := ptytest.Run(t, probeCommand(t), options)
	s.WaitFor("count=7;")
	return s
}

type count int

// probe shows what it was told, and misbehaves on request.
type probe struct {
	count         count
	draws, clicks int
	staleClicks   int // those that came before the last one was drawn
	drawnClicks   int
	depth, shade  string
	last          string
	look          *theme.Look
	ring, broken  bool
	expiring      int // frames still to ask for
}

func (p *probe) Init() tea.Cmd { return nil }

func (p *probe) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case count:
		p.count = msg
		return flood(msg)
	case tea.ColorProfileMsg:
		p.depth, p.look = msg.String(), theme.NewLook(theme.Builtin()[0], theme.ArtPieces, theme.Terminal{Depth: msg.Profile})
	case tea.BackgroundColorMsg:
		p.shade = fmt.Sprint("dark=", msg.IsDark())
	case tea.PasteMsg:
		p.last = "pasted " + msg.Content
	case term.MouseMsg:
		switch msg.Gesture {
		case term.Dragged:
			p.last = fmt.Sprint("dragged to ", msg.Cell.X, msg.Cell.Y)
		case term.Pressed:
			p.staleClicks += p.clicks - p.drawnClicks
			p.clicks++
		}
	case tea.KeyPressMsg:
		return p.press(msg.String())
	}
	return nil
}

func (p *probe) press(key string) tea.Cmd {
	p.last = "pressed " + key
	switch key {
	case "q", "ctrl+c":
		return tea.Quit
	case "b":
		p.ring = true
	case "e":
		p.expiring = 3
	case "f":
		return flood(p.count)
	case "w":
		_ = os.WriteFile("pressed", nil, 0o600)
	case "U":
		panic("on purpose")
	case "D":
		p.broken = true
	case "C":
		return tea.Batch(func() tea.Msg { return nil }, func() tea.Msg { panic("on purpose") })
	case "G":
		time.AfterFunc(0, func() { panic("on purpose") })
	case "F":
		go new(sync.Mutex).Unlock() // a fatal error, which runs no defer
	}
	return nil
}

func flood(last count) tea.Cmd {
	if last == floodSize {
		_ = os.WriteFile("flooded", nil, 0o600)
		return nil
	}
	return func() tea.Msg { return last + 1 }
}

func (p *probe) Draw(f *term.Frame) {
	if p.broken {
		panic("on purpose")
	}
	p.draws++
	p.drawnClicks = p.clicks
	if f.Lasts = 0; p.expiring > 0 {
		p.expiring--
		f.Lasts, p.count = time.Millisecond, p.count+1
	}
	lines := []string{
		fmt.Sprintf("count=%d; size=%dx%d; depth=%s; %s", p.count, f.Width(), f.Height(), p.depth, p.shade),
		fmt.Sprintf("clicks=%d; stale=%d; %s;", p.clicks, p.staleClicks, p.last),
		fmt.Sprintf("draws=%d;", p.draws),
	}
	a := f.Begin(p.look)
	// Below the text every cell changes colour with the count, which makes large frames.
	a.Fill(canvas.NewCell('.', canvas.Style{Fg: theme.Good + theme.Role(p.count%3)}))
	for y, line := range lines {
		a.Text(0, y, fmt.Sprintf("%-*s", f.Width(), line), canvas.Style{Fg: theme.Accent})
	}
	a.PlaceCaret(5, 3)
	f.Title, f.Bell, p.ring = "probe\x1b[2J\a", f.Bell || p.ring, false
}
