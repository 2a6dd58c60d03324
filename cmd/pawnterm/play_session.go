package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pawnterm/internal/node"
	"pawnterm/protocol"
	"pawnterm/ui"
	"pawnterm/ui/lines"
	"pawnterm/ui/term"
)

// face is how a session meets its user: the screens, unless a flag says otherwise.
type face struct {
	json, plain bool
	games       int
	// stdioTaken sends the lines to stderr and reads none, for --pipe -.
	stdioTaken bool
}

func (f *face) addFlags(cmd *cobra.Command) *pflag.FlagSet {
	flags := cmd.Flags()
	flags.BoolVar(&f.json, "json", false, "no screen: read the prompt's lines on stdin, and print one JSON event a line")
	flags.BoolVar(&f.plain, "plain", false, "no screen: say moves, clocks and offers line by line, for a screen reader")
	flags.IntVar(&f.games, "games", 0, "exit after `N` games (default: 1 without a screen)")
	return flags
}

func (f *face) hasScreen() bool { return !f.json && !f.plain && !f.stdioTaken }

func (f *face) check(cmd *cobra.Command) error {
	switch {
	case f.json && f.plain:
		return usageError(cmd, errors.New("--json and --plain exclude each other"))
	case cmd.Flags().Changed("games") && f.games < 1:
		return usageError(cmd, fmt.Errorf("--games is %d, and must be at least 1", f.games))
	case !f.hasScreen():
		f.games = max(f.games, 1)
		return nil
	}
	if err := term.Check(); err != nil {
		return badInput(withHint(err, "Without a terminal, use `pawnterm play --plain` (sentences) or `pawnterm play --json` (for scripts)."))
	}
	return nil
}

// session is one run of a command that plays or watches.
type session struct {
	*device
	face
	ctx  context.Context //nolint:containedctx // it lasts as long as the session
	fail context.CancelCauseFunc
}

// sessionFailure tells a session's own error from a signal.
type sessionFailure struct{ error }

// runSession lets prepare connect the device, and then runs it. begin, which
// prepare returns, gives the running node its first commands.
func (a *app) runSession(cmd *cobra.Command, f face, prepare func(*session) (begin func() error, err error)) error {
	if err := f.check(cmd); err != nil {
		return err
	}
	d, err := a.newDevice()
	if err != nil {
		return err
	}
	defer d.close()
	ctx, stop := untilSignal(cmd)
	defer stop()
	s := &session{device: d, face: f}
	s.ctx, s.fail = context.WithCancelCause(ctx)
	defer s.fail(nil)
	d.config.Games = f.games
	begin, err := prepare(s)
	if err != nil {
		return err
	}
	show, err := s.presenter()
	if err != nil {
		return err
	}
	d.start(s.ctx)
	if err := begin(); err != nil {
		return err
	}
	go s.quitWhenOver()
	err = show()
	if failure, ok := errors.AsType[sessionFailure](context.Cause(s.ctx)); ok {
		return failure.error
	}
	return err
}

func (s *session) failWith(err error) { s.fail(sessionFailure{err}) }

func (s *session) presenter() (show func() error, err error) {
	if s.hasScreen() {
		return s.screens()
	}
	in, out := s.app.stdin, s.app.stdout
	if s.stdioTaken {
		in, out = strings.NewReader(""), s.app.stderr
	}
	// An output that has gone away is no reason to stop the game.
	emit := func(e lines.Event) { _ = writeJSONLine(out, e) }
	if !s.json {
		emit = func(e lines.Event) { speak(out, e.Spoken()) }
	}
	session := lines.New(s.device, emit)
	return func() error {
		session.Run(in)
		return nil
	}, nil
}

func speak(out io.Writer, sentence string) {
	if sentence != "" {
		fmt.Fprintln(out, sentence)
	}
}

func (s *session) screens() (func() error, error) {
	options, err := s.app.uiOptions()
	if err != nil {
		return nil, err
	}
	options.Node = s.device
	options.Solo = func(terms protocol.Terms) error { return <-s.Submit(node.ChallengePeer{Peer: soloAddr, Terms: terms}) }
	return func() error {
		if err := ui.Run(s.ctx, options); err != nil {
			return err
		}
		s.partingWords()
		return nil
	}, nil
}

// partingWords leaves the last game's result where the screen was.
func (s *session) partingWords() {
	t := s.Snapshot().Table
	switch {
	case t == nil || t.Spectating:
	case t.Done:
		speak(s.app.stdout, strings.TrimSpace(t.Ending()+" "+t.Explanation))
	default:
		speak(s.app.stdout, "The game is still open: `pawnterm play --resume` goes on with it.")
	}
}

// quitWhenOver ends the session after its games or, with no screen to go back
// to, when what it was started for has failed.
func (s *session) quitWhenOver() {
	for snapshot := range s.Latest(s.ctx) {
		if s.games > 0 && snapshot.Finished >= s.games {
			s.Submit(node.Quit{})
			return
		}
		for _, notice := range snapshot.Notices {
			if notice.Kind == node.NoticeFailed && !s.hasScreen() {
				s.failWith(errors.New(notice.Text))
			}
		}
	}
}

// rematchUntilOver plays a series, as the side that made the first challenge.
func (s *session) rematchUntilOver() {
	asked := 0
	for snapshot := range s.Latest(s.ctx) {
		if t := snapshot.Table; t != nil && t.Done && snapshot.Finished > asked && snapshot.Finished < s.games {
			asked = snapshot.Finished
			if err := <-s.Submit(node.Rematch{}); err != nil {
				s.Post(node.Notify{Kind: node.NoticeFailed, Text: "There is no next game: " + err.Error() + "."})
			}
		}
	}
}

// challenge begins a game, or a series, against peer.
func (s *session) challenge(peer string, terms protocol.Terms) error {
	if err := <-s.Submit(node.ChallengePeer{Peer: peer, Terms: terms}); err != nil {
		return err
	}
	go s.rematchUntilOver()
	return nil
}

// goOnline connects the device in every way that its settings allow.
func (s *session) goOnline() error {
	if err := s.listen(); err != nil {
		return err
	}
	s.addSolo(s.ctx, builtinOpponent(), s.failWith)
	return s.connectArbiter()
}
