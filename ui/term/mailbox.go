package term

import (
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

// Post replaces what waits. It never blocks, whether or not a program runs.
func (m *Mailbox) Post(msg tea.Msg) {
	m.latest.Store(&msg)
	m.posted.raise()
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
