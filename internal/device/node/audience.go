package node

import (
	"pawnterm/clocks"
	"pawnterm/internal/device/player"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const (
	maxSpectators = 64
	// audienceDelay gathers a move and its ACK into one packet for each spectator.
	audienceDelay clocks.Millis = 25
	// audienceBatch keeps a long game from overflowing a new spectator's link.
	audienceBatch = 256
)

// audience is those who watch the game at our table.
type audience struct {
	*device
	spectators []*spectator
	sendAt     clocks.Millis
}

// spectator is how much of the game a link has been sent.
type spectator struct {
	link     *link
	game     protocol.GameID
	records  [3]int
	receipts int
	evidence bool
	zero     clocks.Millis // the device time at which the game clock read 0; it moves after a reboot
}

func (a *audience) on(l *link) *spectator {
	return find(a.spectators, func(s *spectator) bool { return s.link == l })
}

// admit answers a WATCH, and reports whether l is now a spectator's. table may be nil.
func (a *audience) admit(l *link, table *seat) bool {
	switch {
	case a.on(l) != nil:
	case table == nil || !table.public():
		l.decline(protocol.DeclinedPrivate, "no game there was made --public by both of its players")
	case len(a.spectators) >= maxSpectators:
		l.decline(protocol.DeclinedBusy, "the game has too many spectators")
	default:
		a.spectators, a.sendAt, a.changed = append(a.spectators, &spectator{link: l}), a.now, true
	}
	return a.on(l) != nil
}

func (a *audience) linkLost(l *link) {
	if gone := a.on(l); gone != nil {
		a.spectators, a.changed = without(a.spectators, gone), true
	}
}

// gameChanged sends an ending at once, before a rematch takes the table.
func (a *audience) gameChanged(done bool) {
	if a.sendAt = min(a.sendAt, a.now+audienceDelay); done {
		a.sendAt = a.now
	}
}

func (a *audience) attend(table *seat, quitting bool) {
	if len(a.spectators) > 0 && !a.due(a.sendAt) && !quitting {
		return
	}
	a.sendAt = player.Never
	for _, sent := range a.spectators {
		// A rematch is shown once both have said again that it is public.
		if table != nil && table.public() && table.outbox.trouble == nil && sent.inform(table, a.now) {
			a.sendAt = a.now + audienceDelay
			a.wakeAt(a.sendAt)
		}
	}
}

// inform sends what the spectator lacks, and reports whether there is more.
func (sent *spectator) inform(s *seat, now clocks.Millis) (more bool) {
	var frames []protocol.Frame
	g := s.player.Game()
	if sent.game != s.id {
		*sent = spectator{link: sent.link, game: s.id}
		frames = append(frames, protocol.GenesisFrame{Bytes: g.Genesis().Bytes})
	}
	// The ping tells the spectator what the game clock reads.
	if reading := s.player.GameTime(now); frames != nil || now-reading != sent.zero {
		frames, sent.zero = append(frames, protocol.PingFrame{T: reading}), now-reading
	}
	for signer := range sent.records {
		lacking := g.Chain(protocol.Side(signer))[sent.records[signer]:]
		more = more || len(lacking) > audienceBatch
		for _, e := range lacking[:min(len(lacking), audienceBatch)] {
			frames = append(frames, protocol.RecordFrame{Signer: e.Signer, Wire: e.Wire})
			sent.records[signer]++
		}
	}
	if !more && g.Genesis().Terms.Mode == protocol.Online {
		// This count only grows, while g.Receipts loses those that a later record proves false.
		upTo := min(g.ReceiptCount(), sent.receipts+audienceBatch)
		for more = upTo < g.ReceiptCount(); sent.receipts < upTo; sent.receipts++ {
			frames = append(frames, protocol.ReceiptFrame{Bytes: g.ReceiptAt(sent.receipts).Bytes()})
		}
	}
	if !more && g.State().Forked && !sent.evidence {
		frames, sent.evidence = append(frames, evidenceFrames(g)...), true
	}
	if len(frames) > 0 {
		sent.link.send(frames...)
	}
	return more
}

func evidenceFrames(g *game.Game) (frames []protocol.Frame) {
	heads, heartbeats := g.ForkEvidence()
	for _, raw := range heads {
		if head, err := protocol.ParseHead(raw); err == nil {
			frames = append(frames, protocol.HeadFrame{Head: head})
		}
	}
	for _, raw := range heartbeats {
		if beat, err := protocol.ParseHeartbeat(raw); err == nil {
			frames = append(frames, protocol.HeartbeatFrame{Heartbeat: beat})
		}
	}
	return frames
}
