package ui

import (
	"pawnterm/internal/view"
	"pawnterm/protocol/board"
	"pawnterm/ui/widget"
)

func (t *tableScreen) point(p pointer) {
	if t.viewer.browseByMouse(p, &t.Game) || !t.playing() {
		return
	}
	at := widget.Pointer{Cell: p.cell, Pixel: p.pixel}
	square, onBoard := t.viewer.geometry.SquareAt(at)
	switch {
	case p.gesture == rightClicked:
		t.hand.drop()
		if t.HasPremove {
			t.act(view.DropPremove)
		}
	case p.gesture == pressed && t.viewer.back > 0:
		t.viewer.back = 0
	case !onBoard && (p.gesture == pressed || p.gesture == released && t.hand.dragging):
		t.hand.drop()
	case p.gesture == pressed && t.hand.promoting:
		t.pickByMouse(square)
	case p.gesture == pressed:
		t.grasp(square)
	case !t.hand.dragging:
	case p.gesture == dragged:
		if t.hand.lifted = (&widget.Drag{From: t.hand.from, To: at}); onBoard {
			t.hand.over = square
		}
	case p.gesture == released:
		t.letGo(square)
	}
}

func (t *tableScreen) grasp(square board.Square) {
	regrasped := t.hand.holding && t.hand.from == square
	t.hand.dragging, t.hand.cursorShown = false, false
	t.touch(square)
	t.hand.cursor = square
	if t.hand.holding {
		t.hand.dragging, t.hand.over, t.hand.lifted, t.hand.regrasped = true, square, nil, regrasped
	}
}

func (t *tableScreen) letGo(square board.Square) {
	t.hand.dragging = false
	switch move, possible := t.moveTo(square); {
	case possible:
		t.hand.cursor = square
		t.play(move)
	case square != t.hand.from:
		t.refuse(move)
	case t.hand.regrasped:
		t.hand.drop()
	}
}

func (t *tableScreen) pickByMouse(square board.Square) {
	for choice := range promotions {
		if square == t.hand.pickerSquare(choice) {
			t.promote(choice)
			return
		}
	}
	t.hand.drop()
}
