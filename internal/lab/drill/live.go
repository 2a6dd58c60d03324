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
	// firstCallWait lets a tester start an app that dials.
	firstCallWait = 600 * second
	// A drill that fails while the grader was itself held up for longer than heldUp is played again, up to mostTries.
	heldUp    = second / 4
	mostTries = 3
)

// Sparring plays drills against one live peer, one game after another. It is
// the net.Handler of the links to that peer.
type Sparring struct {
	// Key and Cert are made for this run, so that no real player's record shows these games.
	Key  *keys.Private
	Cert protocol.Cert
	// Issuers, if any, must vouch for a certificate of the peer's that names one of them.
	Issuers protocol.Issuers
	// Dial opens a link to the peer, for each game. If it is nil the peer calls, whenever it has no link.
	Dial func(context.Context) (net.Link, error)
	// Redials says that each link reaches the same process, which a pipe's does not.
	Redials bool
	// MoveWait is how long the peer gets for a move, or to follow a cue.
	MoveWait clocks.Millis
	// Cue, if set, tells the peer's user what to do.
	Cue func(Cue)

	ctx    context.Context //nolint:containedctx // a Rogue's calls carry none
	events chan node.Event
	wanted chan struct{} // holds a token while a call is awaited
	began  time.Time
	late   clocks.Millis // the longest that this drill was held up
	rogue  *sim.Rogue
	dials  int           // in this game
	links  int           // open
	busy   clocks.Millis // how long the last game may keep the peer; 0 before the first
	// still says that the peer makes no moves, and gone why it plays no more games.
	still bool
	gone  string
}

// NewSparring makes a throwaway player. Once ctx ends, it drops what its links deliver.
func NewSparring(ctx context.Context) *Sparring {
	var seed [32]byte
	_, _ = rand.Read(seed[:]) // it never fails
	p := &Sparring{Key: keys.FromSeed(seed), ctx: ctx, events: make(chan node.Event, eventBuffer), wanted: make(chan struct{}, 1)}
	// A peer that remembers keys by name would distrust one name with a new key in each run.
	public := p.Key.Public()
	p.Cert = protocol.SelfIssue(p.Key, fmt.Sprintf("drill-%x", public[:3]), protocol.UnixSeconds(time.Now().Unix()))
	return p
}

// WhyNot says why a drill can't grade this peer, and is "" if it can.
func (p *Sparring) WhyNot(d Drill) string {
	switch {
	case d.NeedsCues && p.Cue != nil:
		return ""
	case d.NeedsMoves && p.still:
		return fmt.Sprintf("it needs moves, and the peer made none in %s", seconds(p.MoveWait))
	}
	return d.NotLive
}

// Run plays one drill in real time. Results mean something only once Control has passed.
// An error says that the peer can be given no more.
func (p *Sparring) Run(d Drill) (result Result, _ error) {
	if skip := p.WhyNot(d); skip != "" {
		return Result{Name: d.Name, Expected: d.Expected, Observed: skip, Skipped: true}, nil
	}
	for range mostTries {
		p.began, p.late, p.gone = time.Now(), 0, ""
		if result = (&stage{venue: p, live: p}).perform(d); result.Pass || result.Skipped || p.late <= heldUp {
			break
		}
	}
	if p.ctx.Err() == nil && p.gone != "" {
		return result, errors.New(p.gone)
	}
	return result, p.ctx.Err()
}

// acceptWait allows for a user who taps Accept, and for a peer that the last game left waiting.
func (p *Sparring) acceptWait() clocks.Millis {
	if p.Dial == nil && p.busy == 0 {
		return firstCallWait
	}
	return max(p.busy, p.MoveWait, 3*prompt) + prompt
}

func (p *Sparring) open(u setup) *sim.Rogue {
	p.dials = 0
	cfg := sim.RogueConfig{Key: p.Key, Cert: p.Cert, Issuers: p.Issuers, Random: rand.Reader, TakesCalls: p.Dial == nil, Patient: true}
	p.rogue = sim.NewRogue(cfg, liveWorld{p}, "", u.terms())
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
		wake := min(end, p.rogue.Deadline())
		select {
		case event = <-p.events:
			p.count(event)
		case <-time.After((wake - p.now()).Duration()):
			event = node.Tick{}
		case <-p.ctx.Done():
			panic(halt{observed: stopped, skipped: true})
		}
		p.late = max(p.late, p.now()-wake)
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
	if g := p.rogue.Game(); g != nil {
		p.busy = g.Genesis().Terms.Profile.AwayAfter
	}
	select {
	case <-p.wanted:
	default:
	}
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

// Opened implements net.Handler. It holds a peer that calls until a drill wants a link.
func (p *Sparring) Opened(l net.Link) {
	if p.Dial == nil {
		select {
		case <-p.wanted:
		case <-p.ctx.Done():
		}
	}
	p.post(node.Opened{Link: l})
}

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
	if w.Sparring.Dial == nil {
		select {
		case w.wanted <- struct{}{}:
		default:
		}
		return
	}
	go func() {
		if _, err := w.Sparring.Dial(w.ctx); err != nil {
			w.post(node.Dialed{Ticket: ticket, Err: err})
		}
	}()
}
