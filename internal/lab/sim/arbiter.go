package sim

import (
	"fmt"
	"slices"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/referee"
	"pawnterm/internal/device/node"
	"pawnterm/keys"
	"pawnterm/protocol"
)

const (
	redialArbiter = 250 * time.Millisecond
	messageBytes  = 600 // a record and a receipt, in hex
)

// Arbiter is the real referee of one game, behind simulated live connections.
type Arbiter struct {
	Config referee.Config
	Net    Conditions
	// Saved is its disk.
	Saved referee.Saved
	// Tamper, if set, may change each message before it leaves: a dishonest arbiter.
	Tamper func(to *Host, message *protocol.FromArbiter)
	// Fault is the first thing that went wrong inside the referee.
	Fault error

	world       *World
	referee     *referee.Referee
	stopped     bool
	connections []*connection
	seats       [2]*connection
	wakeAt      clocks.Millis
	stalledTo   time.Duration
}

// connection is one host's live one.
type connection struct {
	host     *Host
	up, down stream
	ended    bool
}

// AddArbiter adds the arbiter, which hosts added later have joined.
func (w *World) AddArbiter() *Arbiter {
	nonce := func() protocol.Nonce {
		seed := w.seed()
		return protocol.Nonce(seed[:])
	}
	w.Arbiter = &Arbiter{Config: referee.Config{Key: keys.FromSeed(w.seed()), KeyID: 1, Nonce: nonce}, Net: Conditions{Delay: 500 * time.Microsecond}, world: w}
	return w.Arbiter
}

// Certify issues a certificate.
func (a *Arbiter) Certify(name string, device keys.Public) protocol.Cert {
	return protocol.Issue(a.Config.Key, a.Config.KeyID, name, device, protocol.UnixSeconds(a.Now()/clocks.Second))
}

// Now is the server's time.
func (a *Arbiter) Now() clocks.Millis { return epoch + clocks.MillisOf(a.world.now) }

// Referee is nil until the game has been anchored, and while the arbiter is down.
func (a *Arbiter) Referee() *referee.Referee { return a.referee }

// Crash stops the arbiter at once.
func (a *Arbiter) Crash() {
	a.world.tracef("the arbiter crashes")
	a.stopped, a.referee, a.wakeAt = true, nil, 0
	for _, l := range slices.Clone(a.connections) {
		a.hangUp(l, 0)
	}
}

// Restart goes on from what was saved.
func (a *Arbiter) Restart() {
	if a.stopped = false; a.Saved.Report.Genesis == nil || a.referee != nil {
		return
	}
	a.world.tracef("the arbiter restarts")
	var err error
	if a.referee, err = referee.Restore(a.Config, a.Saved, a.Now()); err != nil {
		a.Fault = err
		return
	}
	a.Step(referee.Tick{})
}

// Stall stops the arbiter for a while, with its connections open.
func (a *Arbiter) Stall(length time.Duration) {
	if a.world.now < a.stalledTo {
		return
	}
	a.stalledTo = a.world.now + length
	a.world.After(length, func() { a.Step(referee.Stalled{For: clocks.MillisOf(length)}) })
}

func (a *Arbiter) reachable(h *Host) bool {
	return a.up() && !h.Net.Down && !h.Net.NoArbiter
}

func (a *Arbiter) up() bool { return !a.stopped && !a.Net.Down && a.world.now >= a.stalledTo }

// connect keeps trying for as long as the host's program runs.
func (a *Arbiter) connect(h *Host) {
	if l := a.connectionOf(h); l != nil {
		a.hangUp(l, 0)
	}
	if !a.reachable(h) {
		h.Later(redialArbiter, func() { a.connect(h) })
		return
	}
	l, generation := &connection{host: h}, h.generation
	passes := func() bool { return a.reachable(h) && h.generation == generation }
	broken := func() { a.hangUp(l, referee.SilenceLimit) }
	l.up, l.down = stream{world: a.world, passes: passes, broken: broken}, stream{world: a.world, passes: passes, broken: broken}
	a.connections = append(a.connections, l)
	h.Post(node.ArbiterConnected{Up: true})
	a.keepAlive(l)
}

