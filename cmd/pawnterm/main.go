// Command pawnterm plays signed, timed chess in a terminal.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"pawnterm/cmd/pawnterm/console"
	"pawnterm/protocol"
)

func main() {
	console.GuardIfAsked()
	// quic-go and zeroconf log advice there, which would land on the board.
	log.SetOutput(io.Discard)
	a := newApp()
	root := newRoot(a)
	root.InitDefaultCompletionCmd()
	explainArguments(root)
	err := root.Execute()
	if err = errors.Join(err, a.close()); err != nil {
		a.warn(err)
		os.Exit(int(exitCodeOf(err)))
	}
}

type exitCode int

const (
	exitFailed   exitCode = 1 // the command could not do its job, or something did not verify
	exitBadInput exitCode = 2 // an argument, a setting, a file or the terminal could not be read
)

// An exitError is an error with its exit code. Any other error exits with exitFailed.
type exitError struct {
	code  exitCode
	cause error // nil when the command has already said all there is to say
}

func (e exitError) Error() string {
	if e.cause == nil {
		return ""
	}
	return e.cause.Error()
}

func (e exitError) Unwrap() error { return e.cause }

// exitWith is for a command that has reported its faults itself. It is nil for code 0.
func exitWith(code exitCode) error {
	if code == 0 {
		return nil
	}
	return exitError{code: code}
}

func exitCodeOf(err error) exitCode {
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	}
	if errors.Is(err, console.ErrNoTerminal) {
		return exitBadInput
	}
	return exitFailed
}

// badInput makes err, if there is one, exit with exitBadInput.
func badInput(err error) error {
	if err == nil {
		return nil
	}
	return exitError{exitBadInput, err}
}

// withHint puts the next step on a line below the cause.
func withHint(err error, nextStep string) error {
	return fmt.Errorf("%w\n%s", err, nextStep)
}

// warn prints an error. It may quote a file or a peer, so it is made printable.
func (a *app) warn(err error) {
	prefix := "pawnterm: "
	for line := range strings.Lines(err.Error()) {
		if line = strings.TrimSpace(line); line != "" {
			fmt.Fprintln(a.stderr, prefix+protocol.Printable(line, maxLineCells))
			prefix = "  "
		}
	}
}
