package node

import (
	"errors"
	"slices"

	"pawnterm/clocks"
	"pawnterm/internal/device/player"
	"pawnterm/internal/store"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

// retryEvery is how often a write that failed is tried again.
const retryEvery clocks.Millis = 250

// outbox is what a player has asked for and the disk has not yet taken. While
// a write fails, everything waits behind it, as behind a very slow disk: no
// record is lost, none is signed twice, and nothing unsaved is sent.
type outbox struct {
	genesis   *protocol.Genesis
	writes    player.Writes
	sends     []player.Send
	toArbiter []protocol.ToArbiter
	closes    []player.Close
	changed   bool
	timed     bool

	trouble error
	retryAt clocks.Millis
}

func (o *outbox) add(out *player.Output) {
	w := &o.writes
	w.Records, w.Forks = append(w.Records, out.Store.Records...), append(w.Forks, out.Store.Forks...)
	w.Heads, w.Heartbeats = append(w.Heads, out.Store.Heads...), append(w.Heartbeats, out.Store.Heartbeats...)
	w.Receipts, w.Memo = append(w.Receipts, out.Store.Receipts...), w.Memo || out.Store.Memo
	if o.trouble != nil {
		out.Sends = slices.DeleteFunc(out.Sends, goesStale)
	}
	o.sends, o.toArbiter, o.closes = append(o.sends, out.Sends...), append(o.toArbiter, out.ToArbiter...), append(o.closes, out.Closes...)
	o.changed, o.timed = o.changed || out.Changed, o.timed || out.Committing
}

func goesStale(send player.Send) bool {
	switch send.Frame.(type) {
	case protocol.PingFrame, protocol.PongFrame, protocol.HeartbeatFrame, protocol.CheckpointFrame, protocol.NonceFrame:
		return true
	}
	return false
}

// tell steps a player with an event that can't fail.
func (n *Node) tell(s *seat, event player.Event) { _ = n.ask(s, event) }

// ask steps a player and carries out what it wants.
func (n *Node) ask(s *seat, event player.Event) error {
	if s.released {
		return view.ErrOver
	}
	out, err := s.player.Step(n.world.Now(), event)
	for _, notice := range out.Notices {
		n.notify(notice.Kind, "%s", notice.Text)
	}
	for _, f := range out.Faults {
		if l := n.linkByID(f.Link); l != nil {
			n.fault(l, f.Mistake)
		}
	}
	s.outbox.add(&out)
	if s.outbox.trouble != nil {
		// The clock runs, so the user must see the game and be able to move.
		if out.Changed {
			n.show(s)
		}
		return err
	}
	if out.Changed && !out.Committing && s.outbox.genesis == nil {
		// The opponent's move need not wait for our ACK to reach the disk.
		n.show(s)
		n.publish()
	}
	n.flush(s)
	return err
}

func (n *Node) show(s *seat) {
	s.view, s.outbox.changed, n.changed = s.player.View(), false, true
	s.view.Done = s.view.Done && s.outbox.trouble == nil
	if s.view.Done && !s.counted {
		s.counted = true
		n.finished++
	}
	n.audience.gameChanged(s.view.Done)
}

// flush stores, and only then sends.
func (n *Node) flush(s *seat) {
	if err := n.commit(s); err != nil {
		first := s.outbox.trouble == nil
		if s.outbox.trouble, s.outbox.retryAt = err, n.now+retryEvery; first {
			n.show(s)
		}
		if errors.Is(err, store.ErrConflict) || errors.Is(err, store.ErrRetired) {
			n.abandon(s, err)
		}
		return
	}
	ready := s.outbox
	s.outbox = outbox{}
	n.transmit(s, ready.sends)
	for _, message := range ready.toArbiter {
		n.world.ToArbiter(message)
	}
	if ready.changed || ready.trouble != nil {
		n.show(s)
	}
	for _, c := range ready.closes {
		if l := n.linkByID(c.Link); l != nil {
			n.closeLink(l, c.Reason)
		}
	}
}

func (n *Node) commit(s *seat) error {
	o, w := &s.outbox, &s.outbox.writes
	if w.Empty() && o.genesis == nil {
		return nil
	}
	batch := store.Batch{Game: s.id, Genesis: o.genesis, Records: w.Records, Forks: w.Forks, Heads: w.Heads, Heartbeats: w.Heartbeats, Receipts: w.Receipts}
	if w.Memo || len(w.Records) > 0 { // with the seat, the store can tell that it has been retired
		memo := s.player.Memo()
		batch.Seat = &store.Seat{Game: s.id, Side: s.side, Memo: memo.Bytes(), Done: memo.Done, Retired: memo.Retired}
	}
	if o.genesis != nil || w.ChangesGame() {
		summary := store.Summarize(s.player.Game())
		batch.Summary = &summary
	}
	began := n.world.Now().Device
	err := n.store.Commit(batch)
	if n.now = n.world.Now().Device; o.timed {
		s.player.Stored(n.now - began)
	}
	return err
}

// transmit hands each link its frames in one piece.
func (n *Node) transmit(s *seat, sends []player.Send) {
	if len(sends) == 0 {
		return
	}
	for _, l := range n.linksOf(s) {
		var frames, copies [][]byte
		for _, send := range sends {
			if send.Link == l.id {
				frames = append(frames, protocol.EncodeFrame(send.Frame))
				if send.Copies {
					copies = append(copies, frames[len(frames)-1])
				}
			}
		}
		if len(frames) > 0 {
			l.write(frames)
		}
		for _, frame := range copies {
			l.SendCopies(frame)
		}
	}
}

// dropSeat lets a game go with nothing more signed.
func (n *Node) dropSeat(s *seat, reason string) {
	n.release(s)
	for _, l := range n.linksOf(s) {
		l.seat = nil
		n.closeLink(l, reason)
	}
}

// abandon gives up a game whose store holds something else than the player does.
func (n *Node) abandon(s *seat, cause error) {
	n.dropSeat(s, "this device can't go on with the game")
	s.view.Done, s.view.Ticking = true, false
	s.view.Explanation = "This device can't go on with the game: " + cause.Error() + "."
	n.notify(view.NoticeFailed, "%s", s.view.Explanation)
}
