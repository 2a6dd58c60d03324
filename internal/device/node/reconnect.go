package node

import (
	"slices"

	"pawnterm/clocks"
	"pawnterm/internal/device/player"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

const (
	// spareEvery is how often addresses without a link are tried while another link works.
	spareEvery      = 10 * clocks.Second
	maxLinksPerGame = 16

	reopenBurst = 3
	reopenEvery = 5 * clocks.Second
)

// bind lets l carry the game of s.
func (n *Node) bind(l *link, s *seat) {
	if l.seat == s || l.closed {
		return
	}
	n.unbind(l)
	if bound := n.linksOf(s); len(bound) >= maxLinksPerGame {
		n.closeLink(bound[max(0, slices.IndexFunc(bound, func(l *link) bool { return !s.player.Answers(l.id) }))], "too many links")
	}
	l.seat = s
	// Until the opponent has signed something, it may have missed our START.
	if g := s.player.Game(); g.Genesis().Challenger == s.side && len(g.Chain(s.side.Other())) == 0 {
		s.outbox.sends = append(s.outbox.sends, player.Send{Link: l.id, Frame: protocol.StartFrame{Bytes: g.Genesis().Start}})
	}
	n.tell(s, player.LinkOpened{Link: l.id, Addr: l.Addr()})
	if l.inGame() {
		n.tell(s, player.Received{Link: l.id, Frame: *l.have, Ordered: true})
	}
}

func (n *Node) unbind(l *link) {
	if s := l.seat; s != nil {
		l.seat = nil
		n.tell(s, player.LinkClosed{Link: l.id})
	}
}

func (n *Node) linksOf(s *seat) []*link {
	return slices.DeleteFunc(slices.Clone(n.links), func(l *link) bool { return l.seat != s })
}

// heardHave finds the seat for the game that the peer wants to go on with.
func (n *Node) heardHave(l *link, have protocol.HaveFrame) {
	l.have = &have
	if l.inGame() {
		n.tell(l.seat, player.Received{Link: l.id, Frame: have, Ordered: true})
		return
	}
	if l.seat != nil && !l.seat.view.Done {
		n.declineHave(l, have)
		return // our game with this peer comes first
	}
	s := n.seatAt(have.Game, have.Side.Other())
	if s == nil {
		s = n.reopenFinished(l, have.Game, have.Side.Other())
	}
	if s != nil && s.opponent().Device == l.PeerKey() {
		n.bind(l, s)
	}
}

// reopenFinished lets an opponent that comes back late have our last records.
// An unfinished game waits for the user, since answering would start our clock.
func (n *Node) reopenFinished(l *link, id protocol.GameID, side protocol.Side) *seat {
	stored, found, err := n.store.Seat(id, side)
	if err == nil && !found {
		l.decline(protocol.DeclinedNoGame, view.NoSuchGame(id)) // no fault: its START may have been lost
	}
	if err != nil || !found || !stored.Done || stored.Retired || len(n.seats) >= maxSeats {
		return nil
	}
	// A replay may take seconds, which a game in progress can't spare.
	if n.mustBeFree() != nil || !n.allows(n.reopenings) {
		return nil
	}
	s, _ := n.reopen(id, side, l) // the user did not ask, so a failure is no news
	return s
}

// neverStarted ends a game that the opponent knows nothing of.
func (n *Node) neverStarted(s *seat) {
	if s.view.Done || len(s.player.Game().Chain(s.side.Other())) > 0 {
		return
	}
	n.notify(view.NoticeError, "The start of the game never reached %s.", printableName(s.opponent().User))
	n.tell(s, player.Acted{Action: view.Abort})
	n.tell(s, player.Acted{Action: view.Leave})
}

// keepConnected dials the opponent wherever it was or is seen, while no link answers.
func (n *Node) keepConnected(s *seat) {
	responsive := s.player.Responsive()
	if responsive {
		s.nextRedial = 0
		n.closeDuplicates(s)
	}
	if responsive && n.now < s.nextSpare || !responsive && !n.due(s.nextRedial) {
		return
	}
	s.nextSpare = n.now + spareEvery
	key := s.opponent().Device
	addrs := slices.Clone(s.player.Memo().Addrs)
	if !responsive {
		s.nextRedial = n.now + redialEvery
		n.wakeAt(s.nextRedial)
		// Starting elsewhere each time gives every address its turn, however many there are.
		if sighted := n.peers.addrsOf(key); len(sighted) > 0 {
			first := s.redials * maxDials % len(sighted)
			s.redials++
			addrs = slices.Concat(addrs, sighted[first:], sighted[:first])
		}
	}
	for _, addr := range addrs[:min(len(addrs), maxDials)] {
		if find(n.links, func(l *link) bool { return l.Addr() == addr && n.isPromising(l, s) }) == nil {
			s.dials.start(n.device, addr, &key)
		}
	}
}

// isPromising reports whether l works, or is young enough that another would do no better.
// That includes a link to an opponent that is back but has not resumed the game.
func (n *Node) isPromising(l *link, s *seat) bool {
	return s.player.Answers(l.id) || !l.inGame() && n.now < l.openedAt+helloTimeout
}

// closeDuplicates keeps one link to each address. Only White does, or each end
// might close the one that the other keeps.
func (n *Node) closeDuplicates(s *seat) {
	if s.side != protocol.White || len(n.links) < 2 {
		return
	}
	bound := n.linksOf(s)
	for i, l := range bound {
		sameWay := func(other *link) bool { return other.Addr() == l.Addr() && !other.closed && s.player.Answers(other.id) }
		if l.Addr() != "" && l.inGame() && slices.ContainsFunc(bound[i+1:], sameWay) {
			n.closeLink(l, "a newer link takes the same way")
		}
	}
}
