package node

import (
	"errors"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/event"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

// confirmTimeout is how long our challenge to a changed key waits for the user.
const confirmTimeout = 60 * clocks.Second

// outgoing is our challenge.
type outgoing struct {
	search
	id        view.ChallengeID
	terms     protocol.Terms
	stage     view.Stage
	trust     view.Trust
	nonce     protocol.Nonce
	challenge *protocol.Challenge
	ticket    event.Ticket // unless 0, an event has called for it, and the user is not told of it
}

// offer replaces any challenge of ours.
func (c *challenges) offer(peer search, terms protocol.Terms) error {
	if err := c.checkTerms(terms, nil); err != nil {
		return err
	}
	c.withdraw()
	c.outgoing, c.changed = &outgoing{search: peer, id: view.ChallengeID(c.newID()), terms: terms}, true
	return nil
}

func (c *challenges) attendOutgoing() {
	o := c.outgoing
	switch {
	case o == nil:
	case o.stage == view.Searching:
		if err := o.pursue(c.device); err != nil {
			c.fail("%v", err)
		} else if o.link != nil && !c.waitsForArbiter(o.terms, o.began) {
			c.reached(o)
		}
	case o.stage == view.Confirming && c.due(o.began+confirmTimeout):
		c.fail("%s has a new key, and the challenge was not confirmed.", o.link.name())
	}
}

func (c *challenges) reached(o *outgoing) {
	peer := o.link.peer
	if err := c.checkTerms(o.terms, peer); err != nil {
		c.fail("%v", err)
		return
	}
	if c.cfg.Bot == nil || peer.Device != c.cfg.Bot.Key() { // anyone may have played under an engine's name
		o.trust = c.peers.trust(peer.User, peer.Device)
	}
	if o.sighted.Name != "" && c.peers.trust(o.sighted.Name, peer.Device) == view.TrustChanged {
		o.trust = view.TrustChanged
	}
	if c.changed = true; o.trust == view.TrustChanged && o.ticket == 0 {
		o.stage = view.Confirming
		c.wakeAt(o.began + confirmTimeout)
		return
	}
	c.send(o)
}

func (c *challenges) send(o *outgoing) {
	o.stage, o.nonce, c.changed = view.Waiting, c.nonce(), true
	if o.ticket != 0 {
		o.nonce = o.ticket.Stamp(o.nonce)
	}
	o.challenge = protocol.NewChallenge(c.cfg.Key, c.cfg.Cert, o.terms, o.nonce)
	o.link.send(protocol.ChallengeFrame{Bytes: o.challenge.Bytes})
	c.attendIncoming() // the peer may have challenged us meanwhile
}

func (c *challenges) accepted(l *link, data []byte) {
	o := c.outgoing
	if o == nil || o.link != l || o.stage != view.Waiting {
		l.decline(protocol.DeclinedWithdrawn, "")
		return
	}
	accept, err := protocol.ParseAccept(data, o.challenge)
	if err == nil && !sameHolder(accept.Cert, *l.peer) {
		err = errForeignCert
	}
	if err == nil {
		err = c.checkTerms(o.terms, &accept.Cert)
	}
	switch {
	case errors.Is(err, errArbiterDown):
		c.games.closeLink(l, err.Error())
	case err != nil:
		c.games.closeFor(l, view.Invalid(protocol.TypeAccept, view.Closed, err))
	default:
		c.outgoing = nil
		genesis := protocol.NewGenesis(c.cfg.Key, o.challenge, accept, o.nonce)
		c.games.begin(genesis, genesis.Challenger, l.roundTrip, l)
	}
}

func (c *challenges) withdraw() {
	if o := c.outgoing; o != nil {
		if o.stage == view.Waiting {
			o.link.decline(protocol.DeclinedWithdrawn, "")
		}
		c.outgoing, c.changed = nil, true
	}
}

func (c *challenges) fail(format string, args ...any) {
	if c.outgoing.ticket == 0 {
		c.notify(view.NoticeFailed, format, args...)
	}
	c.outgoing = nil
}
