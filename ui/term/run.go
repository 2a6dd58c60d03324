// Package term is the one place where frames reach the terminal. Bubble Tea
// runs the model and reads the input; its own renderer, which waits for a tick,
// is off, and ultraviolet's paints as soon as something has changed.
package term

import (
	"context"
	"errors"
	"fmt"
	"os"
	ossignal "os/signal"
	"syscall"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
)

// ErrNoTerminal means that there is no screen to draw on or no keyboard to read.
var ErrNoTerminal = errors.New("this needs a terminal")

// Options are all optional.
type Options struct {
	Mailbox *Mailbox
	NoMouse bool // leaves the mouse to the terminal, for selecting text
}

// Run shows model on the terminal of stdin and stdout. It returns nil when the
// model quits, ctx ends, or SIGINT, SIGTERM or SIGHUP arrives. However it ends,
// even by a panic in the model or one of its commands, the terminal is restored.
func Run(ctx context.Context, model Model, options Options) error {
	if err := Check(); err != nil {
		return err
	}
	if options.Mailbox == nil {
		options.Mailbox = NewMailbox()
	}
	ctx, stop := ossignal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	changes := notifyChanges()
	defer ossignal.Stop(changes)

	console := newConsole(options)
	if err := console.enter(); err != nil {
		return fmt.Errorf("setting up the terminal: %w", err)
	}
	active.Store(console)
	defer console.close()

	s := newSession(model, options.Mailbox, console)
	// One frame a second is the slowest that the idle ticker can be set to.
	s.program = tea.NewProgram(s, tea.WithoutRenderer(), tea.WithFPS(1), tea.WithColorProfile(s.depth),
		tea.WithoutSignalHandler(), tea.WithoutCatchPanics())
	s.start()
	defer close(s.ended)
	go s.paintOnChange()
	go s.forward(ctx, changes)
	go s.refineDepth(s.depth)

	_, err := s.program.Run()
	s.release()
	if errors.Is(err, syscall.EIO) { // the terminal was closed, and SIGHUP is on its way
		return nil
	}
	return err
}

// forward turns what happens outside the program into its messages. Mail goes
// straight to the model, which saves a move one goroutine on its way to the screen.
func (s *session) forward(ctx context.Context, changes <-chan os.Signal) {
	defer RestoreOnPanic()
	quit := ctx.Done()
	for {
		select {
		case <-s.mailbox.posted:
			if cmd := s.deliver(); cmd != nil {
				s.program.Send(mailedMsg{cmd})
			}
		case change := <-changes:
			s.program.Send(changeMsg(change))
		case <-quit:
			quit = nil
			s.program.Send(tea.QuitMsg{})
		case <-s.ended:
			return
		}
	}
}

// envDepth is the colour depth that the environment alone tells. Any value of
// NO_COLOR counts, as no-color.org asks; the library takes only "1" and "true".
func envDepth() colorprofile.Profile {
	if os.Getenv("NO_COLOR") != "" {
		return colorprofile.ASCII
	}
	return max(colorprofile.ASCII, colorprofile.Env(os.Environ()))
}

// refineDepth asks terminfo and tmux, which is too slow to precede the first frame.
func (s *session) refineDepth(depth colorprofile.Profile) {
	if depth == colorprofile.ASCII {
		return
	}
	if found := colorprofile.Detect(os.Stdout, os.Environ()); found > depth {
		s.program.Send(depthMsg(found))
	}
}
