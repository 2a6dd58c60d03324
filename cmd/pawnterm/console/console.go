// Package console lends the process's own terminal to a screen. It handles the
// signals that concern the terminal, and restores it after a crash.
package console

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	xterm "github.com/charmbracelet/x/term"

	"pawnterm/ui/term"
)

// ErrNoTerminal means that there is no screen to draw on or no keyboard to read.
var ErrNoTerminal = errors.New("this needs a terminal")

// Check returns an error that wraps ErrNoTerminal if Use cannot work here.
// It neither writes to the terminal nor changes it.
func Check() error {
	switch {
	case !xterm.IsTerminal(os.Stdin.Fd()):
		return fmt.Errorf("%w, and the input is not one", ErrNoTerminal)
	case !xterm.IsTerminal(os.Stdout.Fd()):
		return fmt.Errorf("%w, and the output is not one", ErrNoTerminal)
	case os.Getenv("TERM") == "dumb":
		return fmt.Errorf("%w that can move its cursor, and TERM is dumb", ErrNoTerminal)
	}
	return nil
}

// Use calls show with the terminal of stdin and stdout, and a context that
// SIGINT, SIGTERM and SIGHUP end. The program's main must call GuardIfAsked.
func Use(ctx context.Context, show func(context.Context, term.Terminal) error) error {
	if err := Check(); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	terminal := term.OnFiles(os.Stdin, os.Stdout, os.Environ())
	followSignals(ctx, &terminal)
	dismiss, err := startGuard()
	if err != nil { // only a crash needs it
		return show(ctx, terminal)
	}
	err = show(ctx, terminal)
	dismiss() // not deferred: a panic must find the guard there
	return err
}
