// Package board is the chess in pawnterm: move codes, endings and notation.
// notnil/chess generates the moves. What it lacks or gets wrong for the protocol
// (repetition, mating material, typed moves) is here, as is the much faster Diagram.
package board

import "pawnterm/protocol"

// Square counts along the ranks: a1 is 0, h1 is 7 and h8 is 63.
type Square uint8

// Squares is the size of the board, so `for s := range Squares` visits each.
const Squares Square = 64

// SquareAt is the square on a file and a rank, both from 0 to 7.
func SquareAt(file, rank int) Square { return Square(rank*8 + file) }

// File is 0 for the a-file and 7 for the h-file.
func (s Square) File() int { return int(s % 8) }

// Rank is 0 for White's back rank and 7 for Black's.
func (s Square) Rank() int { return int(s / 8) }

// Light reports whether the square has the colour of h1.
func (s Square) Light() bool { return (s.File()+s.Rank())%2 == 1 }

func (s Square) String() string { return string([]byte{'a' + byte(s%8), '1' + byte(s/8)}) }

// Kind is a piece without its colour.
type Kind uint8

// The kinds, in the order that move codes sort promotions.
const (
	None Kind = iota
	Pawn
	Knight
	Bishop
	Rook
	Queen
	King
)

func (k Kind) String() string {
	return [...]string{"", "pawn", "knight", "bishop", "rook", "queen", "king"}[k]
}

// Letter is the kind's capital in notation, "P" for a pawn and "" for None.
func (k Kind) Letter() string { return [...]string{"", "P", "N", "B", "R", "Q", "K"}[k] }

// Value is the kind's usual worth in pawns; a king has none.
func (k Kind) Value() int { return [...]int{0, 1, 3, 3, 5, 9, 0}[k] }

// Piece is what stands on a square. The zero Piece is an empty square.
type Piece struct {
	Side protocol.Side
	Kind Kind
}

// Is reports whether there is a piece, and of that side.
func (p Piece) Is(side protocol.Side) bool { return p.Kind != None && p.Side == side }

// Move names a move. Castling is the king's move of two squares.
type Move struct {
	From, To  Square
	Promotion Kind
}

// Null is no move: the turn passes.
var Null = Move{}

// UCI is the move as engines write it: e2e4, e7e8q.
func (m Move) UCI() string {
	return m.From.String() + m.To.String() + [...]string{"", "p", "n", "b", "r", "q", "k"}[m.Promotion]
}

func (m Move) String() string { return m.UCI() }
