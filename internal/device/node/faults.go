package node

import (
	"math"

	"golang.org/x/time/rate"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const (
	maxFaults                = 16 // in a snapshot
	faultBurst               = 40
	faultEvery clocks.Millis = 1000

	// A device that is this late for a deadline was not running, and blames no peer for the silence.
	oversleep = clocks.Second

	// After pongPatience with no PONG at all, an ECHO asks whether the peer has read our pings.
	pongPatience = 2 * clocks.Second
	// A peer that ignores the ECHO too has pongDeadline from its next frame. A silent one may be asleep.
	pongDeadline = 10 * clocks.Second
	pongProbe    = math.MaxUint32 // that ECHO's token
)

// faultList is what the user is shown of other programs' mistakes.
type faultList struct {
	shown   []view.Fault
	skipped int
	// Strangers can't crowd out the opponent's.
	opponents, strangers *rate.Limiter
}

func newFaultList() faultList {
	return faultList{opponents: newLimiter(faultBurst, faultEvery), strangers: newLimiter(faultBurst, faultEvery)}
}

// Refused is a caller whose handshake was wrong.
type Refused struct {
	From  string
	Cause error
}

func (e Refused) apply(n *Node) {
	f := view.Fault{Mistake: view.BadHandshake(e.Cause), Addr: e.From}
	if n.cfg.Tap != nil {
		n.cfg.Tap(Tapped{Addr: e.From, Fault: &f})
	}
	n.showFault(f)
}

// report tells the log and the user of a mistake on l.
func (d *device) report(l *link, m view.Mistake) {
	f := view.Fault{Mistake: m, Addr: l.Addr(), Opponent: l.seat != nil}
	if l.peer != nil {
		f.Peer = l.name()
	}
	l.trace(Tapped{Fault: &f})
	d.showFault(f)
}

// fault tells the peer too.
func (d *device) fault(l *link, m view.Mistake) {
	if d.report(l, m); d.allows(l.faults) {
		l.send(m.Frame())
	}
}

func (n *Node) closeFor(l *link, m view.Mistake) {
	n.fault(l, m.Closing())
	n.closeLink(l, m.Cause)
}

// declineFor gives the peer the reason in the DECLINE, which every peer reads.
func (d *device) declineFor(l *link, reason protocol.DeclineReason, m view.Mistake) {
	d.report(l, m)
	l.decline(reason, m.Cause)
}

func (d *device) showFault(f view.Fault) {
	list, limit := &d.faults, d.faults.strangers
	if f.Opponent {
		limit = list.opponents
	}
	if !d.allows(limit) {
		list.skipped++
		return
	}
	if f.Number, f.Skipped, list.skipped = 1, list.skipped, 0; len(list.shown) > 0 {
		f.Number = list.shown[len(list.shown)-1].Number + 1
	}
	list.shown, d.changed = withNewest(list.shown, f, maxFaults), true
}

// heardFault shows a complaint only from a peer that the user has to do with, as if it were chat.
func (n *Node) heardFault(l *link, frame protocol.FaultFrame) {
	if o := n.challenges.outgoing; !n.match.muted && (l.seat != nil || o != nil && o.link == l) {
		n.report(l, view.Reported(frame))
	}
}

// awaitHello wakes the node now and then, so that it can tell the peer's silence from its own sleep.
func (n *Node) awaitHello(l *link) {
	switch {
	case !n.due(l.idleAt):
		n.wakeAt(n.now + oversleep)
	case n.awake > l.openedAt:
		n.closeLink(l, "nothing was asked on this link")
	default:
		n.closeFor(l, view.NoHello(helloTimeout))
	}
}

// pongWait follows a link to an opponent from which no PONG has come yet.
type pongWait struct {
	since          clocks.Millis
	heard          clocks.Millis // the first frame after the ECHO, or 0
	waiting, asked bool
}

// owesPong is false wherever an honest peer may hold its pongs back, or our pings may not have left.
func (l *link) owesPong() bool {
	if !l.inGame() || l.seat.noPongTold || l.seat.player.EverPonged() || l.seat.view.Done || l.seat.outbox.trouble != nil {
		return false
	}
	state := &l.seat.view.State
	return state.Phase == game.Running && (state.TurnStarted || state.Position.Ply() <= 1)
}

func (n *Node) awaitPong(l *link) {
	w := &l.pongWait
	if !l.owesPong() {
		w.waiting = false
		return
	}
	if !w.waiting || w.since < n.awake {
		w.since, w.heard, w.waiting = n.now, 0, true
	}
	switch pinged := w.since + 4*l.seat.view.Genesis.Terms.Profile.PingInterval; {
	case !n.due(pinged + pongPatience):
	case !w.asked:
		w.asked = true
		l.send(protocol.EchoFrame{Token: pongProbe})
	case w.heard != 0 && n.due(w.heard+pongDeadline):
		n.missedPong(l)
	}
}

func (n *Node) missedPong(l *link) {
	if w := l.pongWait; l.owesPong() && w.asked && w.since >= n.awake && n.now >= w.since+pongPatience {
		l.seat.noPongTold = true
		n.fault(l, view.NoPong())
	}
}

// declineHave answers a HAVE that is not for the game which l carries, if no such seat is stored either.
func (n *Node) declineHave(l *link, have protocol.HaveFrame) {
	side := have.Side.Other()
	if _, found, err := n.store.Seat(have.Game, side); have.Game == l.seat.id {
		n.declineFor(l, protocol.DeclinedNoGame, view.WrongSide(have))
	} else if err == nil && !found && n.seatAt(have.Game, side) == nil {
		n.declineFor(l, protocol.DeclinedNoGame, view.WrongGame(have, l.seat.id))
	}
}
