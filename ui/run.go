package ui

import (
	"context"
	"errors"

	"pawnterm/ui/term"
)

// Run shows the screens until the user quits, the device is done, or ctx ends.
// Only the first of these makes the device leave its game.
func Run(ctx context.Context, terminal term.Terminal, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	m := newModel(ctx, options)
	terminal.NoMouse = terminal.NoMouse || options.NoMouse
	err := term.Run(ctx, terminal, m)
	stop()
	m.engines.Wait()
	return errors.Join(err, m.failure)
}
