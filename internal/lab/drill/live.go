package drill

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/device/node"
	"pawnterm/internal/device/player"
	"pawnterm/internal/lab/sim"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
)

const (
	// liveThink is the cheat's usual time for a move against a live peer.
	liveThink   = second / 50
	eventBuffer = 256
	// closeWait is the most that a link may take to end.
	closeWait = 3 * second
)

// Sparring plays drills against one live peer, one game after another. It is
// the net.Handler of the links that Dial opens.
type Sparring struct {
	// Key is made for this run, so that no real player's record shows these games.
	Key *keys.Private
	// Dial opens a link to the peer, for each drill.
	Dial func(context.Context) (net.Link, error)
	// Redials says that Dial reaches the same process each time, which a pipe does not.
	Redials bool
	// MoveWait is how long the peer gets for a move.
	MoveWait clocks.Millis

	ctx    context.Context //nolint:containedctx // a Rogue's calls carry none
	cert   protocol.Cert
	events chan node.Event
	began  time.Time
	rogue  *sim.Rogue
	dials  int // in this game
	links  int // open
	// still says that the peer makes no moves, and gone why it plays no more games.
	still bool
	gone  string
}

// NewSparring makes a throwaway player. Once ctx ends, it drops what its links deliver.
func NewSparring(ctx context.Context) *Sparring {
	var seed [32]byte
	_, _ = rand.Read(seed[:]) // it never fails
	p := &Sparring{Key: keys.FromSeed(seed), ctx: ctx, events: make(chan node.Event, eventBuffer)}
	// A peer that remembers keys by name would distrust one name with a new key in each run.
	public := p.Key.Public()
	p.cert = protocol.SelfIssue(p.Key, fmt.Sprintf("drill-%x", public[:3]), protocol.UnixSeconds(time.Now().Unix()))
	return p
}

// Run plays one drill in real time. An error says that the peer can be given no more.
func (p *Sparring) Run(d Drill) (Result, error) {
	skip := d.NotLive
	if skip == "" && d.NeedsMoves && p.still {
		skip = p.noMoves()
	}
	if skip != "" {
		return Result{Name: d.Name, Expected: d.Expected, Observed: skip, Skipped: true}, nil
	}
	p.began = time.Now()
	result := (&stage{venue: p, live: p}).perform(d)
	if p.ctx.Err() == nil && p.gone != "" {
		return result, errors.New(p.gone)
	}
	return result, p.ctx.Err()
}

func (p *Sparring) noMoves() string {
	return fmt.Sprintf("it needs moves, and the peer made none in %s", seconds(p.MoveWait))
}

func (p *Sparring) open(u setup) *sim.Rogue {
	p.dials = 0
	p.rogue = sim.NewRogue(sim.RogueConfig{Key: p.Key, Cert: p.cert, Random: rand.Reader}, liveWorld{p}, "", u.terms())
	return p.rogue
}

func (p *Sparring) now() clocks.Millis { return clocks.MillisOf(time.Since(p.began)) }

func (p *Sparring) until(patience clocks.Millis, done func() bool) bool {
	end := p.now() + patience
	for event := node.Event(node.Tick{}); ; {
		_ = p.rogue.Step(event) // a Rogue never fails
		if came := done(); came || p.now() >= end {
			return came
		}
		select {
		case event = <-p.events:
			p.count(event)
		case <-time.After((min(end, p.rogue.Deadline()) - p.now()).Duration()):
			event = node.Tick{}
		case <-p.ctx.Done():
			panic(halt{observed: stopped, skipped: true})
		}
	}
}

func (p *Sparring) count(event node.Event) {
	switch event.(type) {
	case node.Opened:
		p.links++
	case node.Closed:
		p.links--
	}
}

// shut waits for the link to end, so that a pipe's command is gone before the next starts.
func (p *Sparring) shut() []protocol.Report {
	p.rogue.Lies.StayAway = true
	p.rogue.HangUp()
	if p.ctx.Err() == nil {
		p.until(closeWait, func() bool {
			p.rogue.HangUp() // a dial may have been under way
			return p.links == 0
		})
	}
	return nil
}

func (p *Sparring) post(event node.Event) {
	select {
	case p.events <- event:
	case <-p.ctx.Done():
	}
}

// Opened implements net.Handler.
func (p *Sparring) Opened(l net.Link) { p.post(node.Opened{Link: l}) }

// Received implements net.Handler.
func (p *Sparring) Received(l net.Link, frame []byte, ordered bool) {
	p.post(node.Received{Link: l, Frame: frame, Ordered: ordered})
}

// Closed implements net.Handler.
func (p *Sparring) Closed(l net.Link, cause error) { p.post(node.Closed{Link: l, Cause: cause}) }

// liveWorld is what a Rogue sees of a Sparring.
type liveWorld struct{ *Sparring }

func (w liveWorld) Now() player.Instant { return player.Instant{Device: w.now()} }

func (w liveWorld) ToArbiter(protocol.ToArbiter) {}

func (w liveWorld) Dial(ticket node.Ticket, _ string, _ *keys.Public) {
	if w.dials++; w.dials > 1 && !w.Redials {
		return
	}
	go func() {
		if _, err := w.Sparring.Dial(w.ctx); err != nil {
			w.post(node.Dialed{Ticket: ticket, Err: err})
		}
	}()
}