// hostGone is the system closing a dead program's connection, if the network lets it say so.
func (a *Arbiter) hostGone(h *Host) {
	if l := a.connectionOf(h); l != nil && a.reachable(h) && a.world.Chance(0.5) {
		a.hangUp(l, 0)
	}
}

// keepAlive is how a dead connection gets noticed while nothing is said on it.
func (a *Arbiter) keepAlive(l *connection) {
	if !l.ended {
		l.down.send(0, func() {})
		a.world.After(time.Second, func() { a.keepAlive(l) })
	}
}

func (a *Arbiter) connectionOf(h *Host) *connection {
	if i := slices.IndexFunc(a.connections, func(l *connection) bool { return l.host == h }); i >= 0 {
		return a.connections[i]
	}
	return nil
}

func (a *Arbiter) hangUp(l *connection, silent clocks.Millis) {
	if l.ended {
		return
	}
	l.ended = true
	a.connections = slices.DeleteFunc(a.connections, func(other *connection) bool { return other == l })
	for side, seated := range a.seats {
		if seated == l {
			a.seats[side] = nil
			a.Step(referee.Disconnected{Side: protocol.Side(side), Silent: silent})
		}
	}
	h := l.host
	h.Post(node.ArbiterConnected{})
	h.Later(redialArbiter, func() {
		if h.Running() && a.connectionOf(h) == nil {
			a.connect(h)
		}
	})
}

func (a *Arbiter) fromHost(h *Host, message protocol.ToArbiter) {
	l := a.connectionOf(h)
	if l == nil {
		return
	}
	l.up.send(h.spent+a.world.reliably(messageBytes, &h.Net, &a.Net), func() {
		if !l.ended && a.open(message.Genesis) && a.plays(h, message) && (message.Genesis != nil || a.seats[message.Side] == l) {
			a.seats[message.Side] = l
			a.Step(referee.Message{ToArbiter: message})
		}
	})
}

func (a *Arbiter) plays(h *Host, message protocol.ToArbiter) bool {
	genesis := a.referee.Game().Genesis()
	return message.Game == genesis.ID && message.Side <= protocol.Black && genesis.Players[message.Side].Device == h.Key.Public()
}

// open begins the game, at its first anchor or upload.
func (a *Arbiter) open(genesis []byte) bool {
	if a.referee == nil && !a.stopped {
		if g, err := protocol.ParseGenesis(genesis); err == nil {
			a.referee = referee.New(a.Config, g, a.Now())
		}
	}
	return a.referee != nil
}

// Upload hands in a report at once.
func (a *Arbiter) Upload(side protocol.Side, report protocol.Report) {
	if a.open(report.Genesis) {
		a.Step(referee.Upload{Side: side, Report: report})
	}
}

// Step gives the referee an event, stores what it says, and then sends.
func (a *Arbiter) Step(event referee.Event) referee.Output {
	if a.referee == nil {
		return referee.Output{}
	}
	if a.world.now < a.stalledTo {
		a.world.After(a.stalledTo-a.world.now, func() { a.Step(event) })
		return referee.Output{}
	}
	out := a.referee.Step(a.Now(), event)
	a.Saved.Apply(out.Store)
	for _, e := range out.Store.Records {
		if e.Signer == protocol.Arbiter {
			a.world.tracef("the arbiter signs %s %x, seen %d and %d", e.Op, e.Args, e.Seen, e.SeenBlack)
		}
	}
	if out.Fault != nil && a.Fault == nil {
		a.Fault = fmt.Errorf("the referee: %w", out.Fault)
	}
	for side, message := range out.Send {
		if l := a.seats[side]; l != nil && message != nil {
			a.toHost(l, *message)
		}
	}
	if a.wakeAt = out.Deadline; out.Deadline != 0 {
		a.world.After((out.Deadline - a.Now()).Duration(), func() {
			if a.wakeAt == out.Deadline {
				a.Step(referee.Tick{})
			}
		})
	}
	return out
}

func (a *Arbiter) toHost(l *connection, message protocol.FromArbiter) {
	if a.Tamper != nil {
		a.Tamper(l.host, &message)
	}
	l.down.send(a.world.reliably(messageBytes, &a.Net, &l.host.Net), func() {
		if !l.ended {
			l.host.Post(node.ArbiterSaid{Message: message})
		}
	})
}
