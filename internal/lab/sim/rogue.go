package sim

import (
	"fmt"
	"io"

	"pawnterm/clocks"
	"pawnterm/internal/device/node"
	"pawnterm/internal/device/player"
	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Lies are the standing ways in which a Rogue departs from the protocol. A
// script may change them at any moment.
type Lies struct {
	// Lag holds every frame that long before it is read, as a slow link would.
	Lag clocks.Millis
	// Stall, at each record of the opponent other than an ACK, stops all reading
	// and pinging for that long.
	Stall clocks.Millis
	// Quiet sends no pings and answers none.
	Quiet        bool
	NoHeartbeats bool
	NoAcks       bool
	NoEnd        bool
	// Resumes answers every suspension with RESUME.
	Resumes bool
	// Withhold keeps what is signed off the link, but for what Release lets out.
	Withhold bool
	// HoldStart leaves START to the script.
	HoldStart bool
	// StayAway does not dial again when the link is gone.
	StayAway bool

	NoAnchors bool
	// NoCheckpoints answers no nonce of the arbiter's.
	NoCheckpoints bool
	// OnlyChecksIn answers the arbiter's nonces, anchors nothing, and plays on past its verdicts.
	OnlyChecksIn bool
	// HideOpponent anchors none of the opponent's records.
	HideOpponent bool
	// Carry, if set, gets the nonces that should be carried to the opponent.
	Carry func(nonce []byte)
}

// RogueConfig is who a Rogue is.
type RogueConfig struct {
	Key     *keys.Private
	Cert    protocol.Cert
	Issuers protocol.Issuers
	Random  io.Reader // for its nonce; it must not fail
	// TakesCalls has it use the next link that the peer opens, when it has asked for one by Dial.
	TakesCalls bool
	// Patient holds its END until its records are acknowledged, as the protocol asks. Others' apps may insist on that.
	Patient bool
}

// RogueWorld is the part of node.World that a Rogue uses.
type RogueWorld interface {
	Now() player.Instant
	Dial(ticket node.Ticket, addr string, want *keys.Public)
	ToArbiter(protocol.ToArbiter)
}

// Rogue is an Actor that challenges one peer to one game, and does what a script
// tells it. Left alone it keeps to the protocol, but acts on no check and never moves.
// It shares no logic with the honest player, which so needs no switch for cheating.
// After a script has acted, the Rogue wants a node.Tick.
type Rogue struct {
	RogueConfig
	Lies Lies

	world RogueWorld
	next  clocks.Millis
	rogueLink
	rogueOffer
	rogueArbiter
	conduct     Conduct
	beatChecked bool

	game     *game.Game
	side     protocol.Side
	clock    rogueClock
	seen     protocol.Seq
	released protocol.Seq
	heard    []protocol.Record
	nextPing clocks.Millis
	// monitor runs on the device's time, which no lie changes.
	monitor *clocks.Monitor
}

// Conduct is what a Rogue has noticed of its peer, over all links.
type Conduct struct {
	Links, Pongs, EchoReplies int
	// Frames counts the frames of the game: those behind a HAVE.
	Frames int
	// SaidGoodbye says that the peer closed a link on purpose.
	SaidHello, SaidGoodbye bool
	// Fault is the first frame that did not decode, record or certificate that did not verify, or stamp that a live check disproved.
	Fault error
	// OtherGame is the newest HAVE that named another game, which may be an earlier one.
	OtherGame *protocol.HaveFrame
}

// Conduct is the peer's so far.
func (r *Rogue) Conduct() Conduct { return r.conduct }

func (r *Rogue) noteFault(format string, args ...any) {
	if r.conduct.Fault == nil {
		r.conduct.Fault = fmt.Errorf(format, args...)
	}
}

// rogueClock read reading at the device time since.
type rogueClock struct {
	reading, since clocks.Millis
	drift          clocks.PPM
}

// NewRogue makes a Rogue that challenges the peer at addr on its first Step.
func NewRogue(cfg RogueConfig, world RogueWorld, addr string, terms protocol.Terms) *Rogue {
	r := &Rogue{RogueConfig: cfg, world: world, rogueLink: rogueLink{addr: addr}, rogueOffer: rogueOffer{offerAt: player.Never}}
	_, _ = io.ReadFull(cfg.Random, r.nonce[:]) // see RogueConfig
	r.challenge = protocol.NewChallenge(cfg.Key, cfg.Cert, terms, r.nonce)
	return r
}

// Step implements Actor.
func (r *Rogue) Step(event node.Event) error {
	switch e := event.(type) {
	case node.Opened:
		r.opened(e.Link)
	case node.Dialed:
		r.dialed(e)
	case node.Received:
		r.received(e)
	case node.Closed:
		r.closed(e)
	case node.ArbiterConnected:
		r.rogueArbiter = rogueArbiter{up: e.Up}
	case node.ArbiterSaid:
		r.arbiterSaid(e.Message)
	}
	r.next = player.Never
	r.keepConnected()
	r.read()
	r.offer()
	if r.game != nil {
		r.answer()
		r.ping()
		r.anchor()
	}
	return nil
}

// Deadline implements Actor.
func (r *Rogue) Deadline() clocks.Millis { return r.next }

func (r *Rogue) now() clocks.Millis { return r.world.Now().Device }

func (r *Rogue) due(at clocks.Millis) bool {
	if r.now() >= at {
		return true
	}
	r.next = min(r.next, at)
	return false
}

// Time is what the Rogue's game clock reads.
func (r *Rogue) Time() clocks.Millis {
	const million = 1_000_000
	return r.clock.reading + (r.now()-r.clock.since)*clocks.Millis(million+r.clock.drift)/million
}

// SetDrift makes the game clock run fast or slow from now on.
func (r *Rogue) SetDrift(drift clocks.PPM) { r.clock = rogueClock{r.Time(), r.now(), drift} }

// Jump sets the game clock forward, or back.
func (r *Rogue) Jump(by clocks.Millis) { r.clock.reading += by }

// Game is the Rogue's copy, and nil before START.
func (r *Rogue) Game() *game.Game { return r.game }

// Side is the Rogue's.
func (r *Rogue) Side() protocol.Side { return r.side }

// View shows the Rogue's copy of the game, for the device time that it returns too.
func (r *Rogue) View() (view.Game, clocks.Millis) {
	v := view.GameOf(r.game, r.side)
	v.Done = v.State.Closed
	if v.Link.Responsive = r.synced; r.synced {
		v.Link.Links = 1
	}
	v.Link.Arbiter = r.answered
	v.Tick(r.now() - r.Time())
	return v, r.now()
}
