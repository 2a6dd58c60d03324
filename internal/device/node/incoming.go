package node

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/event"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

const (
	maxIncoming  = 8
	startTimeout = 10 * clocks.Second
)

// incoming is a challenge to us.
type incoming struct {
	id          view.ChallengeID
	link        *link
	challenge   *protocol.Challenge
	trust       view.Trust
	differences []string
	arrived     clocks.Millis
	ticket      event.Ticket // unless 0, an event has called for it, and the user is not asked

	accept    *protocol.Accept // once accepted
	roundTrip clocks.Millis    // as shown when accepted
	startBy   clocks.Millis
}

func (c *challenges) incomingOn(l *link) *incoming {
	return find(c.incoming, func(in *incoming) bool { return in.link == l })
}

func (c *challenges) remove(in *incoming) {
	c.incoming, c.changed = without(c.incoming, in), true
}

func (c *challenges) refuse(in *incoming, reason protocol.DeclineReason) {
	in.link.decline(reason, "")
	c.remove(in)
}

// reject declines a challenge for something that is wrong with it.
func (c *challenges) reject(in *incoming, reason protocol.DeclineReason, why string) {
	c.declineFor(in.link, reason, view.Unacceptable(why))
	c.remove(in)
}

func (c *challenges) challenged(l *link, data []byte) {
	if earlier := c.incomingOn(l); earlier != nil {
		c.remove(earlier)
	}
	challenge, err := protocol.ParseChallenge(data)
	if err == nil && !sameHolder(challenge.Cert, *l.peer) {
		err = errForeignCert
	}
	switch {
	case errors.Is(err, protocol.ErrTerms):
		c.declineFor(l, protocol.DeclinedTerms, view.Unacceptable(err.Error()))
		if !c.busy() {
			c.notify(view.NoticeInfo, "A challenge from %s was declined: %v.", l.name(), err)
		}
	case err != nil:
		c.games.closeFor(l, view.Invalid(protocol.TypeChallenge, view.Closed, err))
	case c.busy() || len(c.incoming) >= maxIncoming:
		l.decline(protocol.DeclinedBusy, "")
	default:
		c.incoming, c.changed = append(c.incoming, &incoming{
			id: view.ChallengeID(c.newID()), link: l, challenge: challenge, arrived: c.now,
			trust: c.peers.trust(l.peer.User, l.peer.Device), differences: challenge.Terms.Differences(),
		}), true
		c.attendIncoming() // what needs no answer from the user is never shown as a question
	}
}

func (c *challenges) busy() bool {
	return c.games.busy() || find(c.incoming, func(in *incoming) bool { return in.accept != nil }) != nil
}

func (c *challenges) attendIncoming() {
	for _, in := range c.incoming {
		if !slices.Contains(c.incoming, in) {
			continue
		}
		expected := c.entrant.expects(in.challenge)
		if expected && in.ticket == 0 {
			in.ticket, c.changed = c.entrant.board.ticket, true
		}
		switch {
		case in.accept != nil:
			if c.due(in.startBy) {
				c.remove(in)
				c.notify(view.NoticeInfo, "%s did not start the game.", in.link.name())
			}
		case c.busy() || !expected && (in.ticket != 0 || c.entrant.awaitsGame()):
			c.refuse(in, protocol.DeclinedBusy)
		case c.games.mayAccept() != nil || c.waitsForArbiter(in.challenge.Terms, in.arrived):
		default:
			c.answerUnasked(in)
		}
	}
}

// answerUnasked answers a challenge that needs no word from the user, and leaves any other open.
func (c *challenges) answerUnasked(in *incoming) {
	switch err := c.checkTerms(in.challenge.Terms, &in.challenge.Cert); {
	case err != nil:
		if errors.Is(err, errArbiterDown) {
			in.link.decline(protocol.DeclinedTerms, err.Error())
			c.remove(in)
		} else {
			c.reject(in, protocol.DeclinedTerms, err.Error())
		}
		c.notify(view.NoticeInfo, "A challenge from %s was declined: %v.", in.link.name(), err)
	case in.ticket != 0:
		c.accept(in)
	case c.mirrorsOurs(in):
		if !c.oursComesFirst(in) {
			c.accept(in)
		}
	case c.cfg.AutoAccept:
		c.acceptUnasked(in)
	}
}

func (c *challenges) acceptUnasked(in *incoming) {
	switch {
	case in.trust == view.TrustChanged:
		c.reject(in, protocol.DeclinedKey, view.ChangedKey)
		c.notify(view.NoticeError, "A challenge from %s was declined: that name had another key before, and now has %s. To trust it, accept a challenge by hand once.",
			in.link.name(), in.link.PeerKey().Fingerprint())
	case len(in.differences) > 0:
		why := "its rules are not whitepawn/1: " + strings.Join(in.differences, "; ")
		c.reject(in, protocol.DeclinedTerms, why)
		c.notify(view.NoticeError, "A challenge from %s was declined: %s.", in.link.name(), why)
	default:
		c.accept(in)
	}
}

func (c *challenges) accept(in *incoming) {
	c.dropOthers(in)
	in.accept = protocol.NewAccept(c.cfg.Key, c.cfg.Cert, in.challenge, c.nonce())
	in.roundTrip, in.startBy, c.changed = in.link.roundTrip, c.now+startTimeout, true
	in.link.send(protocol.AcceptFrame{Bytes: in.accept.Bytes})
	c.wakeAt(in.startBy)
}

func (c *challenges) acceptedFrom(l *link) *incoming {
	return find(c.incoming, func(in *incoming) bool { return in.accept != nil && in.link.PeerKey() == l.PeerKey() })
}

// started takes a START on any link to the challenger: the first may have broken.
func (c *challenges) started(l *link, data []byte) {
	in := c.acceptedFrom(l)
	if in == nil {
		return
	}
	switch genesis, err := protocol.ParseStart(data, in.challenge, in.accept); {
	case err != nil && l == in.link && (l.seat == nil || !bytes.Equal(data, l.seat.view.Genesis.Start)): // else it may be an earlier game's, sent again
		c.fault(l, view.Invalid(protocol.TypeStart, view.Dropped, err))
	case err == nil && (in.ticket == 0 || event.TicketOf(genesis) == in.ticket):
		c.remove(in)
		c.games.begin(genesis, genesis.Challenger.Other(), in.roundTrip, l)
	}
}
