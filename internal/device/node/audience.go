package node

import (
	"pawnterm/clocks"
	"pawnterm/internal/device/player"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const (
	maxSpectators = 64
	// audienceDelay lets a move reach the opponent's screen before any spectator costs CPU.
	audienceDelay clocks.Millis = 25
	// audienceBatch keeps a long game from overflowing a new spectator's link.
	audienceBatch = 256
)

// spectator is how much of the table's game a link has been sent.
type spectator struct {
	game     protocol.GameID
	records  [3]int
	receipts int
	evidence bool
}

func (s *seat) public() bool {
	memo := s.player.Memo()
	return memo.Public && memo.OpponentPublic
}

func (n *Node) spectators() (count int) {
	for _, l := range n.links {
		if l.spectator != nil {
			count++
		}
	}
	return count
}

func (n *Node) admitSpectator(l *link) {
	switch {
	case l.spectator != nil:
	case n.table == nil || !n.table.public():
		l.decline(protocol.DeclinedPrivate, "no game there was made --public by both of its players")
	case n.spectators() >= maxSpectators:
		l.decline(protocol.DeclinedBusy, "the game has too many spectators")
	default:
		n.unbind(l) // the opponent's home may watch too, with the opponent's key
		l.spectator, n.audienceAt, n.changed = &spectator{}, n.now, true
	}
}

func (n *Node) attendAudience() {
	if n.spectators() == 0 {
		n.audienceAt = player.Never
	}
	if n.audienceAt == player.Never || !n.due(n.audienceAt) && n.quitBy == player.Never {
		return
	}
	n.audienceAt = player.Never
	// A rematch is shown once both have said again that it is public.
	if s := n.table; s != nil && s.public() && s.outbox.trouble == nil {
		for _, l := range n.links {
			if l.spectator != nil && n.inform(l, s) {
				n.audienceAt = n.now + audienceDelay
				n.due(n.audienceAt)
			}
		}
	}
}

// inform sends what a spectator lacks, and reports whether there is more.
func (n *Node) inform(l *link, s *seat) (more bool) {
	var frames []protocol.Frame
	g, sent := s.player.Game(), l.spectator
	if sent.game != s.id {
		*sent = spectator{game: s.id}
		// The ping tells the spectator what the game clock reads.
		frames = append(frames, protocol.GenesisFrame{Bytes: g.Genesis().Bytes}, protocol.PingFrame{T: s.player.GameTime(n.now)})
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
		receipts := g.Receipts()[sent.receipts:]
		more = len(receipts) > audienceBatch
		for _, receipt := range receipts[:min(len(receipts), audienceBatch)] {
			frames = append(frames, protocol.ReceiptFrame{Bytes: receipt.Bytes()})
			sent.receipts++
		}
	}
	if !more && g.State().Forked && !sent.evidence {
		frames, sent.evidence = append(frames, evidenceFrames(g)...), true
	}
	if len(frames) > 0 {
		l.send(frames...)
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
