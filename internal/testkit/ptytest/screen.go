//go:build unix

package ptytest

import (
	"fmt"
	"image"
	"reflect"
	"slices"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	xterm "github.com/charmbracelet/x/term"
)

// Screen is a terminal at one moment. It is valid only during the call that gets it.
type Screen struct{ terminal *Terminal }

// Text is the screen's lines, without colours and trailing spaces.
func (s Screen) Text() string { return s.terminal.emulator.String() }

// Bounds is the screen's size.
func (s Screen) Bounds() image.Rectangle { return s.terminal.emulator.Bounds() }

// Cell is blank outside the screen.
func (s Screen) Cell(at image.Point) uv.Cell {
	if cell := s.terminal.emulator.CellAt(at.X, at.Y); cell != nil {
		return *cell
	}
	return uv.EmptyCell
}

// Cells is a copy of the screen, which stays valid.
func (s Screen) Cells() *uv.Buffer {
	cells := uv.NewBuffer(s.Bounds().Dx(), s.Bounds().Dy())
	for y, line := range cells.Lines {
		for x := range line {
			line[x] = s.Cell(image.Pt(x, y))
		}
	}
	return cells
}

// Find returns where text first starts.
func (s Screen) Find(text string) (image.Point, bool) {
	for y, line := range strings.Split(s.Text(), "\n") {
		if before, _, found := strings.Cut(line, text); found {
			return image.Pt(ansi.StringWidth(before), y), true
		}
	}
	return image.Point{}, false
}

// Title is the window's.
func (s Screen) Title() string { return s.terminal.title }

// Bells counts how often the bell has rung.
func (s Screen) Bells() int { return s.terminal.bells }

// Cursor returns where the cursor is, and whether it shows.
func (s Screen) Cursor() (image.Point, bool) {
	return s.terminal.emulator.CursorPosition(), !s.terminal.emulator.CursorHidden()
}

// MidFrame reports whether the command has begun a frame that it has not finished.
func (s Screen) MidFrame() bool { return s.terminal.modes[ansi.ModeSynchronizedOutput] }

// Output is every byte that the terminal has read.
func (s Screen) Output() string { return string(s.terminal.output) }

// Altered lists how the terminal differs from one that a shell could use.
func (s Screen) Altered() []string {
	var altered []string
	if now, err := xterm.GetState(s.terminal.slave.Fd()); err != nil || !reflect.DeepEqual(now, s.terminal.found) {
		altered = append(altered, "line settings")
	}
	for mode, set := range s.terminal.modes {
		if set != (mode == ansi.ModeAutoWrap || mode == ansi.ModeTextCursorEnable) {
			altered = append(altered, fmt.Sprint("mode ", mode.Mode()))
		}
	}
	if s.Title() != "" {
		altered = append(altered, "title")
	}
	slices.Sort(altered)
	return altered
}

// Shows is the condition that all the texts are on the screen.
func Shows(texts ...string) func(Screen) bool {
	return func(s Screen) bool {
		all := s.Text()
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(all, text) })
	}
}

// Look calls see with the screen as it is now.
func (t *Terminal) Look(see func(Screen)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.showNext() {
	}
	see(Screen{t})
}

// Text is the screen's text now.
func (t *Terminal) Text() (text string) {
	t.Look(func(s Screen) { text = s.Text() })
	return text
}

// Await waits for a condition. After Hold, it returns the time of the read that made it true.
func (t *Terminal) Await(what string, holds func(Screen) bool) (time.Time, error) {
	// Line settings change with no output, so the condition is also polled.
	poll := time.NewTicker(50 * time.Millisecond)
	defer poll.Stop()
	exited := t.exited
	for deadline := time.Now().Add(Patience); time.Now().Before(deadline); {
		if at, ok := t.showUntil(holds); ok {
			return at, nil
		}
		select {
		case <-t.arrived:
		case <-poll.C:
		case <-exited: // only its last output can still come
			exited, deadline = nil, time.Now().Add(Patience/8)
		}
	}
	return time.Time{}, fmt.Errorf("waited in vain for %s; the screen:\n%s", what, t.Text())
}

func (t *Terminal) showUntil(holds func(Screen) bool) (time.Time, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for !holds(Screen{t}) {
		if !t.showNext() {
			return time.Time{}, false
		}
	}
	at := t.shownAt
	for t.held = false; t.showNext(); {
	}
	return at, true
}
