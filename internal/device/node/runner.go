package node

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/device/player"
	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
)

const (
	dialTimeout = 10 * time.Second
	// queueLength bounds the waiting commands and, apart from them, the waiting events.
	queueLength = 256
	// longestSleep makes up for timers that stand still while the machine sleeps.
	longestSleep = 5 * clocks.Second
)

// Network is how a Runner reaches other devices. Any function may be nil.
type Network struct {
	Dial      func(ctx context.Context, addr string, want *keys.Public) (net.Link, error)
	Relay     func(ctx context.Context, addr string, want *keys.Public) (net.Link, error) // dials a member's address
	Browse    func(ctx context.Context, found func(Sighted))
	Announce  func(net.Presence)
	ToArbiter func(protocol.ToArbiter)
}

// Runner runs a Node on its own goroutine, on the machine's clocks. It is the
// net.Handler of the device's links, and safe for concurrent use.
type Runner struct {
	events   chan Event
	commands chan submitted
	done     chan struct{}

	mu        sync.Mutex
	latest    *view.Snapshot
	observers []func(*view.Snapshot)
}

type submitted struct {
	command view.Command
	result  chan error
}

// carryOut answers even if the node panics, so that a process that survives it has nobody waiting.
func (s submitted) carryOut(n *Node) {
	err := errStopped
	defer func() { s.result <- err }()
	err = n.Step(Asked{s.command})
}

// NewRunner makes a runner that takes events at once and handles them from Run on.
func NewRunner() *Runner {
	return &Runner{events: make(chan Event, queueLength), commands: make(chan submitted, queueLength), done: make(chan struct{})}
}

// Run returns after a Quit, or when ctx ends, which leaves a game open to resume.
func (r *Runner) Run(ctx context.Context, cfg Config, games Store, network Network) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer r.Discard()
	n := New(cfg, games, &realWorld{Runner: r, ctx: ctx, network: network})
	defer n.Close()
	_ = n.Step(Tick{}) // the lobby's snapshot comes before any command
	timer := time.NewTimer(0)
	defer timer.Stop()
	for wake := player.Never; !n.HasQuit(); {
		select {
		case <-ctx.Done():
			return
		case s := <-r.commands:
			s.carryOut(n)
		case event := <-r.events:
			_ = n.Step(event) // only commands fail
		case <-timer.C:
			wake = player.Never
			_ = n.Step(Tick{})
		}
		if next := n.Deadline(); next != wake {
			wake = next
			timer.Reset(min(wake-r.Now(), longestSleep).Duration())
		}
	}
}

var errStopped = errors.New("the program is ending")

// Discard ends a runner whose Run has returned or will never be called, so that nobody waits for it.
func (r *Runner) Discard() {
	r.mu.Lock()
	defer r.mu.Unlock()
	select {
	case <-r.done:
	default:
		close(r.done)
	}
	for len(r.commands) > 0 {
		(<-r.commands).result <- errStopped
	}
}

// Done is closed when Run has returned.
func (r *Runner) Done() <-chan struct{} { return r.done }

// Now is the device time, as a View wants it.
func (r *Runner) Now() clocks.Millis { return deviceTime() }

// Submit never blocks, and keeps the order of commands. The one value on the
// channel comes after the snapshot that shows the command's effect.
func (r *Runner) Submit(command view.Command) <-chan error {
	result := make(chan error, 1)
	r.mu.Lock()
	defer r.mu.Unlock()
	select {
	case <-r.done:
		result <- errStopped
		return result
	default:
	}
	select {
	case r.commands <- submitted{command, result}:
	default:
		result <- errors.New("too many commands are waiting")
	}
	return result
}

// Observe calls see with the current snapshot, once there is one, and with every
// later one. see must not block, nor call Submit or Observe.
func (r *Runner) Observe(see func(*view.Snapshot)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.observers = append(r.observers, see)
	if r.latest != nil {
		see(r.latest)
	}
}

// Snapshot is the newest one, or an empty one before Run.
func (r *Runner) Snapshot() *view.Snapshot {
	r.mu.Lock()
	defer r.mu.Unlock()
	return cmp.Or(r.latest, &view.Snapshot{})
}

// Post hands the node an event. It blocks while the node is behind.
func (r *Runner) Post(event Event) {
	select {
	case r.events <- event:
	case <-r.done:
	}
}

// Opened implements net.Handler.
func (r *Runner) Opened(l net.Link) { r.Post(Opened{l}) }

// Received implements net.Handler.
func (r *Runner) Received(l net.Link, frame []byte, ordered bool) {
	r.Post(Received{l, frame, ordered})
}

// Closed implements net.Handler.
func (r *Runner) Closed(l net.Link, cause error) { r.Post(Closed{l, cause}) }
