package ui

import (
	"context"
	"errors"

	"pawnterm/internal/view"
	"pawnterm/ui/term"
)

// Run shows the screens until the user quits, the node is done, or ctx ends.
// Only the first of these makes the node leave its game.
func Run(ctx context.Context, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	m, mailbox := newModel(ctx, options), term.NewMailbox()
	if options.Node != nil {
		options.Node.Observe(func(snapshot *view.Snapshot) { mailbox.Post(snapshot) })
	}
	err := term.Run(ctx, m, term.Options{Mailbox: mailbox, NoMouse: options.NoMouse})
	stop()
	m.engines.Wait()
	return errors.Join(err, m.failure)
}
