package game

import (
	"sync"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// A line is a sequence of moves. A game makes each one once, so equal lines
// are the same pointer, and replaying a move again costs no chess.
type line struct {
	position *board.Position
	ending   protocol.Termination

	code           protocol.Op // of the last move
	child, sibling *line
	played         *played // the newest way in which the last move was played

	sanOnce sync.Once
	san     string
}

// play is the line after a move, or nil if the code is out of range.
func (l *line) play(code protocol.Op) *line {
	for next := l.child; next != nil; next = next.sibling {
		if next.code == code {
			return next
		}
	}
	position, ok := l.position.Play(code)
	if !ok {
		return nil
	}
	// The last two positions stay ready, for their notation and for a takeback.
	if before := l.position.Parent(); before != nil {
		before.Shed()
	}
	l.child = &line{position: position, ending: position.Ending(), code: code, sibling: l.child}
	return l.child
}

// played is a move on the board, linked to the one before. It never changes.
type played struct {
	before *played
	line   *line
	by     *Entry
	think  clocks.Millis
	clocks [2]clocks.Millis
}

// reachedBy shares one played among the timelines, which mostly agree on it.
func (l *line) reachedBy(p played) *played {
	if l.played == nil || *l.played != p {
		l.played = new(p)
	}
	return l.played
}

func (p *played) ply() Ply {
	l := p.line
	move, _ := l.position.LastMove()
	l.sanOnce.Do(func() { l.san = l.position.Parent().SAN(move) })
	return Ply{Move: move, SAN: l.san, Think: p.think, Clocks: p.clocks, Position: l.position, Record: p.by.Ref()}
}
