package board

import (
	"errors"
	"fmt"
	"slices"

	"pawnterm/protocol"
)

// Why says in words why m can't be played, or returns nil if it can. A pawn's
// move that lacks only its promotion gives a *PromotionError.
func (p *Position) Why(m Move) error {
	if slices.Contains(p.Legal(), m) {
		return nil
	}
	if m.From >= Squares || m.To >= Squares {
		return errors.New("that square is off the board")
	}
	mover := p.grid[m.From]
	switch {
	case slices.Contains(p.Legal(), Move{m.From, m.To, Queen}):
		if m.Promotion == None {
			return &PromotionError{m}
		}
		return errors.New("a pawn promotes to a queen, rook, bishop or knight")
	case slices.Contains(p.Legal(), Move{From: m.From, To: m.To}):
		return errors.New("only a pawn that reaches the last rank promotes")
	case mover.Kind == None:
		return fmt.Errorf("there is no piece on %s", m.From)
	case mover.Side != p.Turn():
		return fmt.Errorf("%s is not yours", p.name(m.From))
	case m.From == m.To:
		return fmt.Errorf("the %s is already on %s", mover.Kind, m.To)
	case p.grid.isCastling(m):
		return p.whyNoCastling(m)
	}
	if err := p.whyNoWay(m); err != nil {
		return err
	}
	return p.whyUnsafe(Move{From: m.From, To: m.To})
}

// name is "the knight on f3".
func (p *Position) name(s Square) string { return fmt.Sprintf("the %s on %s", p.grid[s].Kind, s) }

// whyNoWay says why the piece can't get there, whatever that would do to its king.
func (p *Position) whyNoWay(m Move) error {
	mover, target := p.grid[m.From], p.grid[m.To]
	if !reaches(mover, m.From, m.To) {
		return fmt.Errorf("%s can't move to %s", p.name(m.From), m.To)
	}
	if s, blocked := p.grid.blocker(m.From, m.To); blocked {
		return fmt.Errorf("%s is blocked by %s", p.name(m.From), p.name(s))
	}
	switch {
	case target.Is(mover.Side):
		return fmt.Errorf("your own %s is on %s", target.Kind, m.To)
	case mover.Kind == Pawn && m.From.File() == m.To.File() && target.Kind != None:
		return fmt.Errorf("%s is blocked by %s", p.name(m.From), p.name(m.To))
	case !p.grid.isEnPassant(m) || int(p.passed) == int(m.To):
		return nil
	case m.To.Rank() == backRank(mover.Side)+5*forward(mover.Side) &&
		p.grid[SquareAt(m.To.File(), m.From.Rank())] == Piece{mover.Side.Other(), Pawn}:
		return errors.New("en passant is allowed only right after the pawn's double step")
	default:
		return nothingToCapture(m.To)
	}
}

func nothingToCapture(s Square) error { return fmt.Errorf("there is nothing to capture on %s", s) }

// whyUnsafe explains a move that is illegal only because of the king.
func (p *Position) whyUnsafe(m Move) error {
	after := p.grid.after(m)
	checker, _ := after.checker(p.Turn())
	_, wasBlocked := p.grid.blocker(checker, p.King(p.Turn()))
	switch {
	case p.grid[m.From].Kind == King:
		return fmt.Errorf("the king would be in check from %s", p.name(checker))
	case wasBlocked:
		return fmt.Errorf("%s is pinned to the king by %s", p.name(m.From), p.name(checker))
	default:
		return fmt.Errorf("the king is in check from %s", p.name(checker))
	}
}

func (p *Position) whyNoCastling(m Move) error {
	side, corner := p.Turn(), castlingRook(m)
	if !p.hasRight(side, m) {
		return p.lostRight(side, m)
	}
	if s, blocked := p.grid.blocker(m.From, corner); blocked {
		return fmt.Errorf("castling is blocked by %s", p.name(s))
	}
	if p.inCheck {
		return errors.New("the king can't castle out of check")
	}
	passed := (m.From + m.To) / 2
	if s, attacked := p.grid.attacker(passed, side.Other()); attacked {
		return fmt.Errorf("the king would pass through check: %s attacks %s", p.name(s), passed)
	}
	return p.whyUnsafe(m)
}

func (p *Position) lostRight(side protocol.Side, castling Move) error {
	const lost = "the right to castle is lost: "
	corner := castlingRook(castling)
	for at := p; at.parent != nil; at = at.parent {
		switch {
		case !at.parent.hasRight(side, castling):
		case at.last.From == castling.From:
			return errors.New(lost + "the king has moved")
		case at.last.From == corner:
			return fmt.Errorf(lost+"the rook has moved from %s", corner)
		default:
			return fmt.Errorf(lost+"the rook on %s was captured", corner)
		}
	}
	return errors.New(lost + "the king or that rook has moved")
}
