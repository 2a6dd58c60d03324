package board

import (
	"slices"

	"github.com/notnil/chess"

	"pawnterm/protocol"
)

// notnilPosition is what it takes to have notnil play a move. It never changes.
type notnilPosition struct {
	inner *chess.Position
	// tagged is the legal moves as notnil made them, by code: only these may be
	// given to Update. It is nil until they are generated.
	tagged []chess.Move
}

func (p *Position) adopt(inner *chess.Position) {
	p.rights, p.quiet, p.passed = inner.CastleRights(), int32(inner.HalfMoveClock()), inner.EnPassantSquare()
	p.notnil.Store(&notnilPosition{inner: inner})
}

// Shed frees over half of the memory of a position that play has left behind. The
// position answers as before, but the next move played from it takes longer.
func (p *Position) Shed() {
	p.Legal()
	p.notnil.Store(nil)
}

func (p *Position) forNotnil() *notnilPosition {
	p.Legal()
	n := p.notnil.Load()
	if n == nil {
		inner := new(chess.Position)
		if err := inner.UnmarshalText([]byte(p.FEN())); err != nil {
			panic("board: notnil refuses a position's own FEN: " + err.Error())
		}
		n = withMoves(inner)
		p.notnil.Store(n)
	}
	return n
}

func (p *Position) generate() {
	n := withMoves(p.notnil.Load().inner)
	p.notnil.Store(n)
	p.legal = make([]Move, len(n.tagged))
	for code := range n.tagged {
		m := &n.tagged[code]
		p.legal[code] = Move{Square(m.S1()), Square(m.S2()), kindOf(m.Promo())}
	}
}

func withMoves(inner *chess.Position) *notnilPosition {
	// ValidMoves leaves a cache of a kilobyte in its position.
	scratch := *inner
	valid := scratch.ValidMoves()
	// One integer a move, sorted as move codes are, with notnil's index in its low byte.
	keys := make([]uint32, 0, protocol.MaxMoveCode+1)
	for i, m := range valid {
		keys = append(keys, uint32(m.S1())<<24|uint32(m.S2())<<16|uint32(kindOf(m.Promo()))<<8|uint32(uint8(i)))
	}
	slices.Sort(keys)
	tagged := make([]chess.Move, len(keys))
	for code, key := range keys {
		tagged[code] = *valid[uint8(key)]
	}
	return &notnilPosition{inner, tagged}
}
