package node

import (
	"bytes"
	"errors"
	"fmt"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

// challenges are the open offers of a game, theirs and ours.
type challenges struct {
	*device
	games    games
	incoming []*incoming
	outgoing *outgoing
}

// games is what challenges need from the rest of the node.
type games interface {
	// busy reports whether a challenge is to be declined at once.
	busy() bool
	// mayAccept says why one can't be accepted yet.
	mayAccept() error
	isRematch(l *link, terms protocol.Terms, byUs bool) bool
	begin(genesis *protocol.Genesis, side protocol.Side, roundTrip clocks.Millis, via *link)
	closeLink(l *link, reason string)
	closeFor(l *link, m view.Mistake)
}

var (
	errNoChallenge = errors.New("that challenge is no longer open")
	errForeignCert = errors.New("its certificate is not the link's")
	// errArbiterDown is this device's own trouble, and no fault of the peer's.
	errArbiterDown = errors.New("an online game needs the arbiter")
)

func (c *challenges) attend() {
	c.attendIncoming()
	c.attendOutgoing()
}

func (c *challenges) uses(l *link) bool {
	return c.incomingOn(l) != nil || c.outgoing != nil && c.outgoing.link == l
}

// checkTerms says why this device can't play peer on these terms. peer is nil while unknown.
func (c *challenges) checkTerms(terms protocol.Terms, peer *protocol.Cert) error {
	if err := terms.Check(); err != nil || !terms.Rated && terms.Mode == protocol.Offline {
		return err
	}
	// A rated game that no arbiter attends needs only the certificates.
	if certified := c.cfg.Issuers.Verify(c.cfg.Cert) == nil; !c.cfg.Joined && (!certified || terms.Mode != protocol.Offline) {
		return fmt.Errorf("rated, hybrid and online games need an arbiter, and %s has joined none (`pawnterm join ADDR`)", printableName(c.cfg.Cert.User))
	}
	for _, cert := range []*protocol.Cert{&c.cfg.Cert, peer} {
		if cert == nil {
			continue
		}
		if cert.KeyID != c.cfg.Cert.KeyID || c.cfg.Issuers.Verify(*cert) != nil {
			return fmt.Errorf("%s has not joined the same arbiter (`pawnterm join ADDR`)", printableName(cert.User))
		}
		if terms.Rated && view.IsGuest(cert.User) {
			return fmt.Errorf("%s is a guest, and a guest's games are never rated", printableName(cert.User))
		}
		if err := c.cfg.Issuers.CheckRated(*cert, c.unixNow()); terms.Rated && err != nil {
			return err
		}
	}
	if terms.Mode == protocol.Online && peer != nil && !c.arbiterUp {
		return fmt.Errorf("%w, and %s can't reach it", errArbiterDown, printableName(c.cfg.Cert.User))
	}
	return nil
}

// waitsForArbiter gives a connection that is just being made the time to come up.
func (c *challenges) waitsForArbiter(terms protocol.Terms, since clocks.Millis) bool {
	return terms.Mode == protocol.Online && c.cfg.Joined && !c.arbiterUp && !c.due(since+searchTimeout)
}

// crosses reports whether the challenger has an open challenge of ours too.
func (c *challenges) crosses(in *incoming) bool {
	o := c.outgoing
	return o != nil && o.stage == view.Waiting && sameHolder(*o.link.peer, *in.link.peer)
}

// oursComesFirst picks, alike on both devices, one of two challenges that cross.
func (c *challenges) oursComesFirst(in *incoming) bool {
	return c.crosses(in) && bytes.Compare(c.outgoing.challenge.Bytes, in.challenge.Bytes) < 0
}

// mirrorsOurs reports whether both players have asked for the same game.
func (c *challenges) mirrorsOurs(in *incoming) bool {
	if !c.crosses(in) {
		return false
	}
	ours, theirs := c.outgoing.terms, in.challenge.Terms
	opposite := [...]protocol.ColorChoice{protocol.ColorWhite: protocol.ColorBlack, protocol.ColorBlack: protocol.ColorWhite}
	return sameGame(ours, theirs) && theirs.Color == opposite[ours.Color]
}

// sameGame compares all terms but the colour.
func sameGame(a, b protocol.Terms) bool {
	return a.Time == b.Time && a.Rated == b.Rated && a.Mode == b.Mode && bytes.Equal(a.Profile.Bytes(), b.Profile.Bytes())
}

// sameHolder allows for a certificate that was renewed since the HELLO.
func sameHolder(a, b protocol.Cert) bool { return a.Device == b.Device && a.User == b.User }

// dropOthers withdraws ours and declines all but keep. If both players accept at
// once and both withdrew, there would be no game, so one challenge stays.
func (c *challenges) dropOthers(keep *incoming) {
	if keep == nil || !c.oursComesFirst(keep) {
		c.withdraw()
	}
	for _, in := range c.incoming {
		switch {
		case in == keep:
		case in.link.seat != nil && !in.link.seat.view.Done:
			c.remove(in)
		default:
			c.refuse(in, protocol.DeclinedBusy)
		}
	}
}

// agree accepts a challenge, or confirms ours to a changed key.
func (c *challenges) agree(id view.ChallengeID) error {
	if o := c.outgoing; o != nil && o.id == id && o.stage == view.Confirming {
		c.send(o)
		return nil
	}
	in := find(c.incoming, func(in *incoming) bool { return in.id == id })
	if in == nil {
		return errNoChallenge
	}
	if in.accept != nil {
		return nil
	}
	if err := errors.Join(c.games.mayAccept(), c.checkTerms(in.challenge.Terms, &in.challenge.Cert)); err != nil {
		return err
	}
	c.accept(in)
	return nil
}

// disagree declines a challenge, or withdraws ours.
func (c *challenges) disagree(id view.ChallengeID) error {
	if o := c.outgoing; o != nil && o.id == id {
		c.withdraw()
		return nil
	}
	in := find(c.incoming, func(in *incoming) bool { return in.id == id && in.accept == nil })
	if in == nil {
		return errNoChallenge
	}
	c.refuse(in, protocol.DeclinedByPlayer)
	return nil
}

func (c *challenges) declined(l *link, frame protocol.DeclineFrame) {
	name := l.name()
	switch in := c.incomingOn(l); {
	case frame.Reason == protocol.DeclinedWithdrawn:
		if in != nil && in.ticket == 0 && c.outgoing == nil {
			c.notify(view.NoticeInfo, "%s withdrew the challenge.", name)
		}
		c.remove(in)
	case c.outgoing == nil || c.outgoing.link != l:
	case c.acceptedFrom(l) != nil:
		c.outgoing, c.changed = nil, true // theirs is about to start
	case frame != protocol.DeclineFrame{Reason: protocol.DeclinedByPlayer}:
		c.fail("%s declined the challenge (%s).", name, reasonOf(frame))
	case find(c.incoming, c.crosses) != nil:
		c.outgoing = nil
		c.notify(view.NoticeInfo, "%s declined your challenge. Theirs is still open.", name)
	default:
		c.fail("%s declined the challenge.", name)
	}
}

func reasonOf(frame protocol.DeclineFrame) string {
	if frame.Text != "" {
		return protocol.Printable(frame.Text, protocol.MaxChat)
	}
	return frame.Reason.String()
}

func (c *challenges) linkLost(l *link, cause string) {
	if in := c.incomingOn(l); in != nil && in.accept == nil {
		c.remove(in)
	}
	switch o := c.outgoing; {
	case o == nil:
	case o.link == l && o.stage != view.Searching:
		c.fail("The link to %s was lost: %s.", l.name(), cause)
	case o.owns(l) && (o.link == nil || o.link == l):
		o.link, o.cause = nil, errors.New(cause)
	}
}

func (c *challenges) describe() (theirs []view.Challenge, ours *view.Challenge) {
	for _, in := range c.incoming {
		if in.ticket != 0 {
			continue
		}
		shown := view.Challenge{ID: in.id, Trust: in.trust, Terms: in.challenge.Terms, Differences: in.differences, Stage: view.Waiting, Crossed: c.crosses(in)}
		if in.accept != nil {
			shown.Stage = view.Starting
		}
		c.describeLink(&shown, in.link, false)
		theirs = append(theirs, shown)
	}
	if o := c.outgoing; o != nil && o.ticket == 0 {
		ours = &view.Challenge{ID: o.id, Peer: view.Identity{Name: o.name()}, Trust: o.trust, Terms: o.terms, Differences: o.terms.Differences(), Stage: o.stage}
		if o.link != nil {
			c.describeLink(ours, o.link, true)
		} else if o.sighted.Key != nil {
			ours.Peer.Key = *o.sighted.Key
		}
	}
	return theirs, ours
}

func (c *challenges) describeLink(shown *view.Challenge, l *link, byUs bool) {
	shown.Peer = view.Identity{Name: l.name(), Key: l.peer.Device}
	shown.RoundTrip, shown.Rematch = l.roundTrip, c.games.isRematch(l, shown.Terms, byUs)
	if shown.Relayed = isRelayed(l.Addr()); !shown.Relayed {
		shown.Addr = l.Addr()
	}
}
