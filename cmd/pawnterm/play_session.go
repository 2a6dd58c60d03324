package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pawnterm/cmd/pawnterm/console"
	"pawnterm/internal/view"
	"pawnterm/protocol"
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
	if err := console.Check(); err != nil {
		command := "pawnterm play" // the lobby has no form in lines
		if cmd.HasParent() {
			command = cmd.CommandPath()
		}
		return withHint(err, fmt.Sprintf("Without a terminal, use `%s --plain` (sentences) or `%[1]s --json` (for scripts).", command))
	}
	return nil
}

// session is one run of a command that plays or watches.
type session struct {
	*device
	face
	ctx  context.Context //nolint:containedctx // it lasts as long as the session
	fail context.CancelCauseFunc

	challenger    bool   // it asked for the first game, and so asks for the next
	resumeCommand string // goes on with a game that it leaves open
}

// sessionError tells a session's own error from a signal.
type sessionError struct{ error }

// runSession lets prepare connect the device, and then runs it. begin, which
// prepare returns, gives the running node its first commands.
func (a *app) runSession(cmd *cobra.Command, f face, prepare func(*session) (begin func() error, err error)) error {
	if err := f.check(cmd); err != nil {
		return err
	}
	if !f.hasScreen() {
		outliveStdout()
	}
	d, err := a.newDevice()
	if err != nil {
		return err
	}
	defer d.close()
	ctx, stop := untilSignal(cmd)
	defer stop()
	s := &session{device: d, face: f, resumeCommand: "pawnterm play --resume"}
	s.ctx, s.fail = context.WithCancelCause(ctx)
	defer s.fail(nil)
	d.config.Games = f.games
	begin, err := prepare(s)
	if err != nil {
		return err
	}
	presenter := s.screens
	if !f.hasScreen() {
		presenter = s.lines
	}
	show, err := presenter()
	if err != nil {
		return err
	}
	d.start(s.ctx)
	if err := begin(); err != nil {
		return err
	}
	go s.supervise()
	return cmp.Or(show(), s.outcome())
}

func (s *session) failWith(err error) { s.fail(sessionError{err}) }

// outcome is the session's error, once its node has stopped.
func (s *session) outcome() error {
	failure, failed := errors.AsType[sessionError](context.Cause(s.ctx))
	t := s.Snapshot().Table
	switch open := t != nil && !t.Spectating && !t.Done; {
	case failed && open:
		return withHint(failure.error, s.stillOpen())
	case failed:
		return failure.error
	case open && !s.hasScreen():
		return withHint(errors.New("stopped by a signal"), s.stillOpen())
	}
	return nil
}

func (s *session) stillOpen() string {
	return "The game is still open: `" + s.resumeCommand + "` goes on with it."
}

func (s *session) screens() (func() error, error) {
	options, err := s.app.uiOptions()
	if err != nil {
		return nil, err
	}
	options.Node = s.device
	options.Solo = func(terms protocol.Terms) error { return <-s.Submit(view.ChallengePeer{Peer: soloAddr, Terms: terms}) }
	return func() error {
		if err := showScreens(s.ctx, options); err != nil {
			return err
		}
		s.tell(s.partingWords)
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
	case s.outcome() == nil:
		speak(s.app.stdout, s.stillOpen())
	}
}

// goOnline connects the device in every way that its settings allow.
func (s *session) goOnline() error {
	if err := s.listen(); err != nil {
		return err
	}
	s.addSolo(s.ctx, s.builtinOpponent(), s.failWith)
	return s.connectArbiter()
}
