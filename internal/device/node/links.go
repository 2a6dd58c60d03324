package node

import (
	"slices"

	"pawnterm/clocks"
	"pawnterm/internal/device/player"
	"pawnterm/internal/view"
	"pawnterm/net"
	"pawnterm/protocol"
)

// The limits on a link. Past any of them it is closed.
const (
	helloTimeout = 5 * clocks.Second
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

	frames, records, requests player.Bucket

	echoes    uint32 // answered
	echoSent  clocks.Millis
	roundTrip clocks.Millis

	seat      *seat               // the game that we send on it
	have      *protocol.HaveFrame // names the game that the peer sends on it
	spectator *spectator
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

// Tapped is a frame that was sent or received.
type Tapped struct {
	Link          player.LinkID
	Addr          string
	Sent, Ordered bool
	Frame         []byte
}

func (l *link) trace(t Tapped) {
	if l.tap != nil {
		t.Link, t.Addr = l.id, l.Addr()
		l.tap(t)
	}
}

func (l *link) decline(reason protocol.DeclineReason, text string) {
	l.send(protocol.DeclineFrame{Reason: reason, Text: protocol.Printable(text, protocol.MaxChat/4)})
}

func (l *link) identity() view.Identity {
	return view.Identity{Name: printableName(l.peer.User), Key: l.peer.Device}
}

// inGame reports whether both ends use the link for the same game.
func (l *link) inGame() bool {
	return l.seat != nil && l.have != nil && l.have.Game == l.seat.id && l.have.Side == l.seat.side.Other()
}

func (n *Node) findLink(match func(*link) bool) *link {
	if i := slices.IndexFunc(n.links, match); i >= 0 {
		return n.links[i]
	}
	return nil
}

func (n *Node) linkOf(raw net.Link) *link {
	return n.findLink(func(l *link) bool { return l.Link == raw })
}

func (e Opened) apply(n *Node) error {
	n.lastLink++
	l := &link{
		Link: e.Link, id: n.lastLink, tap: n.cfg.Tap, openedAt: n.now, idleAt: n.now + helloTimeout,
		frames:   player.NewBucket(frameBurst, frameEvery, n.now),
		records:  player.NewBucket(recordBurst, frameEvery, n.now),
		requests: player.NewBucket(requestBurst, requestEvery, n.now),
	}
	n.links = append(n.links, l)
	l.send(protocol.HelloFrame{Version: protocol.Version, Cert: n.cfg.Cert})
	return nil
}

func (e Closed) apply(n *Node) error {
	if l := n.linkOf(e.Link); l != nil {
		n.forget(l, e.Cause.Error())
	}
	return nil
}

func (n *Node) closeLink(l *link, reason string) {
	if !l.closed {
		l.Close(reason)
		n.forget(l, reason)
	}
}

func (n *Node) forget(l *link, cause string) {
	l.closed = true
	n.links = slices.DeleteFunc(slices.Clone(n.links), func(other *link) bool { return other == l })
	n.unbind(l)
	n.incomingLost(l)
	n.outgoingLost(l, cause)
	n.watchingLost(l, cause)
	n.changed = n.changed || l.spectator != nil
}

func (n *Node) hello(l *link, cert protocol.Cert) {
	if cert.Device != l.PeerKey() {
		n.closeLink(l, "the certificate is for another key than the link's")
		return
	}
	l.peer, l.idleAt = &cert, n.now+idleTimeout
	n.echo(l)
	if s := n.table; s != nil && !s.view.Done && s.opponent().Device == cert.Device {
		n.bind(l, s)
	}
}

func (n *Node) echo(l *link) {
	l.echoSent = n.now
	l.send(protocol.EchoFrame{Token: l.echoes})
}

func (n *Node) echoed(l *link, token uint32) {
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
		inUse := l.seat != nil && (l.seat == n.table || !l.seat.view.Done) || l.spectator != nil || n.incomingOn(l) != nil ||
			n.outgoing != nil && n.outgoing.link == l || n.watching != nil && n.watching.link == l
		switch {
		case inUse:
			l.idleAt = n.now + idleTimeout
		case l.peer != nil && l.Addr() == "": // a pipe can't be opened again
		case n.due(l.idleAt):
			n.closeLink(l, "nothing was asked on this link")
		}
	}
}
