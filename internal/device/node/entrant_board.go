package node

import (
	"bytes"
	"errors"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/event"
	"pawnterm/internal/device/player"
	"pawnterm/internal/store"
	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const (
	// attemptLasts is how long one challenge for a pairing gets before the next replaces it.
	attemptLasts = 6 * clocks.Second
	attemptGap   = clocks.Second
	// verdictWait lets a game's own ending arrive after word that its pairing is settled.
	verdictWait = 2 * clocks.Second
)

// eventBoard is how far the device has come with its newest pairing.
type eventBoard struct {
	ticket   event.Ticket
	startsAt clocks.Millis
	// seat is the last event game that we sat down to, which may be an earlier pairing's.
	seat        *seat
	settledAt   clocks.Millis // when we learnt that the event no longer waits for that game
	searched    bool          // the store holds no game of this pairing to resume
	attempts    int
	lastAttempt clocks.Millis
}

func (b *eventBoard) isFor(s *seat) bool { return s != nil && s == b.seat && s.ticket == b.ticket }

// hasBegun leaves out a game whose START never reached Black.
func (b *eventBoard) hasBegun() bool {
	s := b.seat
	return b.isFor(s) && (!s.view.Done || s.side == protocol.Black || len(s.player.Game().Chain(protocol.Black)) > 0)
}

func (t *entrant) pairingIsOpen() bool { return t.entry.Event != 0 && t.status.Pairing.State.Open() }

// awaitsGame reports whether a pairing's game is still to begin.
func (t *entrant) awaitsGame() bool {
	return t.pairingIsOpen() && t.status.Pairing.State == event.Waiting && !t.board.hasBegun()
}

// expects reports whether a challenge is the one that our pairing calls for.
func (t *entrant) expects(c *protocol.Challenge) bool {
	p := t.status.Pairing
	return t.awaitsGame() && p.Side == protocol.Black && bytes.Equal(p.Key, c.Cert.Device[:]) && c.Terms.Color == protocol.ColorWhite && sameGame(c.Terms, t.terms())
}

func (n *Node) attendEventBoard() {
	t, b := &n.entrant, &n.entrant.board
	if s := b.seat; s != nil && (!b.isFor(s) || !t.pairingIsOpen()) {
		n.dropSettledGame(s)
	}
	if s := n.table; n.playing() && t.pairingIsOpen() && s.ticket != b.ticket && s.awaitsOpponent() {
		n.putAside(s)
	}
	if o := n.challenges.outgoing; o != nil && o.ticket != 0 && (o.ticket != b.ticket || !t.awaitsGame() || n.due(b.lastAttempt+attemptLasts)) {
		n.challenges.withdraw()
	}
	if !t.pairingIsOpen() || b.hasBegun() || n.quitting() || !n.due(b.startsAt) {
		return
	}
	if s := n.table; n.playing() {
		if n.isSolo(s) || s.view.State.EndStands[s.side] { // only its last words are missing
			n.tell(s, player.Acted{Action: view.Leave})
		}
		if n.playing() {
			return
		}
	}
	if o := n.challenges.outgoing; o != nil && o.ticket != 0 || !n.due(b.lastAttempt+attemptGap) {
		return
	}
	if !b.searched {
		if n.resumeEventGame(); !b.searched || n.playing() {
			b.lastAttempt = n.now
			n.wakeAt(n.now + attemptGap)
			return
		}
	}
	if p := t.status.Pairing; t.awaitsGame() && p.Side == protocol.White && len(p.Key) == len(keys.Public{}) {
		n.challengeForEvent(p)
	}
}

// challengeForEvent first tries every way to the opponent's device, and then only the
// one that is sure to reach the right program: two on one device share a key.
func (n *Node) challengeForEvent(p api.Pairing) {
	b := &n.entrant.board
	peer := n.newSearch(p.Member.Addr(), nil)
	peer.want, peer.onlyThere, peer.sighted.Name = new(keys.Public(p.Key)), b.attempts > 0, p.Opponent
	b.attempts, b.lastAttempt = b.attempts+1, n.now
	n.wakeAt(n.now + attemptGap)
	if err := n.challenges.offer(peer, n.entrant.terms()); err == nil {
		n.challenges.outgoing.ticket = p.Ticket
	} else if b.attempts == 1 {
		n.notify(view.NoticeError, "The event's game can't start: %v.", err)
	}
}

// resumeEventGame gives a program that was killed its game back.
func (n *Node) resumeEventGame() {
	b, p := &n.entrant.board, n.entrant.status.Pairing
	stored, err := n.store.Unfinished()
	for _, u := range stored {
		if u.Seat.Side == p.Side && u.Summary.Mode == protocol.Online && (p.Game == u.Seat.Game || p.Game == protocol.GameID{} && n.hasTicket(u.Seat.Game, p.Ticket)) {
			err = n.resumeGame(view.ResumeGame{Game: u.Seat.Game, Side: p.Side})
			break
		}
	}
	if b.searched = !errors.Is(err, store.ErrLocked); err != nil && b.searched { // a lock goes with its process
		n.notify(view.NoticeError, "The event's %v.", err)
	}
}

func (n *Node) hasTicket(id protocol.GameID, ticket event.Ticket) bool {
	_, genesis, err := n.load(id)
	return err == nil && event.TicketOf(genesis) == ticket
}

// dropSettledGame frees the table of a game that the event no longer waits for. One that
// is under way is put aside with nothing signed, so that it can still be finished.
func (n *Node) dropSettledGame(s *seat) {
	b := &n.entrant.board
	if s.view.Done || s.view.State.Phase != game.Running {
		return
	}
	if b.settledAt == 0 {
		b.settledAt = n.now
	}
	if n.due(b.settledAt+verdictWait) && s.outbox.trouble == nil && n.ask(s, player.Acted{Action: view.Abort}) != nil {
		n.putAside(s)
	}
}

// awaitsOpponent reports whether the game stands still since an outage, so that it can give way at no cost.
func (s *seat) awaitsOpponent() bool {
	return s.view.Link.Arbitration == view.ArbiterAwaitsOpponent && s.view.CanPutAside && s.outbox.trouble == nil
}

func (n *Node) putAside(s *seat) {
	n.dropSeat(s, "the game is put aside")
	if n.entrant.entry.PutAside = s.id; n.entrant.board.seat == s {
		n.entrant.board.seat = nil
	}
	if n.table == s {
		n.table = nil
		n.listUnfinished()
	}
	n.notify(view.NoticeInfo, "The event goes on without your game against %s. It is put aside, and can be resumed.", printableName(s.opponent().User))
}
