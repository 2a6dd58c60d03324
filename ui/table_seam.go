package ui

import (
	"slices"

	"pawnterm/protocol/board"
	"pawnterm/ui/widget"
)

// On a small board every other row is a seam: it shows the edges of two ranks,
// and the terminal does not say which half was clicked. A click there counts
// if only one reading makes sense, and never guesses at a move.

func filter(squares []board.Square, keep func(board.Square) bool) []board.Square {
	return slices.DeleteFunc(slices.Clone(squares), func(s board.Square) bool { return !keep(s) })
}

// movable keeps the squares with a piece of ours that can move.
func (t *tableScreen) movable(squares []board.Square) []board.Square {
	return filter(squares, func(s board.Square) bool { return t.State.Position.At(s).Is(t.Side) && len(t.targets(s)) > 0 })
}

// reachable keeps the squares that the piece on from can go to.
func (t *tableScreen) reachable(from board.Square, squares []board.Square) []board.Square {
	return filter(squares, func(to board.Square) bool {
		_, possible := t.moveBetween(from, to)
		return possible && t.hand.holding
	})
}

// meant chooses among the one or two squares under the mouse.
func (t *tableScreen) meant(under []board.Square) (square board.Square, sure bool) {
	goals, pieces := t.reachable(t.hand.from, under), t.movable(under)
	switch {
	case t.hand.dragging && slices.Contains(under, t.hand.from):
		return t.hand.from, true
	case len(goals) > 0:
		// A press could also be for picking up the piece on the other side. Letting go could not.
		pickingUp := !t.hand.dragging && slices.ContainsFunc(pieces, func(s board.Square) bool { return s != goals[0] })
		return goals[0], len(goals) == 1 && !pickingUp
	case len(pieces) > 0:
		return pieces[0], true
	case t.State.Position.At(under[0]).Is(t.Side):
		return under[0], true
	}
	return under[len(under)-1], true
}

// settlePiece lets the goal decide which of two pieces was picked up on their
// seam. It reports false, having asked, if both can go there.
func (t *tableScreen) settlePiece(under []board.Square) bool {
	either := t.hand.either
	if either == nil || slices.Equal(either, under) {
		return true
	}
	able := filter(either, func(from board.Square) bool { return len(t.reachable(from, under)) > 0 })
	if len(able) > 1 {
		t.hand.drop()
		t.askWhich(either)
		return false
	}
	if t.hand.either = nil; len(able) == 1 {
		t.hand.from = able[0]
	}
	return true
}

func (t *tableScreen) askWhich(squares []board.Square) {
	t.hand.doubted = squares
	t.model.tell("That was between "+squares[0].String()+" and "+squares[1].String()+". Click the middle of one.", widget.Warn)
}
