package term

import (
	"context"
	"io"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"pawnterm/internal/bulkhead"
)

// guarded puts cmd, and any batch that it yields, behind the bulkhead of ctx.
func guarded(ctx context.Context, cmd tea.Cmd) tea.Cmd {
	if cmd == nil {
		return nil
	}
	return func() tea.Msg {
		defer bulkhead.Catch(ctx)
		msg := cmd()
		if batch, ok := msg.(tea.BatchMsg); ok {
			for i := range batch {
				batch[i] = guarded(ctx, batch[i])
			}
		}
		return msg
	}
}

// readInput does what Bubble Tea would, but parses a stranger's bytes behind the bulkhead. It returns when the input ends.
func readInput(ctx context.Context, input io.Reader, name string, program *tea.Program) {
	events := make(chan uv.Event)
	go func() {
		defer close(events)
		defer bulkhead.Catch(ctx)
		_ = uv.NewTerminalReader(input, name).StreamEvents(ctx, events) // whoever gave the input learns of its end too
	}()
	for event := range events {
		program.Send(event)
	}
}
