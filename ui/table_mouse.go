package ui

import (
	"slices"

	"pawnterm/internal/view"
	"pawnterm/protocol/board"
)

func (t *tableScreen) point(p pointer) {
	if t.viewer.browseByMouse(p, &t.Game) || !t.playing() {
		return
	}
	under := t.viewer.geometry.SquaresAt(p.cell)
	switch {
	case p.gesture == rightClicked:
		t.hand.drop()
		if t.HasPremove {
			t.act(view.DropPremove)
		}
	case p.gesture == pressed && t.viewer.back > 0:
		t.viewer.back = 0
	case p.gesture == pressed && t.hand.promoting:
		t.pickByMouse(under)
	case p.gesture == pressed:
		t.grasp(under)
	case !t.hand.dragging:
	case p.gesture == dragged && len(under) > 0:
		t.hand.over, _ = t.meant(under)
	case p.gesture == released:
		t.letGo(under)
	}
}

func (t *tableScreen) grasp(under []board.Square) {
	t.hand.dragging, t.hand.cursorShown, t.hand.doubted = false, false, nil
	if len(under) == 0 {
		t.hand.drop()
		return
	}
	if !t.settlePiece(under) {
		return
	}
	square, sure := t.meant(under)
	if !sure {
		t.askWhich(under)
		t.hand.dragging, t.hand.over, t.hand.regrasped = slices.Contains(under, t.hand.from), t.hand.from, false
		return
	}
	regrasped := t.hand.holding && t.hand.from == square
	t.touch(square)
	t.hand.cursor = square
	if t.hand.holding {
		t.hand.dragging, t.hand.over, t.hand.regrasped = true, square, regrasped
		if movable := t.movable(under); len(movable) > 1 {
			t.hand.either = movable
		}
	}
}

func (t *tableScreen) letGo(under []board.Square) {
	if len(under) == 0 {
		t.hand.drop()
		return
	}
	if !t.settlePiece(under) {
		return
	}
	square, sure := t.meant(under)
	t.hand.dragging = false
	switch move, possible := t.moveTo(square); {
	case !sure:
		t.askWhich(under)
	case possible:
		t.hand.cursor = square
		t.play(move)
	case square != t.hand.from:
		t.refuse(move)
	case t.hand.regrasped:
		t.hand.drop()
	}
}

func (t *tableScreen) pickByMouse(under []board.Square) {
	var choices []int
	for i := range promotions {
		if slices.Contains(under, t.hand.pickerSquare(i)) {
			choices = append(choices, i)
		}
	}
	switch len(choices) {
	case 0:
		t.hand.drop()
	case 1:
		t.promote(choices[0])
	default:
		t.askWhich(under)
	}
}
