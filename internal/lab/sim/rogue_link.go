package sim

import (
	"errors"

	"pawnterm/clocks"
	"pawnterm/internal/device/node"
	"pawnterm/internal/device/player"
	"pawnterm/internal/view"
	"pawnterm/net"
	"pawnterm/protocol"
)

const (
	rogueTicket node.Ticket   = 1
	rogueRedial clocks.Millis = 100
)

// rogueLink is a Rogue's one link.
type rogueLink struct {
	addr    string
	link    net.Link
	dialing bool
	dialAt  clocks.Millis
	trouble error

	synced       bool
	path         *clocks.Path
	unread       []unreadFrame
	stalledUntil clocks.Millis
	probing      bool
}

type unreadFrame struct {
	frame protocol.Frame
	at    clocks.Millis
}

func (r *Rogue) keepConnected() {
	if r.link == nil && !r.dialing && !r.Lies.StayAway && r.due(r.dialAt) {
		r.dialing = true
		r.world.Dial(rogueTicket, r.addr, nil)
	}
}

func (r *Rogue) dialed(e node.Dialed) {
	if e.Err != nil {
		r.dialing, r.dialAt, r.trouble = false, r.now()+rogueRedial, e.Err
	}
}

func (r *Rogue) opened(l net.Link) {
	if l.Dialed() == r.TakesCalls || !r.dialing {
		l.Close("this device takes no calls")
		return
	}
	r.link, r.dialing, r.trouble = l, false, nil
	r.conduct.Links++
	r.Send(protocol.HelloFrame{Version: protocol.Version, Cert: r.Cert})
	if r.game != nil {
		r.sendHave()
	}
}

func (r *Rogue) closed(e node.Closed) {
	if e.Link == r.link {
		// What the peer said last still counts.
		for _, last := range r.unread {
			r.handle(last.frame)
		}
		if closed, ok := errors.AsType[*net.ClosedError](e.Cause); ok && closed.ByPeer {
			r.conduct.SaidGoodbye = true
		}
		r.rogueLink = rogueLink{addr: r.addr, dialAt: r.now() + rogueRedial, trouble: e.Cause}
	}
}

// HangUp closes the link.
func (r *Rogue) HangUp() {
	if r.link != nil {
		r.link.Close("")
		r.rogueLink = rogueLink{addr: r.addr}
	}
}

// Connected reports whether the peer has taken up the game on the present link.
func (r *Rogue) Connected() bool { return r.synced }

// Trouble is why there is no link, if one was lost or could not be made.
func (r *Rogue) Trouble() error { return r.trouble }

// Send puts frames on the link, if there is one.
func (r *Rogue) Send(frames ...protocol.Frame) {
	for _, frame := range frames {
		if r.link != nil {
			r.link.Send(protocol.EncodeFrame(frame))
		}
	}
}

// Probe sends an ECHO behind all that has been sent.
func (r *Rogue) Probe() {
	r.probing = r.link != nil
	r.Send(protocol.EchoFrame{})
}

// Probing is false once the peer has read up to the probe, or the link is gone.
func (r *Rogue) Probing() bool { return r.probing }

// Stalled reports whether a record of the opponent is being left unread.
func (r *Rogue) Stalled() bool { return r.now() < r.stalledUntil }

func (r *Rogue) received(e node.Received) {
	frame, err := protocol.ParseFrame(e.Frame)
	if e.Link != r.link || !e.Ordered {
		return
	}
	if err != nil {
		r.noteFault("a frame of the peer's does not decode: %w", err)
		return
	}
	if f, ok := frame.(protocol.RecordFrame); ok && r.Lies.Stall > 0 {
		if record, err := protocol.ParseRecord(f.Signer, f.Wire); err == nil && record.Op != protocol.OpAck {
			r.stalledUntil = r.now() + r.Lies.Stall
		}
	}
	r.unread = append(r.unread, unreadFrame{frame, max(r.now()+r.Lies.Lag, r.stalledUntil)})
}

func (r *Rogue) read() {
	for len(r.unread) > 0 && r.due(r.unread[0].at) {
		frame := r.unread[0].frame
		r.unread = r.unread[1:]
		r.handle(frame)
	}
}

func (r *Rogue) handle(frame protocol.Frame) {
	switch f := frame.(type) {
	case protocol.HelloFrame:
		r.offerAt, r.conduct.SaidHello = r.now()+rogueEchoWait, true
		if _, pinned := r.Issuers[f.Cert.KeyID]; pinned {
			if err := r.Issuers.Verify(f.Cert); err != nil {
				r.noteFault("the peer's certificate is not valid: %w", err)
			}
		}
	case protocol.EchoFrame:
		r.Send(protocol.EchoReplyFrame(f))
		r.offerAt = r.now()
	case protocol.EchoReplyFrame:
		r.probing = false
		r.conduct.EchoReplies++
	case protocol.AcceptFrame:
		r.accepted(f.Bytes)
	case protocol.DeclineFrame:
		r.declined(f)
	case protocol.HaveFrame:
		r.sync(f)
	default:
		if r.synced {
			r.handleInGame(frame)
			if proof := r.monitor.Proof(); proof != nil {
				r.noteFault("pawnterm would dispute this game: %s", view.FailedCheck("the peer", *proof))
			}
		}
	}
}

func (r *Rogue) sendHave() {
	r.Send(protocol.HaveFrame{Game: r.game.Genesis().ID, Side: r.side, Held: r.game.Held()})
}

func (r *Rogue) sync(have protocol.HaveFrame) {
	switch {
	case r.game == nil || r.synced:
	case have.Game != r.game.Genesis().ID:
		r.conduct.OtherGame = &have
	case have.Side == r.side:
		r.noteFault("%s", view.WrongSide(have).Cause)
	default:
		r.synced, r.released, r.offerAt, r.path = true, have.Held[r.side], player.Never, r.monitor.NewPath(r.now())
		r.answer()
	}
}
