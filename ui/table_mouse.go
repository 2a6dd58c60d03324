package ui

import (
	"slices"

	"pawnterm/internal/player"
	"pawnterm/protocol/board"
	"pawnterm/ui/widget"
)

func (t *tableScreen) point(p pointer) {
	if t.view.browseByMouse(p, &t.View) || !t.playing() {
		return
	}
	under := t.view.geometry.SquaresAt(p.cell)
	switch {
	case p.gesture == rightClicked:
		t.hand.drop()
		if t.HasPremove {
			t.act(player.DropPremove)
		}
	case p.gesture == pressed && t.view.back > 0:
		t.view.back = 0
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

// meant chooses among the squares under the mouse, which are two on the line
// between two ranks of a small board. Between two possible moves it does not guess.
func (t *tableScreen) meant(under []board.Square) (square board.Square, sure bool) {
	moves := slices.DeleteFunc(slices.Clone(under), func(s board.Square) bool {
		_, possible := t.moveTo(s)
		return !possible
	})
	switch {
	case t.hand.dragging && slices.Contains(under, t.hand.from):
		return t.hand.from, true
	case len(moves) > 0:
		return moves[0], len(moves) == 1
	}
	worth := func(s board.Square) int {
		if !t.State.Position.At(s).Is(t.Side) {
			return 0
		}
		return 1 + min(1, len(t.targets(s)))
	}
	return slices.MaxFunc(under, func(a, b board.Square) int { return worth(a) - worth(b) }), true
}

func (t *tableScreen) askWhich(under []board.Square) {
	t.model.tell("That was between "+under[0].String()+" and "+under[1].String()+". Click the middle of one.", widget.Warn)
}

func (t *tableScreen) grasp(under []board.Square) {
	t.hand.dragging, t.hand.cursorShown = false, false
	if len(under) == 0 {
		t.hand.drop()
		return
	}
	square, sure := t.meant(under)
	if !sure {
		t.askWhich(under)
		return
	}
	regrasped := t.hand.holding && t.hand.from == square
	t.touch(square)
	t.hand.cursor = square
	if t.hand.holding {
		t.hand.dragging, t.hand.over, t.hand.regrasped = true, square, regrasped
	}
}

func (t *tableScreen) letGo(under []board.Square) {
	if len(under) == 0 {
		t.hand.drop()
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
