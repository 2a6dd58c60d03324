package ui

import (
	"errors"
	"slices"

	"pawnterm/internal/view"
	"pawnterm/protocol/board"
	"pawnterm/ui/term"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

// hand is a move being made on the board, by mouse or cursor.
type hand struct {
	holding bool
	from    board.Square

	dragging bool
	over     board.Square // where the dragged piece is
	lifted   *widget.Drag // nil until the mouse moves
	wasHeld  bool         // the press was on the piece already held, so letting go there puts it down

	cursor      board.Square
	cursorShown bool

	promoting bool
	to        board.Square
	choice    int // in promotions
}

var promotions = [...]board.Kind{board.Queen, board.Knight, board.Rook, board.Bishop}

func (h *hand) drop() { *h = hand{cursor: h.cursor, cursorShown: h.cursorShown} }

// pickerSquare is where choice i is offered: down the file from the pawn's goal.
func (h *hand) pickerSquare(i int) board.Square {
	if h.to.Rank() == 0 {
		return board.SquareAt(h.to.File(), i)
	}
	return board.SquareAt(h.to.File(), 7-i)
}

func (t *tableScreen) targets(from board.Square) []board.Square {
	position := t.State.Position
	if position.Turn() != t.Side {
		return position.PremoveTargets(from)
	}
	var targets []board.Square
	for _, move := range position.Legal() {
		if move.From == from {
			targets = append(targets, move.To)
		}
	}
	return targets
}

// moveTo is the move of the held piece to a square, if there is one. A king put on its rook castles.
func (t *tableScreen) moveTo(to board.Square) (board.Move, bool) {
	move := t.State.Position.AsCastling(board.Move{From: t.hand.from, To: to})
	return move, t.hand.holding && slices.Contains(t.targets(move.From), move.To)
}

// touch is a click on a square, or Enter with the cursor on it.
func (t *tableScreen) touch(square board.Square) {
	move, possible := t.moveTo(square)
	switch {
	case possible:
		t.play(move)
	case t.State.Position.At(square).Is(t.Side):
		t.hand.holding, t.hand.from = true, square
	case t.hand.holding:
		t.refuse(move)
	case t.HasPremove:
		t.act(view.DropPremove)
	}
}

func (t *tableScreen) refuse(move board.Move) {
	t.hand.drop()
	if !t.myTurn() {
		return
	}
	if err := t.State.Position.Why(move); !errors.As(err, new(*board.PromotionError)) {
		t.model.report(err)
	}
}

func (t *tableScreen) play(move board.Move) {
	t.hand.drop()
	t.prompt.Set("")
	if move.Promotion == board.None && t.State.Position.Promotes(move) {
		if !t.model.AutoQueen {
			t.hand.promoting, t.hand.from, t.hand.to = true, move.From, move.To
			return
		}
		move.Promotion = board.Queen
	}
	t.model.submit(view.Play{Move: move})
}

func (t *tableScreen) promote(choice int) {
	t.play(board.Move{From: t.hand.from, To: t.hand.to, Promotion: promotions[choice]})
}

func (t *tableScreen) pickerButtons() []widget.Button {
	steps := [...]int{-1, 1, -1, 1}
	if _, row := widget.PlaceOf(t.viewer.bottom(t.Side), t.hand.to); row > 0 {
		steps = [...]int{-1, 1, 1, -1} // the picker rises from the bottom edge
	}
	pick := func(choice int) func() { return func() { t.promote(choice) } }
	return []widget.Button{
		widget.On("q", "queen", pick(0)), widget.On("n", "knight", pick(1)), widget.On("r", "rook", pick(2)), widget.On("b", "bishop", pick(3)),
		widget.On("esc", "cancel", t.hand.drop), widget.On("enter space", "promote", pick(t.hand.choice)).HelpOnly(),
		widget.OnEach("left right up down", "choose", func(which int) { t.hand.choice = (t.hand.choice + steps[which]) & 3 }).HelpOnly(),
	}
}

// moveCursor moves the cursor left, right, up or down. The first arrow both shows and moves it.
func (t *tableScreen) moveCursor(arrow int) {
	bottom := t.viewer.bottom(t.Side)
	column, row := widget.PlaceOf(bottom, t.hand.cursor)
	column, row = column+[...]int{-1, 1, 0, 0}[arrow], row+[...]int{0, 0, -1, 1}[arrow]
	t.hand.cursor, t.hand.cursorShown = widget.SquareFor(bottom, min(max(column, 0), 7), min(max(row, 0), 7)), true
	t.viewer.back = 0
}

func (t *tableScreen) pressAtCursor() {
	switch {
	case t.viewer.back > 0:
		t.viewer.back = 0
	case !t.hand.cursorShown:
	case t.hand.holding && t.hand.from == t.hand.cursor:
		t.hand.drop()
	default:
		t.touch(t.hand.cursor)
	}
}

// mark adds the premove, the typed move's candidates and the hand to the newest position.
func (t *tableScreen) mark(scene *widget.Scene) {
	spots := &scene.Spots
	if t.HasPremove {
		spots[t.Premove.From].Tint, spots[t.Premove.To].Tint = theme.Premove, theme.Premove
	}
	if moves := t.currentGuess().moves; len(moves) <= 2 {
		for _, move := range moves {
			spots[move.From].Tint, spots[move.To].Target = theme.Selected, true
		}
	}
	h := &t.hand
	switch {
	case h.promoting:
		spots[h.from].Piece = board.Piece{}
		for i, kind := range promotions {
			spots[h.pickerSquare(i)] = widget.Spot{Piece: board.Piece{Side: t.Side, Kind: kind}, Tint: theme.Selected, Cursor: i == h.choice}
		}
		return
	case h.holding:
		spots[h.from].Tint = theme.Selected
		for _, target := range t.targets(h.from) {
			spots[target].Target = true
		}
	}
	switch {
	case !h.dragging || t.viewer.back > 0:
	case t.viewer.geometry.IsPicture():
		scene.Drag = h.lifted
	case h.over != h.from:
		spots[h.over].Piece, spots[h.from].Piece = spots[h.from].Piece, board.Piece{}
		spots[h.over].Cursor = true
	}
	if h.cursorShown {
		spots[h.cursor].Cursor = true
	}
}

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
		t.pickUp(square)
	case !t.hand.dragging:
	case p.Gesture == term.Dragged:
		if t.hand.lifted = (&widget.Drag{From: t.hand.from, To: at}); onBoard {
			t.hand.over = square
		}
	case p.Gesture == term.Released:
		t.letGo(square)
	}
}

func (t *tableScreen) pickUp(square board.Square) {
	wasHeld := t.hand.holding && t.hand.from == square
	t.hand.dragging, t.hand.cursorShown = false, false
	t.touch(square)
	t.hand.cursor = square
	if t.hand.holding {
		t.hand.dragging, t.hand.over, t.hand.lifted, t.hand.wasHeld = true, square, nil, wasHeld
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
	case t.hand.wasHeld:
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
