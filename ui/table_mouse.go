package ui

import (
	"pawnterm/internal/view"
	"pawnterm/protocol/board"
	"pawnterm/ui/term"
	"pawnterm/ui/widget"
)

func (t *tableScreen) point(p pointer) {
	if t.viewer.browseByMouse(p, &t.Game) || !t.playing() {
		return
	}
	at := widget.Pointer{Cell: p.Cell, Pixel: p.Pixel}
	square, onBoard := t.viewer.geometry.SquareAt(at)
	switch {
	case p.Gesture == term.RightClicked:
		t.hand.drop()
		if t.HasPremove {
			t.act(view.DropPremove)
		}
	case p.Gesture == term.Pressed && t.viewer.back > 0:
		t.viewer.back = 0
	case !onBoard && (p.Gesture == term.Pressed || p.Gesture == term.Released && t.hand.dragging):
		t.hand.drop()
	case p.Gesture == term.Pressed && t.hand.promoting:
		t.pickByMouse(square)
	case p.Gesture == term.Pressed:
		t.grasp(square)
	case !t.hand.dragging:
	case p.Gesture == term.Dragged:
		if t.hand.lifted = (&widget.Drag{From: t.hand.from, To: at}); onBoard {
			t.hand.over = square
		}
	case p.Gesture == term.Released:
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
