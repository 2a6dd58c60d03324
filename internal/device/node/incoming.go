package node

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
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

	accept    *protocol.Accept // once accepted
	roundTrip clocks.Millis    // as shown when accepted
	startBy   clocks.Millis
}

func (n *Node) findIncoming(match func(*incoming) bool) *incoming {
	if i := slices.IndexFunc(n.incoming, match); i >= 0 {
		return n.incoming[i]
	}
	return nil
}

func (n *Node) incomingOn(l *link) *incoming {
	return n.findIncoming(func(in *incoming) bool { return in.link == l })
}

func (n *Node) removeIncoming(in *incoming) {
	n.incoming, n.changed = slices.DeleteFunc(slices.Clone(n.incoming), func(other *incoming) bool { return other == in }), true
}

func (n *Node) refuse(in *incoming, reason protocol.DeclineReason, text string) {
	in.link.decline(reason, text)
	n.removeIncoming(in)
}

func (n *Node) challenged(l *link, data []byte) {
	if earlier := n.incomingOn(l); earlier != nil {
		n.removeIncoming(earlier)
	}
	challenge, err := protocol.ParseChallenge(data)
	if err == nil && !sameHolder(challenge.Cert, *l.peer) {
		err = errors.New("its certificate is not the link's")
	}
	switch {
	case errors.Is(err, protocol.ErrTerms):
		l.decline(protocol.DeclinedTerms, err.Error())
	case err != nil:
		n.closeLink(l, "the CHALLENGE is not valid: "+err.Error())
	case n.busy() || len(n.incoming) >= maxIncoming:
		l.decline(protocol.DeclinedBusy, "")
	default:
		n.incoming, n.changed = append(n.incoming, &incoming{
			id: view.ChallengeID(n.newID()), link: l, challenge: challenge, arrived: n.now,
			trust: n.trust(l.peer.User, l.peer.Device), differences: challenge.Terms.Differences(),
		}), true
		n.attendIncoming() // what needs no answer from the user is never shown as a question
	}
}

func (n *Node) busy() bool {
	return n.table != nil && !n.table.view.Done && n.table.view.State.Phase != game.Ended ||
		n.cfg.Games > 0 && n.finished >= n.cfg.Games || n.watching != nil && n.cfg.Games > 0 ||
		n.findIncoming(func(in *incoming) bool { return in.accept != nil }) != nil
}

func (n *Node) attendIncoming() {
	for _, in := range n.incoming {
		if !slices.Contains(n.incoming, in) {
			continue
		}
		name := in.link.identity().Name
		switch {
		case in.accept != nil:
			if n.due(in.startBy) {
				n.removeIncoming(in)
				n.notify(view.NoticeInfo, "%s did not start the game.", name)
			}
		case n.busy():
			n.refuse(in, protocol.DeclinedBusy, "")
		case n.mustBeFree() != nil || n.waitsForArbiter(in.challenge.Terms, in.arrived):
		default:
			n.answerUnasked(in, name)
		}
	}
}

// answerUnasked answers a challenge that needs no word from the user, and leaves any other open.
func (n *Node) answerUnasked(in *incoming, name string) {
	switch err := n.checkTerms(in.challenge.Terms, &in.challenge.Cert); {
	case err != nil:
		n.refuse(in, protocol.DeclinedTerms, err.Error())
		n.notify(view.NoticeInfo, "A challenge from %s was declined: %v.", name, err)
	case n.mirrorsOurs(in):
		if !n.oursComesFirst(in) {
			n.accept(in)
		}
	case n.cfg.AutoAccept:
		n.acceptUnasked(in, name)
	}
}

// crosses reports whether the challenger has an open challenge of ours too.
func (n *Node) crosses(in *incoming) bool {
	o := n.outgoing
	return o != nil && o.stage == view.Waiting && sameHolder(*o.link.peer, *in.link.peer)
}

// oursComesFirst picks, alike on both devices, one of two challenges that cross.
func (n *Node) oursComesFirst(in *incoming) bool {
	return n.crosses(in) && bytes.Compare(n.outgoing.challenge.Bytes, in.challenge.Bytes) < 0
}

