package sim

import (
	"fmt"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const (
	// rogueEchoWait lets the peer time the link before it is challenged.
	rogueEchoWait clocks.Millis = 100
	rogueRetry                  = clocks.Second // after a peer has said that it is busy
)

// rogueOffer is a Rogue's challenge.
type rogueOffer struct {
	nonce     protocol.Nonce
	challenge *protocol.Challenge
	offerAt   clocks.Millis
	offered   bool
	accept    *protocol.Accept
	refusal   error
	busy      bool
}

func (r *Rogue) offer() {
	if !r.offered && r.link != nil && r.due(r.offerAt) {
		r.offered = true
		r.Send(protocol.ChallengeFrame{Bytes: r.challenge.Bytes})
	}
}

func (r *Rogue) accepted(data []byte) {
	if r.accept != nil {
		return
	}
	accept, err := protocol.ParseAccept(data, r.challenge)
	if err != nil {
		r.refusal = fmt.Errorf("the peer's ACCEPT is not valid: %w", err)
		return
	}
	if r.accept = accept; !r.Lies.HoldStart {
		r.Start(r.nonce)
	}
}

func (r *Rogue) declined(f protocol.DeclineFrame) {
	switch {
	case r.accept != nil:
	case f.Reason == protocol.DeclinedBusy:
		r.busy, r.offered, r.offerAt = true, false, r.now()+rogueRetry
	default:
		r.refusal = fmt.Errorf("the peer declined the challenge (%s) %s", f.Reason, protocol.Printable(f.Text, protocol.MaxChat))
	}
}

// Accepted reports whether the peer has accepted. An error says that it never will.
func (r *Rogue) Accepted() (bool, error) { return r.accept != nil, r.refusal }

// FoundBusy reports whether the peer has said that it is in another game.
func (r *Rogue) FoundBusy() bool { return r.busy }

// Nonce is the one that the challenge committed to.
func (r *Rogue) Nonce() protocol.Nonce { return r.nonce }

// GenesisWith is how an accepted game would begin if START showed nonce.
func (r *Rogue) GenesisWith(nonce protocol.Nonce) *protocol.Genesis {
	return protocol.NewGenesis(r.Key, r.challenge, r.accept, nonce)
}

// Start begins the accepted game, showing nonce.
func (r *Rogue) Start(nonce protocol.Nonce) {
	genesis := r.GenesisWith(nonce)
	r.game, r.side = game.New(genesis, game.Options{Issuers: r.Issuers}), genesis.Challenger
	r.monitor = clocks.NewMonitor(genesis.Terms.Profile.LiveRules(), clocks.Bound{})
	r.clock = rogueClock{since: r.now(), drift: r.clock.drift}
	r.Send(protocol.StartFrame{Bytes: genesis.Start})
	r.sendHave()
}
