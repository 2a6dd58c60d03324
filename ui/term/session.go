package term

import (
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
)

type (
	mailedMsg  struct{ cmd tea.Cmd } // what the model wants done after its mail
	resizedMsg struct{}
	resumedMsg struct{}
	depthMsg   colorprofile.Profile
)

// answerWait is how long after start-up the terminal's answers are waited for
// at exit. Unread, they would appear at the shell's prompt.
const answerWait = 300 * time.Millisecond

// session is the tea.Model that Bubble Tea runs. It updates the real model on
// Bubble Tea's goroutine, or with mail on forward's, and draws it on the painter's.
type session struct {
	program *tea.Program
	console *console
	mailbox *Mailbox
	changed signal
	ended   chan struct{}

	answered bool
	first    tea.Cmd

	mu       sync.Mutex // never held while writing to the terminal
	model    Model      // nil once released
	depth    colorprofile.Profile
	size     tea.WindowSizeMsg
	painter  *painter
	outdated bool        // the model has changed since it was drawn
	expiry   *time.Timer // of the frame
	asked    time.Time   // when the first frame asked for the background
}

func newSession(model Model, mailbox *Mailbox, console *console) *session {
	depth := envDepth()
	s := &session{
		model: model, mailbox: mailbox, console: console, depth: depth, painter: newPainter(depth),
		changed: newSignal(), ended: make(chan struct{}), expiry: time.NewTimer(time.Hour),
	}
	s.expiry.Stop()
	return s
}

// start readies the first frame, so that it is painted while Bubble Tea sets up.
func (s *session) start() {
	s.first = tea.Batch(s.model.Init(), s.deliver(tea.ColorProfileMsg{Profile: s.depth}, windowSize()))
}

// release gives the model back to Run's caller.
func (s *session) release() {
	s.mu.Lock()
	s.model = nil
	asked := s.asked
	s.mu.Unlock()
	if !s.answered {
		awaitAnswer(time.Until(asked.Add(answerWait)))
	}
}

func (s *session) Init() tea.Cmd { return guarded(s.first) }

func (s *session) View() tea.View { return tea.View{} }

func (s *session) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	return s, guarded(s.handle(msg))
}

func (s *session) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.EnvMsg, tea.ColorProfileMsg: // start has told the model
		return nil
	case uv.PrimaryDeviceAttributesEvent:
		s.answered = true
		return nil
	case mailedMsg:
		return msg.cmd
	case depthMsg:
		return s.deliver(tea.ColorProfileMsg{Profile: colorprofile.Profile(msg)})
	case tea.WindowSizeMsg: // from Windows, or Bubble Tea's 0x0 at the start
		if size := windowSize(); size != s.size {
			return s.deliver(size)
		}
		return nil
	case resizedMsg:
		return s.repaint()
	case resumedMsg:
		return s.resume()
	case tea.KeyPressMsg:
		switch msg.Key().Keystroke() {
		case "ctrl+z":
			return s.suspend()
		case "ctrl+l":
			return s.repaint()
		}
	}
	return s.deliver(msg)
}

func (s *session) suspend() tea.Cmd {
	if !canSuspend {
		return nil
	}
	s.console.leave()
	stopJob()
	return s.resume()
}

func (s *session) resume() tea.Cmd {
	if s.console.enter() != nil {
		return tea.Quit
	}
	return s.repaint()
}

// repaint trusts nothing on the screen: a terminal that shrank and grew again
// has lost cells, though its size is the same.
func (s *session) repaint() tea.Cmd {
	s.mu.Lock()
	s.painter.forget()
	s.mu.Unlock()
	return s.deliver(windowSize())
}

// deliver updates the model with the mail, then msgs, and wakes the painter.
func (s *session) deliver(msgs ...tea.Msg) tea.Cmd {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.model == nil {
		return nil
	}
	var cmd tea.Cmd
	if mail := s.mailbox.latest.Swap(nil); mail != nil {
		cmd = s.update(*mail)
	}
	for _, msg := range msgs {
		cmd = tea.Batch(cmd, s.update(msg))
	}
	return cmd
}

func (s *session) update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		s.size = msg
	case tea.ColorProfileMsg:
		s.painter.setDepth(msg.Profile)
	case tea.MouseClickMsg, tea.MouseReleaseMsg:
		s.draw()
	}
	cmd := s.model.Update(msg)
	s.outdated = true
	s.changed.raise()
	return cmd
}
