package node

import (
	"errors"
	"fmt"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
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
}

func (n *Node) mustBeFree() error {
	if n.table != nil && !n.table.view.Done {
		if n.table.view.State.Phase == game.Ended {
			return errors.New("the last game is still being closed: wait a moment, or /leave it")
		}
		return errors.New("a game is in progress")
	}
	return nil
}

// checkTerms says why this device can't play peer on these terms. peer is nil while unknown.
func (n *Node) checkTerms(terms protocol.Terms, peer *protocol.Cert) error {
	if err := terms.Check(); err != nil || !terms.Rated && terms.Mode == protocol.Offline {
		return err
	}
	if !n.cfg.Joined {
		return fmt.Errorf("rated, hybrid and online games need an arbiter, and %s has joined none (`pawnterm join ADDR`)", printableName(n.cfg.Cert.User))
	}
	for _, cert := range []*protocol.Cert{&n.cfg.Cert, peer} {
		if cert == nil {
			continue
		}
		if cert.KeyID != n.cfg.Cert.KeyID || n.cfg.Issuers.Verify(*cert) != nil {
			return fmt.Errorf("%s has not joined the same arbiter (`pawnterm join ADDR`)", printableName(cert.User))
		}
		if err := n.cfg.Issuers.CheckRated(*cert, n.unixNow()); terms.Rated && err != nil {
			return err
		}
	}
	if terms.Mode == protocol.Online && peer != nil && !n.arbiterUp {
		return fmt.Errorf("an online game needs the arbiter, and %s can't reach it", printableName(n.cfg.Cert.User))
	}
	return nil
}

func (n *Node) challengePeer(c view.ChallengePeer) error {
	if err := errors.Join(n.mustBeFree(), n.checkTerms(c.Terms, nil)); err != nil {
		return err
	}
	n.withdraw()
	n.outgoing, n.changed = &outgoing{search: n.newSearch(c.Peer), id: view.ChallengeID(n.newID()), terms: c.Terms}, true
	return nil
}

func (n *Node) attendOutgoing() {
	o := n.outgoing
	switch {
	case o == nil:
	case o.stage == view.Searching:
		if err := n.pursue(&o.search); err != nil {
			n.failOutgoing("%v", err)
		} else if o.link != nil && !n.waitsForArbiter(o.terms, o.began) {
			n.reached(o)
		}
	case o.stage == view.Confirming && n.due(o.began+confirmTimeout):
		n.failOutgoing("%s has a new key, and the challenge was not confirmed.", o.link.identity().Name)
	}
}

// waitsForArbiter gives a connection that is just being made a moment to come up.
func (n *Node) waitsForArbiter(terms protocol.Terms, since clocks.Millis) bool {
	return terms.Mode == protocol.Online && n.cfg.Joined && !n.arbiterUp && !n.due(since+sightingTime)
}

func (n *Node) reached(o *outgoing) {
	peer := o.link.peer
	if err := n.checkTerms(o.terms, peer); err != nil {
		n.failOutgoing("%v", err)
		return
	}
	o.trust = n.trust(peer.User, peer.Device)
	if o.sighted != "" && n.trust(o.sighted, peer.Device) == view.TrustChanged {
		o.trust = view.TrustChanged
	}
	if n.changed = true; o.trust == view.TrustChanged {
		o.stage = view.Confirming
		n.due(o.began + confirmTimeout)
		return
	}
	n.sendChallenge(o)
}

func (n *Node) sendChallenge(o *outgoing) {
	o.stage, o.nonce, n.changed = view.Waiting, n.nonce(), true
	o.challenge = protocol.NewChallenge(n.cfg.Key, n.cfg.Cert, o.terms, o.nonce)
	o.link.send(protocol.ChallengeFrame{Bytes: o.challenge.Bytes})
	n.attendIncoming() // the peer may have challenged us meanwhile
}

func (n *Node) accepted(l *link, data []byte) {
	o := n.outgoing
	if o == nil || o.link != l || o.stage != view.Waiting {
		l.decline(protocol.DeclinedWithdrawn, "")
		return
	}
	accept, err := protocol.ParseAccept(data, o.challenge)
	if err == nil && !sameHolder(accept.Cert, *l.peer) {
		err = errors.New("its certificate is not the link's")
	}
	if err == nil {
		err = n.checkTerms(o.terms, &accept.Cert)
	}
	if err != nil {
		n.closeLink(l, "the ACCEPT is not valid: "+err.Error())
		return
	}
	n.outgoing = nil
	genesis := protocol.NewGenesis(n.cfg.Key, o.challenge, accept, o.nonce)
	n.begin(genesis, genesis.Challenger, l.roundTrip, l)
}

// sameHolder allows for a certificate that was renewed since the HELLO.
func sameHolder(a, b protocol.Cert) bool { return a.Device == b.Device && a.User == b.User }

func (n *Node) withdraw() {
	if o := n.outgoing; o != nil {
		if o.stage == view.Waiting {
			o.link.decline(protocol.DeclinedWithdrawn, "")
		}
		n.outgoing, n.changed = nil, true
	}
}

func (n *Node) failOutgoing(format string, args ...any) {
	n.outgoing = nil
	n.notify(view.NoticeFailed, format, args...)
}

func (n *Node) outgoingLost(l *link, cause string) {
	switch o := n.outgoing; {
	case o == nil:
	case o.link == l && o.stage != view.Searching:
		n.failOutgoing("The link to %s was lost: %s.", l.identity().Name, cause)
	case o.owns(l) && (o.link == nil || o.link == l):
		o.link, o.cause = nil, errors.New(cause)
	}
}