// mirrorsOurs reports whether both players have asked for the same game.
func (n *Node) mirrorsOurs(in *incoming) bool {
	if !n.crosses(in) {
		return false
	}
	ours, theirs := n.outgoing.terms, in.challenge.Terms
	opposite := [...]protocol.ColorChoice{protocol.ColorWhite: protocol.ColorBlack, protocol.ColorBlack: protocol.ColorWhite}
	return sameGame(ours, theirs) && theirs.Color == opposite[ours.Color]
}

// sameGame compares all terms but the colour.
func sameGame(a, b protocol.Terms) bool {
	return a.Time == b.Time && a.Rated == b.Rated && a.Mode == b.Mode && bytes.Equal(a.Profile.Bytes(), b.Profile.Bytes())
}

func (n *Node) acceptUnasked(in *incoming, name string) {
	switch {
	case in.trust == view.TrustChanged:
		n.refuse(in, protocol.DeclinedKey, "")
		n.notify(view.NoticeError, "A challenge from %s was declined: that name had another key before, and now has %s. To trust it, accept a challenge by hand once.",
			name, in.link.PeerKey().Fingerprint())
	case len(in.differences) > 0:
		why := "its rules are not whitepawn/1: " + strings.Join(in.differences, "; ")
		n.refuse(in, protocol.DeclinedTerms, why)
		n.notify(view.NoticeError, "A challenge from %s was declined: %s.", name, why)
	default:
		n.accept(in)
	}
}

func (n *Node) accept(in *incoming) {
	n.dropChallenges(in)
	in.accept = protocol.NewAccept(n.cfg.Key, n.cfg.Cert, in.challenge, n.nonce())
	in.roundTrip, in.startBy, n.changed = in.link.roundTrip, n.now+startTimeout, true
	in.link.send(protocol.AcceptFrame{Bytes: in.accept.Bytes})
	n.due(in.startBy)
}

// dropChallenges withdraws ours and declines all others but keep. If both players
// accept at once and both withdrew, there would be no game, so one challenge stays.
func (n *Node) dropChallenges(keep *incoming) {
	if keep == nil || !n.oursComesFirst(keep) {
		n.withdraw()
	}
	for _, in := range n.incoming {
		switch {
		case in == keep:
		case n.table != nil && in.link.seat == n.table && !n.table.view.Done:
			n.removeIncoming(in)
		default:
			n.refuse(in, protocol.DeclinedBusy, "")
		}
	}
}

func (n *Node) acceptedFrom(l *link) *incoming {
	return n.findIncoming(func(in *incoming) bool { return in.accept != nil && in.link.PeerKey() == l.PeerKey() })
}

// started takes a START on any link to the challenger: the first may have broken.
func (n *Node) started(l *link, data []byte) {
	in := n.acceptedFrom(l)
	if in == nil {
		return
	}
	if genesis, err := protocol.ParseStart(data, in.challenge, in.accept); err == nil {
		n.removeIncoming(in)
		n.begin(genesis, genesis.Challenger.Other(), in.roundTrip, l)
	}
}

func (n *Node) withdrawn(l *link) {
	if in := n.incomingOn(l); in != nil {
		n.removeIncoming(in)
		if n.outgoing == nil {
			n.notify(view.NoticeInfo, "%s withdrew the challenge.", l.identity().Name)
		}
	}
}

func (n *Node) incomingLost(l *link) {
	if in := n.incomingOn(l); in != nil && in.accept == nil {
		n.removeIncoming(in)
	}
}

var errNoChallenge = errors.New("that challenge is no longer open")

func (n *Node) acceptChallenge(c view.AcceptChallenge) error {
	if o := n.outgoing; o != nil && o.id == c.ID && o.stage == view.Confirming {
		n.sendChallenge(o)
		return nil
	}
	in := n.findIncoming(func(in *incoming) bool { return in.id == c.ID })
	if in == nil {
		return errNoChallenge
	}
	if in.accept != nil {
		return nil
	}
	if err := errors.Join(n.mustBeFree(), n.checkTerms(in.challenge.Terms, &in.challenge.Cert)); err != nil {
		return err
	}
	n.accept(in)
	return nil
}

func (n *Node) declineChallenge(c view.DeclineChallenge) error {
	if o := n.outgoing; o != nil && o.id == c.ID {
		n.withdraw()
		return nil
	}
	in := n.findIncoming(func(in *incoming) bool { return in.id == c.ID && in.accept == nil })
	if in == nil {
		return errNoChallenge
	}
	n.refuse(in, protocol.DeclinedByPlayer, "")
	return nil
}
