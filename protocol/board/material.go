package board

import (
	"slices"

	"pawnterm/protocol"
)

// census counts the pieces. It changes only with a capture or a promotion.
type census struct {
	pieces                  [2][King + 1]uint8
	lightBishop, darkBishop bool
}

func (g *grid) count() (c census) {
	for s := range Squares {
		c.pieces[g[s].Side][g[s].Kind]++
		if g[s].Kind == Bishop {
			c.lightBishop = c.lightBishop || s.Light()
			c.darkBishop = c.darkBishop || !s.Light()
		}
	}
	return c
}

// Captured lists what each side has taken, by the taker's Side, the most valuable first.
func (p *Position) Captured() [2][]Kind {
	var taken [2][]Kind
	for ; p.parent != nil; p = p.parent {
		if victim := p.parent.Victim(p.last); victim != None {
			taker := p.parent.Turn()
			taken[taker] = append(taken[taker], victim)
		}
	}
	for _, kinds := range taken {
		slices.Sort(kinds)
		slices.Reverse(kinds)
	}
	return taken
}

// Material is the worth in pawns of a side's pieces on the board, promoted ones included.
func (p *Position) Material(side protocol.Side) int {
	sum := 0
	for kind, n := range p.census.pieces[side] {
		sum += Kind(kind).Value() * int(n)
	}
	return sum
}

// Lead is how many pawns' worth a side is ahead; negative if it is behind.
func (p *Position) Lead(side protocol.Side) int { return p.Material(side) - p.Material(side.Other()) }
