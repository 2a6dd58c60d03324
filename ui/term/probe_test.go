//go:build unix

package term_test

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"pawnterm/internal/testkit/ptytest"
	"pawnterm/ui/term"
)

const floodSize = 20_000

// The test binary doubles as the program under test.
func TestMain(m *testing.M) {
	if os.Getenv("TERM_PROBE") == "" {
		m.Run()
		return
	}
	p := &probe{mailbox: term.NewMailbox()}
	p.mailbox.Post(count(7))
	if err := term.Run(context.Background(), p, term.Options{Mailbox: p.mailbox}); err != nil {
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
	mailbox              *term.Mailbox
	count                count
	draws, clicks        int
	staleClicks          int // those that came before the last one was drawn
	drawnClicks          int
	depth, shade         string
	last                 string
	ring, broken         bool
	expiring, postponing int // frames still to ask for
}

func (p *probe) Init() tea.Cmd { return nil }

func (p *probe) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case count:
		p.count = msg
	case tea.ColorProfileMsg:
		p.depth = msg.String()
	case tea.BackgroundColorMsg:
		p.shade = fmt.Sprint("dark=", msg.IsDark())
	case tea.PasteMsg:
		p.last = "pasted " + msg.Content
	case tea.MouseMotionMsg:
		p.last = fmt.Sprint("dragged to ", msg.X, msg.Y)
	case tea.MouseClickMsg:
		p.staleClicks += p.clicks - p.drawnClicks
		p.clicks++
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
	case "p":
		p.postponing = 3
	case "f":
		go p.flood()
	case "w":
		_ = os.WriteFile("pressed", nil, 0o600)
	case "U":
		panic("on purpose")
	case "D":
		p.broken = true
	case "C":
		return tea.Batch(func() tea.Msg { return nil }, func() tea.Msg { panic("on purpose") })
	case "G":
		go func() {
			defer term.RestoreOnPanic()
			panic("on purpose")
		}()
	}
	return nil
}

func (p *probe) flood() {
	for i := range count(floodSize) {
		p.mailbox.Post(i + 1)
	}
	_ = os.WriteFile("flooded", nil, 0o600)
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
	if p.postponing > 0 {
		p.postponing--
		p.count++
		f.Postpone(time.Millisecond)
	}
	lines := []string{
		fmt.Sprintf("count=%d; size=%dx%d; depth=%s; %s", p.count, f.Width(), f.Height(), p.depth, p.shade),
		fmt.Sprintf("clicks=%d; stale=%d; %s;", p.clicks, p.staleClicks, p.last),
		fmt.Sprintf("draws=%d; cores=%d;", p.draws, runtime.GOMAXPROCS(0)),
	}
	for y := range f.Height() {
		// Below the text every cell changes colour with the count, which makes large frames.
		line, shade := strings.Repeat(".", f.Width()), uint8(p.count)
		if y < len(lines) {
			line, shade = fmt.Sprintf("%-*s", f.Width(), lines[y]), 0
		}
		for x, r := range line {
			f.SetCell(x, y, &uv.Cell{Content: string(r), Width: 1, Style: uv.Style{Fg: color.RGBA{R: 200, G: shade * uint8(x), A: 255}}})
		}
	}
	f.Title, f.Cursor, f.ShowCursor = "probe\x1b[2J\a", image.Pt(5, 3), true
	if p.ring {
		p.ring = false
		f.Ring()
	}
}
