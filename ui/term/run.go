// Package term shows a model on a terminal. Bubble Tea runs the model and reads
// the input. Its renderer, which waits for a tick, is off: a frame is sent as
// soon as something has changed. Nothing here is global, so one process can
// serve many terminals.
package term

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"pawnterm/internal/bulkhead"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
)

const (
	// A larger window is used in part.
	maxColumns, maxRows = 1000, 500
	// Every terminal answers this, so one answer comes even from those that ignore the questions before it.
	lastQuestion = ansi.RequestPrimaryDeviceAttributes
	// A mouse that is dragged reports every pixel, up to a thousand times a second.
	dragFrame = time.Second / 60
	// answerWait is how long after a question a quit waits for the answers.
	// Unread, they would appear at the shell's prompt.
	answerWait = 300 * time.Millisecond
)

type (
	changedMsg struct{} // from Terminal.Changed
	readyMsg   struct{} // the output takes frames again
	expiredMsg struct{} // Frame.Lasts is over
	depthMsg   colorprofile.Profile
)

// Run shows model until it quits or ctx ends. However it ends, even by a panic
// in the model, the terminal is restored.
func Run(ctx context.Context, terminal Terminal, model Model) error {
	l := &loop{model: model, terminal: &terminal, output: output{terminal: &terminal, frames: make(chan []byte, 1)}}
	if err := l.output.enter(); err != nil {
		return fmt.Errorf("setting up the terminal: %w", err)
	}
	defer l.output.leave()

	input := clampMouse(terminal.Input)
	if terminal.Share != nil {
		input = nil
	}
	// One frame a second is the slowest that Bubble Tea's idle ticker can be set to.
	program := tea.NewProgram(l, tea.WithoutRenderer(), tea.WithFPS(1), tea.WithFilter(l.delayQuit),
		tea.WithInput(input), tea.WithOutput(terminal.Output), tea.WithEnvironment(append([]string{}, terminal.Env...)),
		tea.WithColorProfile(terminal.depth()), tea.WithoutSignalHandler(), tea.WithoutCatchPanics())
	defer program.Kill() // after a panic, nothing else stops its goroutines
	l.expiry = time.AfterFunc(time.Hour, func() { program.Send(expiredMsg{}) })
	defer l.expiry.Stop()
	defer context.AfterFunc(ctx, func() { program.Send(tea.QuitMsg{}) })()
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	l.ended, l.ctx = running.Done(), ctx
	go bulkhead.Guarded(ctx, func() { l.output.run(running, func() { program.Send(readyMsg{}) }) })()
	if input == nil {
		go readInput(running, clampMouse(terminal.Input), uv.Environ(terminal.Env).Getenv("TERM"), program)
	}

	l.start()
	_, err := program.Run()
	if errors.Is(err, syscall.EIO) { // the terminal was closed
		return nil
	}
	return err
}

// loop is the tea.Model that Bubble Tea runs. It updates the real model, and draws it.
type loop struct {
	model    Model // nil once it has quit
	terminal *Terminal
	output   output
	ctx      context.Context //nolint:containedctx // Bubble Tea's calls carry none
	ended    <-chan struct{}
	first    tea.Cmd

	frame    *Frame
	outdated bool // the model has changed since it was drawn
	expiry   *time.Timer
	buffer   []byte
	drawnAt  time.Time

	questions  string    // for the next frame to take along
	unanswered int       // lastQuestions
	answersBy  time.Time // zero once they have come
	survey     survey
	graphics   theme.Graphics // as the model was told
}

// start sends the first frame, so that it is painted while Bubble Tea sets up.
func (l *loop) start() {
	l.first = tea.Batch(l.model.Init(), l.update(tea.ColorProfileMsg{Profile: l.terminal.depth()}), l.repaint(), l.awaitChange, l.detectDepth)
	l.questions = ansi.RequestBackgroundColor
	if l.terminal.mayShowPictures() {
		l.questions += graphicsQuestions
	}
	l.flush()
}

// flush sends the questions, and what has changed.
func (l *loop) flush() {
	l.draw()
	l.buffer = l.buffer[:0]
	if l.questions != "" {
		l.buffer = append(l.buffer, l.questions+lastQuestion...)
		l.questions, l.unanswered, l.answersBy = "", l.unanswered+1, time.Now().Add(answerWait)
	}
	if l.buffer = l.frame.appendChanges(l.buffer); len(l.buffer) > 0 {
		l.output.send(l.buffer)
		l.drawnAt = time.Now()
	}
}

func (l *loop) awaitChange() tea.Msg {
	select {
	case <-l.terminal.Changed:
		return changedMsg{}
	case <-l.ended:
		return nil
	}
}

