package node

import (
	"errors"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// watching is a game that we follow and verify, and neither sign for nor store.
type watching struct {
	search
	game    *game.Game
	zero    clocks.Millis // the device time at which the players' clocks read about 0
	over    bool
	counted protocol.GameID
}

func (w *watching) uses(l *link) bool { return w != nil && w.link == l }

func (w *watching) view() view.Game {
	v := view.GameOf(w.game, protocol.White)
	v.Done = w.over
	if v.Link.Responsive = w.link != nil; v.Link.Responsive {
		v.Link.Links = 1
	}
	v.Tick(w.zero)
	v.HideSuspension()
	return v
}

func (n *Node) watch(c view.Watch) error {
	if err := n.closeTable(); err != nil {
		return err
	}
	n.watching = &watching{search: n.newSearch(c.Peer, nil)}
	return nil
}

func (n *Node) attendWatching() {
	w := n.watching
	if w == nil || w.link != nil || w.over {
		return
	}
	if err := w.pursue(n.device); err != nil {
		n.failWatching("%v", err)
	} else if w.link != nil {
		w.link.send(protocol.WatchFrame{})
	}
}

func (n *Node) watchGenesis(l *link, data []byte) {
	w := n.watching
	if !w.uses(l) {
		return
	}
	genesis, err := protocol.ParseGenesis(data)
	if err != nil {
		n.failWatching("%s sent a game that does not verify: %v.", l.name(), err)
		return
	}
	l.requests = newLimiter(requestBurst, requestEvery)
	if w.game == nil || w.game.Genesis().ID != genesis.ID {
		w.game, w.over, n.changed = game.New(genesis, n.replayOptions(genesis)), false, true
	}
}

func (n *Node) watchFrame(l *link, frame protocol.Frame) {
	w := n.watching
	if w.game == nil {
		return
	}
	var err error
	switch frame := frame.(type) {
	case protocol.PingFrame:
		w.zero = n.now - frame.T
	case protocol.RecordFrame:
		// The arbiter's records verify only for a spectator that has joined it.
		if _, err = w.game.Add(frame.Signer, frame.Wire); frame.Signer == protocol.Arbiter {
			err = nil
		}
	case protocol.ReceiptFrame:
		_ = w.game.AddReceipt(frame.Bytes) // as the arbiter's records
	case protocol.HeadFrame:
		err = w.game.AddHead(frame.Head)
	case protocol.HeartbeatFrame:
		err = w.game.AddHeartbeat(frame.Heartbeat)
	}
	if err != nil {
		n.failWatching("%s sent something that does not verify: %v.", l.name(), err)
		return
	}
	if state := w.game.State(); state.Closed || state.Forked {
		n.watchedToTheEnd(w)
	}
	n.changed = true
}

func (n *Node) watchedToTheEnd(w *watching) {
	w.over = true
	if id := w.game.Genesis().ID; w.counted != id {
		w.counted = id
		n.finished++
	}
}

func (n *Node) watchingLost(l *link, cause string) {
	w := n.watching
	if w == nil || !w.owns(l) || w.link != nil && w.link != l {
		return
	}
	if w.link != nil {
		w.began = n.now
	}
	w.link, w.cause, n.changed = nil, errors.New(cause), true
	if w.game != nil && w.game.State().Phase == game.Ended {
		n.watchedToTheEnd(w)
	}
}

func (n *Node) failWatching(format string, args ...any) {
	n.stopWatching()
	n.notify(view.NoticeFailed, format, args...)
}

func (n *Node) stopWatching() {
	if w := n.watching; w != nil {
		n.watching, n.changed = nil, true
		if w.link != nil {
			n.closeLink(w.link, "the spectator left")
		}
	}
}
