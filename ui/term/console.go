package term

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	xterm "github.com/charmbracelet/x/term"
)

const (
	pushTitle, popTitle = "\x1b[22;2t", "\x1b[23;2t"

	enterScreen = pushTitle + ansi.SetModeAltScreenSaveCursor + ansi.HideCursor + ansi.SetModeBracketedPaste
	enterMouse  = ansi.SetModeMouseButtonEvent + ansi.SetModeMouseExtSgr
	// The title is emptied first, for terminals that keep no stack of titles.
	leaveScreen = ansi.ResetModeMouseButtonEvent + ansi.ResetModeMouseExtSgr + ansi.ResetModeBracketedPaste +
		ansi.ResetStyle + ansi.ResetModeAltScreenSaveCursor + ansi.ShowCursor + "\x1b]2;\a" + popTitle

	// A terminal that does not read for this long is left as it is.
	leaveWait = time.Second
	// A larger window is used in part: a frame takes some 200 bytes a cell.
	maxWidth, maxHeight = 1000, 500
)

// Check returns an error that wraps ErrNoTerminal if Run cannot work here.
// It neither writes to the terminal nor changes it.
func Check() error {
	switch {
	case !xterm.IsTerminal(os.Stdin.Fd()):
		return fmt.Errorf("%w, and the input is not one", ErrNoTerminal)
	case !xterm.IsTerminal(os.Stdout.Fd()):
		return fmt.Errorf("%w, and the output is not one", ErrNoTerminal)
	case os.Getenv("TERM") == "dumb":
		return fmt.Errorf("%w that can move its cursor, and TERM is dumb", ErrNoTerminal)
	}
	return nil
}

// console owns the terminal's modes.
type console struct {
	modes string

	mu      sync.Mutex
	restore func() // nil while the terminal is as it was found
	closed  bool

	wanted  atomic.Bool // whether the screen should be ours
	writing sync.Mutex
	entered bool // whether the terminal was told so; guarded by writing
}

func newConsole(options Options) *console {
	if options.NoMouse {
		return &console{modes: enterScreen}
	}
	return &console{modes: enterScreen + enterMouse}
}

// enter takes the keyboard. The next write takes the screen.
func (c *console) enter() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return os.ErrClosed
	}
	// A shell resets the modes of a job that was stopped from outside, so they are always set.
	restore, err := makeRaw()
	if err != nil {
		return err
	}
	if c.restore == nil {
		c.restore = restore
	}
	c.wanted.Store(true)
	return nil
}

// leave puts the terminal back as it was found.
func (c *console) leave() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.restore == nil {
		return
	}
	c.wanted.Store(false)
	written := make(chan struct{})
	go func() {
		c.write(nil)
		close(written)
	}()
	select {
	case <-written:
	case <-time.After(leaveWait):
	}
	c.restore()
	c.restore = nil
}

func (c *console) close() {
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	c.leave()
}

// write sends a frame if the screen is ours, after any change of screen that is
// due. It ignores errors: a terminal that is gone also ends the input.
func (c *console) write(frame []byte) {
	c.writing.Lock()
	defer c.writing.Unlock()
	wanted := c.wanted.Load()
	switch {
	case wanted && !c.entered:
		frame = append([]byte(c.modes), frame...)
	case !wanted && c.entered:
		frame = []byte(leaveScreen)
	case !wanted:
		frame = nil
	}
	c.entered = wanted
	if len(frame) > 0 {
		_, _ = os.Stdout.Write(frame)
	}
}

// windowSize is 80x24 where the terminal does not tell, as on a serial line.
func windowSize() tea.WindowSizeMsg {
	width, height, _ := xterm.GetSize(os.Stdout.Fd())
	return tea.WindowSizeMsg{Width: min(cmp.Or(width, 80), maxWidth), Height: min(cmp.Or(height, 24), maxHeight)}
}

// awaitAnswer drops input up to the terminal's answer to askBackground.
func awaitAnswer(limit time.Duration) {
	if limit <= 0 {
		return
	}
	input, err := uv.NewCancelReader(os.Stdin)
	if err != nil {
		return
	}
	defer input.Close()
	defer time.AfterFunc(limit, func() { input.Cancel() }).Stop()
	events := make(chan uv.Event)
	go func() {
		_ = uv.NewTerminalReader(input, os.Getenv("TERM")).StreamEvents(context.Background(), events)
		close(events)
	}()
	for event := range events {
		if _, last := event.(uv.PrimaryDeviceAttributesEvent); last {
			input.Cancel()
		}
	}
}
