package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pawnterm/cmd/pawnterm/console"
	"pawnterm/internal/device/session"
	"pawnterm/internal/view"
	"pawnterm/ui"
	"pawnterm/ui/lines"
)

// outputMode selects the screens, --json or --plain.
type outputMode struct {
	json, plain bool
	games       int
	// stdioTaken sends the lines to stderr and reads none, for --pipe -.
	stdioTaken bool
}

func (m *outputMode) addFlags(cmd *cobra.Command) *pflag.FlagSet {
	flags := cmd.Flags()
	flags.BoolVar(&m.json, "json", false, "no screen: read the prompt's lines on stdin, and print one JSON event a line")
	flags.BoolVar(&m.plain, "plain", false, "no screen: say moves, clocks and offers line by line, for a screen reader")
	flags.IntVar(&m.games, "games", 0, "exit after `N` games (default: 1 without a screen)")
	return flags
}

func (m *outputMode) hasScreen() bool { return !m.json && !m.plain && !m.stdioTaken }

func (m *outputMode) check(cmd *cobra.Command) error {
	switch {
	case m.json && m.plain:
		return usageError(cmd, errors.New("--json and --plain exclude each other"))
	case cmd.Flags().Changed("games") && m.games < 1:
		return usageError(cmd, fmt.Errorf("--games is %d, and must be at least 1", m.games))
	case !m.hasScreen():
		m.games = max(m.games, 1)
		// A reader that has gone away then fails a write instead of killing us. Ignoring
		// the signal would do so too, but engines and pipe commands would inherit that.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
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

// plan is what a command that plays or watches wants of its session.
type plan struct {
	session.Config
	goal          session.Goal
	choice        ui.Choice // what the lobby starts with
	level         view.BotLevel
	resumeCommand string // goes on with a game that is left open
}

// run is a session in front of its user.
type run struct {
	*session.Session
	outputMode
	app  *app
	plan *plan
}

// runSession runs the session of a plan, once the command has adjusted it.
func (a *app) runSession(cmd *cobra.Command, mode outputMode, adjust func(context.Context, *plan) error) error {
	if err := mode.check(cmd); err != nil {
		return err
	}
	p, err := a.newPlan(mode)
	if err != nil {
		return err
	}
	ctx, stop := untilSignal(cmd)
	defer stop()
	if err := adjust(ctx, p); err != nil {
		return err
	}
	s, err := session.Open(ctx, p.Config)
	if err != nil {
		return err
	}
	defer s.Close()
	r := run{s, mode, a, p}
	if url := s.WebSocketURL(); url != "" {
		p.resumeCommand += " --ws " + sameWebSocket(p.LAN.WebSocket, url)
		if !mode.hasScreen() {
			printWebSocket(a.stderr, url)
		}
	}
	if mode.hasScreen() {
		return r.showScreens(ctx)
	}
	return r.showLines()
}

func (r run) start() error {
	err := r.Start(r.plan.goal)
	if errors.Is(err, session.ErrNothingToResume) {
		return withHint(err, "`pawnterm games` lists the stored games.")
	}
	return err
}

func (r run) showScreens(ctx context.Context) error {
	options, err := r.app.uiOptions(nil)
	if err != nil {
		return err
	}
	options.Node, options.Choice, options.Level = rememberingDevice{r.Session, r.app}, r.plan.choice, r.plan.level
	if err := r.start(); err != nil {
		return err
	}
	if err := showScreens(ctx, options); err != nil {
		return err
	}
	// The last game's result stays where the screen was.
	r.write(func() {
		switch t := r.Snapshot().Table; {
		case t == nil || t.Spectating:
		case t.Done:
			speak(r.app.stdout, strings.TrimSpace(t.Ending()+" "+t.Explanation))
		case r.outcome() == nil:
			speak(r.app.stdout, r.stillOpen())
		}
		if e := r.Snapshot().Event; e.Inside() && e.Phase == view.EventOver {
			speak(r.app.stdout, strings.TrimSpace(e.Name+" is over. "+e.Prospect(0)+" "+e.Rank()))
		}
	})
	return r.outcome()
}

func (r run) showLines() error {
	in, out := r.app.stdin, r.app.stdout
	if r.stdioTaken {
		in, out = strings.NewReader(""), r.app.stderr
	}
	// An output that has gone away is no reason to stop the game.
	emit := func(e lines.Event) { _ = writeJSONLine(out, e) }
	if !r.json {
		emit = func(e lines.Event) { speak(out, e.Spoken()) }
	}
	front := lines.New(r.Session, emit, r.json)
	if err := r.start(); err != nil {
		return err
	}
	r.write(func() {
		front.Run(in)
		if err := r.outcome(); err != nil && r.json { // a person hears it from stderr
			emit(lines.Failure(err))
		}
	})
	return r.outcome()
}

// lastWordsTimeout lets a stopped session end although nobody reads its output.
const lastWordsTimeout = time.Second

// write waits for output, but not for long once the session has been stopped.
func (r run) write(output func()) {
	written := make(chan struct{})
	go func() {
		defer close(written)
		output()
	}()
	select {
	case <-written:
	case <-r.Stopped():
		select {
		case <-written:
		case <-time.After(lastWordsTimeout):
		}
	}
}

func speak(out io.Writer, sentence string) {
	if sentence != "" {
		fmt.Fprintln(out, sentence)
	}
}

// outcome is the command's error, once the node has stopped.
func (r run) outcome() error {
	t := r.Snapshot().Table
	switch open := t != nil && !t.Spectating && !t.Done; {
	case open && r.Err() != nil:
		return withHint(r.Err(), r.stillOpen())
	case open && !r.hasScreen():
		return withHint(errors.New("stopped by a signal"), r.stillOpen())
	}
	return r.Err()
}

func (r run) stillOpen() string {
	return "The game is still open: `" + r.plan.resumeCommand + "` goes on with it."
}
