package term

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/time/rate"

	"pawnterm/ui/graphics"
)

const (
	pushTitle, popTitle = "\x1b[22;2t", "\x1b[23;2t"

	enterScreen = pushTitle + ansi.SetModeAltScreenSaveCursor + ansi.HideCursor + ansi.ResetModeAutoWrap + ansi.SetModeBracketedPaste
	enterMouse  = ansi.SetModeMouseButtonEvent + ansi.SetModeMouseExtSgr
	// endPicture closes a picture that a crash cut short, which would swallow all that follows.
	endPicture = "\x1b\\"
	// LeaveScreen undoes all that Run tells a terminal. It empties the title
	// first, for terminals that keep no stack of titles.
	LeaveScreen = endPicture + ansi.ResetModeSynchronizedOutput + ansi.ResetModeMouseButtonEvent + ansi.ResetModeMouseExtSgrPixel + ansi.ResetModeMouseExtSgr +
		ansi.ResetModeFocusEvent + ansi.ResetModeBracketedPaste + graphics.KittyClear +
		ansi.SetModeAutoWrap + ansi.ResetStyle + ansi.ResetModeAltScreenSaveCursor + ansi.ShowCursor + "\x1b]2;\a" + popTitle

	// A terminal that does not read for this long is left as it is.
	leaveWait = time.Second
	// A few frames may follow each other at once, as a move and its acknowledgement do.
	frameBurst, framesPerSecond = 8, 250
)

// The states of an output's goroutine.
const (
	idle int32 = iota
	writing
	awaited // writing, and the next frame waits for that
)

// output owns the terminal's modes, and writes frames on a goroutine of its own
// so that nothing else waits for a terminal that has stopped reading.
type output struct {
	terminal *Terminal
	restore  func() // nil while the terminal is as it was found
	frames   chan []byte
	state    atomic.Int32

	wanted  atomic.Bool // whether the screen should be ours
	mu      sync.Mutex  // held during a write
	entered bool        // whether the terminal was told so
}

// enter takes the keyboard. The next write takes the screen.
func (o *output) enter() (err error) {
	restore := func() {}
	// A shell resets the modes of a job that was stopped from outside, so they are always set.
	if input, output, ok := o.terminal.files(); ok {
		if restore, err = makeRaw(input, output); err != nil {
			return err
		}
	}
	if o.restore == nil {
		o.restore = restore
	}
	o.wanted.Store(true)
	return nil
}

// leave puts the terminal back as it was found.
func (o *output) leave() {
	if o.restore == nil {
		return
	}
	o.wanted.Store(false)
	written := make(chan struct{})
	go func() {
		o.write(nil)
		close(written)
	}()
	select {
	case <-written:
	case <-time.After(leaveWait):
	}
	o.restore()
	o.restore = nil
}

// busy reports whether a frame is still being written. If so, run will call ready.
func (o *output) busy() bool {
	return o.state.CompareAndSwap(writing, awaited) || o.state.Load() == awaited
}

// send must not be called while the output is busy.
func (o *output) send(frame []byte) {
	o.state.Store(writing)
	o.frames <- frame
}

func (o *output) run(ctx context.Context, ready func()) {
	pace := rate.NewLimiter(framesPerSecond, frameBurst)
	for {
		select {
		case frame := <-o.frames:
			o.write(frame)
		case <-ctx.Done():
			return
		}
		if pace.Wait(ctx) == nil && o.state.Swap(idle) == awaited {
			ready()
		}
	}
}

// write sends a frame if the screen is ours, after any change of screen that is
// due. It ignores errors: a terminal that is gone also ends the input.
func (o *output) write(frame []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	wanted := o.wanted.Load()
	switch {
	case wanted && !o.entered && o.terminal.NoMouse:
		frame = append([]byte(enterScreen), frame...)
	case wanted && !o.entered:
		frame = append([]byte(enterScreen+enterMouse), frame...)
	case !wanted && o.entered:
		frame = []byte(LeaveScreen)
	case !wanted:
		frame = nil
	}
	if o.entered = wanted; len(frame) > 0 {
		_, _ = o.terminal.Output.Write(frame)
	}
}
