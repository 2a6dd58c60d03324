package term

import (
	"runtime"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"
)

// Mailbox hands a model the newest of a stream of values, such as snapshots.
// What waits in it reaches the model before any other message does.
type Mailbox struct {
	latest atomic.Pointer[tea.Msg]
	posted signal
}

// NewMailbox is an empty mailbox.
func NewMailbox() *Mailbox { return &Mailbox{posted: newSignal()} }

// Post replaces what waits. It waits for neither the model nor the terminal.
func (m *Mailbox) Post(msg tea.Msg) {
	m.latest.Store(&msg)
	m.posted.raise()
	// The poster's next step is often a write to disk, which would keep this
	// processor from the goroutines just woken. Yielding lets them run first.
	runtime.Gosched()
}

// signal wakes one goroutine, once for any number of raises.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}