// detectDepth asks terminfo and tmux, which is too slow to precede the first frame.
func (l *loop) detectDepth() tea.Msg {
	if _, output, ok := l.terminal.files(); ok && l.terminal.depth() > colorprofile.ASCII {
		if found := colorprofile.Detect(output, l.terminal.Env); found > l.terminal.depth() {
			return depthMsg(found)
		}
	}
	return nil
}

func (l *loop) delayQuit(_ tea.Model, msg tea.Msg) tea.Msg {
	switch msg.(type) {
	case uv.PrimaryDeviceAttributesEvent:
		if l.unanswered = max(0, l.unanswered-1); l.unanswered == 0 {
			l.answersBy = time.Time{}
		}
	case tea.QuitMsg:
		l.model = nil
	}
	if l.model != nil {
		return msg
	}
	if wait := time.Until(l.answersBy); wait > 0 {
		l.expiry.Reset(wait)
		return nil
	}
	return tea.QuitMsg{}
}

func (l *loop) Init() tea.Cmd { return guarded(l.ctx, l.first) }

func (l *loop) View() tea.View { return tea.View{} }

func (l *loop) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if share := l.terminal.Share; share != nil {
		defer share.SpendSince(l.ctx, time.Now())
	}
	cmd := guarded(l.ctx, l.handle(msg))
	_, dragged := msg.(tea.MouseMotionMsg)
	if wait := dragFrame - time.Since(l.drawnAt); dragged && l.graphics.Protocol != theme.NoGraphics && wait > 0 {
		l.expiry.Reset(wait)
	} else if !l.output.busy() { // else the changes add up to one frame
		l.flush()
	}
	return l, cmd
}

func (l *loop) handle(msg tea.Msg) tea.Cmd {
	if l.survey.note(msg) {
		if _, last := msg.(uv.PrimaryDeviceAttributesEvent); last {
			return l.adoptGraphics()
		}
		return nil
	}
	switch msg := msg.(type) {
	case tea.FocusMsg:
		l.frame.ResendPictures()
	case tea.EnvMsg, tea.ColorProfileMsg, readyMsg:
		return nil
	case expiredMsg:
		l.outdated = true
		return nil
	case depthMsg:
		return l.update(tea.ColorProfileMsg{Profile: colorprofile.Profile(msg)})
	case tea.WindowSizeMsg: // from Windows, or Bubble Tea's 0x0 at the start
		if size := l.size(); size.Width == l.frame.Width() && size.Height == l.frame.Height() {
			return nil
		}
		return l.repaint()
	case changedMsg:
		return tea.Batch(l.resume(), l.awaitChange)
	case tea.MouseMsg:
		mouse := l.survey.locate(MouseOf(msg))
		if mouse.Gesture == 0 {
			return nil
		}
		if mouse.Gesture != Dragged {
			l.draw()
		}
		return l.update(mouse)
	case tea.KeyPressMsg:
		switch key := msg.Keystroke(); {
		case key == "ctrl+z" && l.terminal.Suspend != nil:
			l.output.leave()
			l.terminal.Suspend()
			return l.resume()
		case key == "ctrl+z", key == "ctrl+l":
			return l.repaint()
		}
	}
	return l.update(msg)
}

func (l *loop) update(msg tea.Msg) tea.Cmd {
	l.outdated = true
	return l.model.Update(msg)
}

func (l *loop) resume() tea.Cmd {
	if l.output.enter() != nil {
		return tea.Quit
	}
	return l.repaint()
}

func (l *loop) size() tea.WindowSizeMsg {
	size := l.terminal.Size()
	return tea.WindowSizeMsg{Width: min(cmp.Or(size.Columns, 80), maxColumns), Height: min(cmp.Or(size.Rows, 24), maxRows)}
}

// repaint trusts nothing on the screen: a terminal that shrank and grew again
// has lost cells, though its size is the same.
func (l *loop) repaint() tea.Cmd {
	size := l.size()
	frame := NewFrame(size.Width, size.Height)
	frame.Charset = canvas.CharsetOf(l.terminal.Env, runtime.GOOS)
	if l.frame != nil {
		frame.Replace(&l.frame.Canvas)
	}
	l.frame = frame
	if l.survey.followedUp {
		l.questions = l.followUp(l.graphics.Protocol)
	}
	return l.update(size)
}

func (l *loop) draw() {
	if !l.outdated {
		return
	}
	l.outdated = false
	if l.model.Draw(l.frame); l.frame.Lasts > 0 {
		l.expiry.Reset(l.frame.Lasts)
	} else {
		l.expiry.Stop()
	}
}
