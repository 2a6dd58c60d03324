package node

import (
	"pawnterm/internal/device/player"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

func (e Received) apply(n *Node) {
	l := n.linkOf(e.Link)
	if l == nil {
		return
	}
	l.trace(Tapped{Ordered: e.Ordered, Frame: e.Frame})
	frame, err := protocol.ParseFrame(e.Frame)
	_, isRecord := frame.(protocol.RecordFrame)
	limit := l.frames
	if isRecord && (l.inGame() || n.watching.uses(l)) {
		limit = l.records
	}
	switch {
	case !n.allows(limit):
		n.closeFor(l, view.TooMany("frames"))
	case !e.Ordered && err != nil:
		n.fault(l, view.Undecodable(e.Frame, err))
	case !e.Ordered:
		n.unordered(l, frame)
	case err != nil:
		n.closeFor(l, view.Undecodable(e.Frame, err))
	default:
		n.ordered(l, frame)
	}
}

// unordered takes the two frames that may travel as datagrams.
func (n *Node) unordered(l *link, frame protocol.Frame) {
	switch frame := frame.(type) {
	case protocol.RecordFrame:
		if l.inGame() {
			n.tell(l.seat, player.Received{Link: l.id, Frame: frame})
		}
	case protocol.EchoFrame:
		l.SendUnordered(protocol.EncodeFrame(protocol.EchoReplyFrame(frame)))
	case protocol.EchoReplyFrame, protocol.FaultFrame, protocol.UnknownFrame:
	default:
		n.fault(l, view.NoDatagram(frame.Type()))
	}
}

func (n *Node) ordered(l *link, frame protocol.Frame) {
	if isHello := frame.Type() == protocol.TypeHello; isHello != (l.peer == nil) {
		n.closeFor(l, view.MisplacedHello(frame.Type()))
		return
	}
	switch frame := frame.(type) {
	case protocol.HelloFrame:
		n.hello(l, frame.Cert)
	case protocol.EchoFrame:
		l.send(protocol.EchoReplyFrame(frame))
	case protocol.EchoReplyFrame:
		n.echoed(l, frame.Token)
	case protocol.ChatFrame:
		n.heardChat(l, frame.Text)
	case protocol.FaultFrame:
		n.heardFault(l, frame)
	case protocol.UnknownFrame:
	case protocol.ChallengeFrame, protocol.AcceptFrame, protocol.StartFrame, protocol.DeclineFrame,
		protocol.HaveFrame, protocol.WatchFrame, protocol.GenesisFrame:
		n.request(l, frame)
	default:
		n.gameFrame(l, frame)
	}
}

func (n *Node) request(l *link, frame protocol.Frame) {
	if !n.allows(l.requests) {
		n.closeFor(l, view.TooMany("requests"))
		return
	}
	switch frame := frame.(type) {
	case protocol.ChallengeFrame:
		n.challenges.challenged(l, frame.Bytes)
	case protocol.AcceptFrame:
		n.challenges.accepted(l, frame.Bytes)
	case protocol.StartFrame:
		n.challenges.started(l, frame.Bytes)
	case protocol.DeclineFrame:
		n.declined(l, frame)
	case protocol.HaveFrame:
		n.heardHave(l, frame)
	case protocol.WatchFrame:
		if n.audience.admit(l, n.table) {
			n.unbind(l) // the opponent's home may watch too, with the opponent's key
		}
	case protocol.GenesisFrame:
		n.watchGenesis(l, frame.Bytes)
	}
}

func (n *Node) gameFrame(l *link, frame protocol.Frame) {
	switch {
	case l.inGame():
		if w := &l.pongWait; w.asked && w.heard == 0 {
			w.heard = n.now
		}
		n.tell(l.seat, player.Received{Link: l.id, Frame: frame, Ordered: true})
	case n.watching.uses(l):
		n.watchFrame(l, frame)
	case l.have == nil:
		n.closeFor(l, view.OutsideGame(frame.Type()))
	}
}

func (n *Node) declined(l *link, frame protocol.DeclineFrame) {
	switch {
	case frame.Reason == protocol.DeclinedNoGame && l.seat != nil:
		n.neverStarted(l.seat)
	case n.watching.uses(l):
		n.failWatching("%s can't be watched (%s).", l.name(), reasonOf(frame))
	default:
		n.challenges.declined(l, frame)
	}
}
