package board

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/notnil/chess"

	"pawnterm/protocol"
)

// Position is a moment in a game, linked to the one before it. It never
// changes, and is safe to share between goroutines.
type Position struct {
	parent *Position
	notnil atomic.Pointer[notnilPosition] // nil after Shed

	generated sync.Once
	legal     []Move // in the order of move codes

	rights    chess.CastleRights
	quiet     int32        // plies since a capture or a pawn's move
	passed    chess.Square // by a pawn's double step, whether or not it can be taken
	grid      grid
	census    census
	ply       int
	last      Move
	inCheck   bool
	enPassant bool  // such a capture is legal
	repeats   uint8 // earlier occurrences of this position, counted up to two
}

var start = sync.OnceValue(func() *Position { return rootOf(chess.StartingPosition(), 0) })

// Start is the position before White's first move.
func Start() *Position { return start() }

func rootOf(inner *chess.Position, ply int) *Position {
	p := &Position{ply: ply}
	p.adopt(inner)
	for s := range Squares {
		if piece := inner.Board().Piece(chess.Square(s)); piece != chess.NoPiece {
			p.grid[s] = Piece{sideOf(piece.Color()), kindOf(piece.Type())}
		}
	}
	p.census = p.grid.count()
	return p
}

func sideOf(c chess.Color) protocol.Side { return protocol.Side(c - chess.White) }

func kindOf(t chess.PieceType) Kind {
	return [...]Kind{
		chess.Pawn: Pawn, chess.Knight: Knight, chess.Bishop: Bishop,
		chess.Rook: Rook, chess.Queen: Queen, chess.King: King,
	}[t]
}

// Parent is the position before the last move, or nil if there was none.
func (p *Position) Parent() *Position { return p.parent }

// LastMove is the move that led here, if there was one; otherwise it is Null.
func (p *Position) LastMove() (Move, bool) { return p.last, p.last != Null }

// Ply is how many moves both sides have made: 0 at the start.
func (p *Position) Ply() int { return p.ply }

// Turn is the side to move.
func (p *Position) Turn() protocol.Side { return protocol.Side(p.ply % 2) }

// At is the piece on a square.
func (p *Position) At(s Square) Piece { return p.grid[s] }

// King is where a side's king stands.
func (p *Position) King(side protocol.Side) Square { return p.grid.king(side) }

// InCheck reports whether the side to move is in check.
func (p *Position) InCheck() bool { return p.inCheck }

// Line is every position from the first to p.
func (p *Position) Line() []*Position {
	var line []*Position
	for ; p != nil; p = p.parent {
		line = append(line, p)
	}
	slices.Reverse(line)
	return line
}

// Legal lists the legal moves; a move's index is its code. The slice is shared: don't change it.
func (p *Position) Legal() []Move {
	p.generated.Do(p.generate)
	return p.legal
}

// Code is the move code of m, if m is legal.
func (p *Position) Code(m Move) (protocol.Op, bool) {
	code := slices.Index(p.Legal(), m)
	if code < 0 {
		return 0, false
	}
	return protocol.Op(code), true
}

// Play returns the position after the move with that code, if there is such a move.
// It does not ask whether the game is already drawn: see Ending.
func (p *Position) Play(code protocol.Op) (*Position, bool) {
	if int(code) >= len(p.Legal()) {
		return nil, false
	}
	from := p.forNotnil()
	m, tagged := p.legal[code], &from.tagged[code]
	next := &Position{parent: p, grid: p.grid.after(m), census: p.census, ply: p.ply + 1, last: m, inCheck: tagged.HasTag(chess.Check)}
	next.adopt(from.inner.Update(tagged))
	if m.Promotion != None || p.Victim(m) != None {
		next.census = next.grid.count()
	}
	next.enPassant = next.canTakeEnPassant()
	next.repeats = next.countRepeats()
	return next, true
}

// After is Play for a move given by its squares.
func (p *Position) After(m Move) (*Position, bool) {
	code, ok := p.Code(m)
	if !ok {
		return nil, false
	}
	return p.Play(code)
}

// Victim is the kind of piece that the legal move m captures, or None.
func (p *Position) Victim(m Move) Kind { return p.grid.victim(m) }

// Pass returns the position after a null move, which annotators use. A side in check can't pass.
func (p *Position) Pass() (*Position, bool) {
	d := p.Diagram()
	d.Try(Null)
	next, err := FromFEN(d.FEN())
	if err != nil {
		return nil, false
	}
	next.parent = p
	return next, true
}

func (p *Position) canTakeEnPassant() bool {
	if p.passed == chess.NoSquare {
		return false
	}
	to, pawn := Square(p.passed), Piece{p.Turn(), Pawn}
	for _, file := range [...]int{to.File() - 1, to.File() + 1} {
		from := SquareAt(file, to.Rank()-forward(p.Turn()))
		if file >= 0 && file < 8 && p.grid[from] == pawn && slices.Contains(p.Legal(), Move{From: from, To: to}) {
			return true
		}
	}
	return false
}
