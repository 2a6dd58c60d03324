package main

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"pawnterm/ui/lines"
)

// outliveStdout turns a reader that has gone away from a fatal signal into a failed write.
// Ignoring the signal would do so too, but engines and pipe commands would inherit that.
func outliveStdout() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

// lines presents the session with no screen.
func (s *session) lines() (show func() error, err error) {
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
		s.tell(func() {
			session.Run(in)
			if err := s.outcome(); err != nil && s.json { // a person hears it from stderr
				emit(lines.Failure(err))
			}
		})
		return nil
	}, nil
}

// lastWordsTimeout lets a stopped session end although nobody reads its output.
const lastWordsTimeout = time.Second

// tell waits for write, but not for long once the session has been stopped.
func (s *session) tell(write func()) {
	told := make(chan struct{})
	go func() {
		defer close(told)
		write()
	}()
	select {
	case <-told:
	case <-s.ctx.Done():
		select {
		case <-told:
		case <-time.After(lastWordsTimeout):
		}
	}
}

func speak(out io.Writer, sentence string) {
	if sentence != "" {
		fmt.Fprintln(out, sentence)
	}
}
