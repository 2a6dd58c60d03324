package node

import (
	"golang.org/x/time/rate"

	"pawnterm/clocks"
	"pawnterm/internal/device/player"
	"pawnterm/internal/view"
	"pawnterm/net"
	"pawnterm/protocol"
)

// The limits on a link. Past any of them it is closed.
const (
	helloTimeout = 10 * clocks.Second // outlasts two losses in a row at 400 ms each way
	idleTimeout  = 30 * clocks.Second // with no game, challenge or spectator on it

	frameBurst                 = 5000 // other than records
	recordBurst                = 4 * protocol.MaxRecords
	frameEvery   clocks.Millis = 1
	requestBurst               = 20 // challenges and other requests that cost a signature check or a read
	requestEvery clocks.Millis = 500

	echoRounds = 3
)

type link struct {
	net.Link
	id     player.LinkID
	peer   *protocol.Cert // from its HELLO
	closed bool
	tap    func(Tapped)

	openedAt, idleAt clocks.Millis

	frames, records, requests, faults *rate.Limiter

	echoes    uint32 // answered
	echoSent  clocks.Millis
	roundTrip clocks.Millis
	pongWait  pongWait

	seat *seat               // the game that we send on it
	have *protocol.HaveFrame // names the game that the peer sends on it
}

func (l *link) send(frames ...protocol.Frame) {
	encoded := make([][]byte, len(frames))
	for i, frame := range frames {
		encoded[i] = protocol.EncodeFrame(frame)
	}
	l.write(encoded)
}

func (l *link) write(frames [][]byte) {
	l.Send(frames...)
	for _, frame := range frames {
		l.trace(Tapped{Sent: true, Ordered: true, Frame: frame})
	}
}

// Tapped is a frame that was sent or received or, in its place, a fault.
type Tapped struct {
	Link          player.LinkID
	Addr          string
	Sent, Ordered bool
	Frame         []byte
	Fault         *view.Fault
}

func (l *link) trace(t Tapped) {
	if l.tap != nil {
		t.Link, t.Addr = l.id, l.Addr()
		l.tap(t)
	}
}

func (l *link) decline(reason protocol.DeclineReason, text string) {
	l.send(protocol.DeclineFrame{Reason: reason, Text: protocol.Printable(text, protocol.MaxChat)})
}

func (l *link) name() string { return printableName(l.peer.User) }

// inGame reports whether both ends use the link for the same game.
func (l *link) inGame() bool {
	return l.seat != nil && l.have != nil && l.have.Game == l.seat.id && l.have.Side == l.seat.side.Other()
}

func (n *Node) linkOf(raw net.Link) *link {
	return find(n.links, func(l *link) bool { return l.Link == raw })
}

func (n *Node) linkByID(id player.LinkID) *link {
	return find(n.links, func(l *link) bool { return l.id == id })
}

func (e Opened) apply(n *Node) {
	n.lastLink++
	l := &link{
		Link: e.Link, id: n.lastLink, tap: n.cfg.Tap, openedAt: n.now, idleAt: n.now + helloTimeout,
		frames:   newLimiter(frameBurst, frameEvery),
		records:  newLimiter(recordBurst, frameEvery),
		requests: newLimiter(requestBurst, requestEvery),
		faults:   newLimiter(faultBurst, faultEvery),
	}
	n.links = append(n.links, l)
	l.send(protocol.HelloFrame{Version: protocol.Version, Cert: n.cfg.Cert})
}

func (e Closed) apply(n *Node) {
	if l := n.linkOf(e.Link); l != nil {
		if net.IsBreach(e.Cause) {
			n.report(l, view.BadFraming(e.Cause))
		}
		n.forget(l, e.Cause.Error())
	}
}

func (n *Node) closeLink(l *link, reason string) {
	if !l.closed {
		l.Close(reason)
		n.forget(l, reason)
	}
}

func (n *Node) forget(l *link, cause string) {
	l.closed = true
	n.links = without(n.links, l)
	n.unbind(l)
	n.challenges.linkLost(l, cause)
	n.audience.linkLost(l)
	n.watchingLost(l, cause)
}

func (n *Node) hello(l *link, cert protocol.Cert) {
	if cert.Device != l.PeerKey() {
		n.closeFor(l, view.ForeignHello())
		return
	}
	l.peer, l.idleAt = &cert, n.now+idleTimeout
	n.echo(l)
	if s := n.table; n.playing() && s.opponent().Device == cert.Device {
		n.bind(l, s)
	}
}

func (n *Node) echo(l *link) {
	l.echoSent = n.now
	l.send(protocol.EchoFrame{Token: l.echoes})
}

func (n *Node) echoed(l *link, token uint32) {
	if token == pongProbe {
		n.missedPong(l)
	}
	if token != l.echoes || l.echoes >= echoRounds {
		return
	}
	if took := n.now - l.echoSent; l.echoes == 0 || took < l.roundTrip {
		l.roundTrip, n.changed = took, true
	}
	if l.echoes++; l.echoes < echoRounds {
		n.echo(l)
	}
}

func (n *Node) attendLinks() {
	for _, l := range n.links {
		n.awaitPong(l)
		inUse := l.seat != nil && (l.seat == n.table || !l.seat.view.Done) || n.audience.on(l) != nil || n.challenges.uses(l) || n.watching.uses(l)
		switch {
		case inUse:
			l.idleAt = n.now + idleTimeout
		case l.peer == nil:
			n.awaitHello(l)
		case l.Addr() == "": // a pipe can't be opened again
		case n.due(l.idleAt):
			n.closeLink(l, "nothing was asked on this link")
		}
	}
}
