package term

import (
	"sync/atomic"

	tea "charm.land/bubbletea/v2"
)

// active is global because the terminal is: any goroutine's panic ends the process.
var active atomic.Pointer[console]

// RestoreOnPanic is deferred first in a goroutine. It restores the terminal before
// a panic there ends the process, so that the trace can be read. It does no
// harm where no program runs.
func RestoreOnPanic() {
	cause := recover()
	if cause == nil {
		return
	}
	if console := active.Load(); console != nil {
		console.close()
	}
	panic(cause)
}

// guarded gives RestoreOnPanic to the goroutines that Bubble Tea starts for cmd.
// It cannot see inside a tea.Sequence.
func guarded(cmd tea.Cmd) tea.Cmd {
	if cmd == nil {
		return nil
	}
	return func() tea.Msg {
		defer RestoreOnPanic()
		msg := cmd()
		if batch, ok := msg.(tea.BatchMsg); ok {
			for i := range batch {
				batch[i] = guarded(batch[i])
			}
		}
		return msg
	}
}
