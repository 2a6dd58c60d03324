package ssh

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"strings"
	"time"

	"charm.land/ssh"
	lineeditor "golang.org/x/term"

	"pawnterm/internal/bulkhead"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/ui"
	"pawnterm/ui/term"
)

const (
	maxQuestions = 6
	messageCells = 400
)

const errScreenFailed view.GuestRefusal = "Sorry, the screen failed. Your game goes on: please connect again."

// terminalVariables are all that is taken from a client's environment.
var terminalVariables = []string{"COLORTERM", "NO_COLOR", "LANG", "LC_ALL", "LC_CTYPE"}

// followWindow stands in for a pty, which the screens do not need.
func (s *server) followWindow(ctx ssh.Context, session ssh.Session, pty ssh.Pty) (release func() error, _ error) {
	c := connectionOf(ctx)
	_, changes, _ := session.Pty()
	note := func(w ssh.Window) {
		size := term.Size{Columns: min(w.Width, s.Limits.Columns), Rows: min(w.Height, s.Limits.Rows)}
		if size.Columns == w.Width && size.Rows == w.Height {
			size.Pixels = image.Pt(w.WidthPixels, w.HeightPixels)
		}
		c.window.Store(&window{pty.Term, size})
	}
	note(<-changes)
	go func() {
		for w := range changes {
			note(w)
			select {
			case c.resized <- struct{}{}:
			default:
			}
		}
	}()
	return func() error { return nil }, nil
}

func (s *server) serveSession(session ssh.Session) {
	c := connectionOf(session.Context())
	var err error
	switch {
	case session.RawCommand() != "":
		err = view.GuestRefusal(onlyChess + " Please connect without a command.")
	case c.window.Load() == nil:
		err = view.GuestRefusal("The board needs a terminal. Please connect with ssh -t.")
	default:
		err = s.play(session, c)
	}
	c.closeSoon()
	if err != nil {
		say(session.Stderr(), err.Error())
		_ = session.Exit(1) // a client that left needs no status
	}
}

func say(out io.Writer, sentence string) {
	fmt.Fprint(out, protocol.Printable(sentence, messageCells), "\r\n")
}

func (s *server) play(session ssh.Session, c *connection) error {
	visit, err := s.takeSeat(session, c)
	if err != nil {
		return err
	}
	defer visit.Leave()
	c.seat(visit)
	options := s.Options(visit, c.window.Load().terminalName)
	options.Node = visit
	err = s.showScreens(session, c, options)
	c.closeSoon()
	if options.Downloads != "" && session.Context().Err() == nil {
		say(session, "Your games are at "+options.Downloads)
	}
	if why := visit.Err(); why != nil {
		return why
	}
	return err
}

func (s *server) showScreens(session ssh.Session, c *connection, options ui.Options) (err error) {
	ctx, stop := context.WithCancelCause(session.Context())
	defer func() {
		if stop(nil); errors.Is(context.Cause(ctx), errScreenFailed) {
			err = errScreenFailed
		}
	}()
	ctx = bulkhead.Within(ctx, func(err error) {
		s.Log.Error("a guest's screen failed", "from", c.RemoteAddr(), "err", err)
		stop(errScreenFailed)
	})
	defer bulkhead.Catch(ctx)
	env := slices.DeleteFunc(session.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return !slices.Contains(terminalVariables, name)
	})
	return ui.Run(ctx, term.Terminal{
		Input: endingReader{session, stop}, Output: session, Env: append(env, "TERM="+c.window.Load().terminalName),
		Size: func() term.Size { return c.window.Load().size }, Changed: c.resized,
		Share: bulkhead.NewShare(s.Limits.ScreenShare, time.Second),
	}, options)
}

// endingReader ends the screens with their input.
type endingReader struct {
	io.Reader
	ended func(error)
}

func (r endingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil {
		r.ended(err)
	}
	return n, err
}

// takeSeat asks only for what the host turns out to want.
func (s *server) takeSeat(session ssh.Session, c *connection) (view.Visit, error) {
	arrival := view.Arrival{Name: session.User(), From: c.RemoteAddr().String()}
	if key := session.PublicKey(); key != nil {
		arrival.SSHKey = key.Marshal()
		if visit, err := s.Host.Return(view.GuestPass{SSHKey: arrival.SSHKey}); !errors.Is(err, view.ErrNoSeat) {
			return visit, err
		}
	}
	editor := lineeditor.NewTerminal(session, "")
	for asked := 0; ; asked++ {
		visit, err := s.Host.Arrive(arrival)
		answer, prompt := &arrival.Name, "Your name: "
		if errors.Is(err, view.ErrGuestInvite) {
			answer, prompt = &arrival.Invite, "Invite code: "
		} else if !errors.Is(err, view.ErrGuestName) {
			return visit, err
		}
		if asked == maxQuestions {
			return nil, err
		}
		say(session, err.Error())
		editor.SetPrompt(prompt)
		if *answer, err = editor.ReadLine(); err != nil {
			return nil, view.GuestRefusal("Goodbye.")
		}
	}
}
