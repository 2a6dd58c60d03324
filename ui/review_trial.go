package ui

import (
	"errors"
	"slices"

	"pawnterm/protocol/board"
	"pawnterm/ui/term"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

// trial is moves of the user's own, for both sides, from a position of the game.
type trial struct {
	on     bool
	left   int // the ply that was shown when it began
	prompt widget.Field

	held board.Square // the piece picked up
	drag *widget.Drag
	in   *board.Position
}

func (r *reviewScreen) beginTrial() {
	if !r.trial.on {
		r.trial.on, r.trial.left = true, r.viewer.shownPly()
	}
}

func (r *reviewScreen) endTrial() {
	if r.trial.on {
		r.viewer.Follow(r.end())
		r.viewer.show(r.trial.left)
	}
	r.trial = trial{}
}

// try plays legal moves from the position after that many plies, and shows the first.
func (r *reviewScreen) try(ply int, line ...board.Move) {
	r.beginTrial()
	p := r.viewer.At(ply)
	for _, m := range line {
		p, _ = p.After(m)
	}
	r.viewer.Follow(p)
	r.viewer.show(ply + 1)
	r.trial.in = nil
	r.trial.prompt.Set("")
}

// bestLine is the play in place of a marked move, or else from the position shown, and the ply that it starts from.
func (r *reviewScreen) bestLine() (ply int, line []board.Move) {
	ply, played := r.played()
	if played && len(r.opinion.Better(ply)) > 0 {
		return ply - 1, r.opinion.Better(ply)
	}
	if analysis := r.analysis(); analysis != nil {
		line = analysis.Line
	}
	return ply, line
}

func (r *reviewScreen) tryBestLine() {
	if ply, line := r.bestLine(); len(line) > 0 {
		r.try(ply, line...)
	}
}

func (r *reviewScreen) pressWhileTyping(k widget.Key) bool {
	switch prompt := &r.trial.prompt; k.Name {
	case "esc":
		prompt.Set("")
	case "enter":
		m, err := r.shown().Parse(prompt.Text())
		if unfinished, ok := errors.AsType[*board.PromotionError](err); ok && r.model.AutoQueen {
			m, err = board.Move{From: unfinished.Move.From, To: unfinished.Move.To, Promotion: board.Queen}, nil
		}
		if prompt.Set(""); err == nil {
			r.try(r.viewer.shownPly(), m)
		}
		r.model.report(err)
	default:
		return prompt.Edit(k)
	}
	return true
}

// held is the square of the piece picked up, until another position is shown.
func (r *reviewScreen) held() (board.Square, bool) {
	return r.trial.held, r.trial.in == r.shown()
}

// pointAtBoard moves by two clicks or by a drag. A pawn becomes a queen; any other piece is typed.
func (r *reviewScreen) pointAtBoard(p pointer) {
	position, at := r.shown(), widget.Pointer{Cell: p.Cell, Pixel: p.Pixel}
	square, onBoard := r.viewer.geometry.SquareAt(at)
	from, holding := r.held()
	m := position.AsCastling(board.Move{From: from, To: square})
	if position.Promotes(m) {
		m.Promotion = board.Queen
	}
	switch r.trial.drag = nil; {
	case p.Gesture == term.Dragged:
		r.trial.drag = &widget.Drag{From: from, To: at}
	case holding && onBoard && p.Gesture != term.RightClicked && slices.Contains(position.Legal(), m):
		r.try(r.viewer.shownPly(), m)
	case p.Gesture == term.Pressed && onBoard && position.At(square).Is(position.Turn()):
		r.trial.in, r.trial.held = position, square
	case p.Gesture != term.Released:
		r.trial.in = nil
	}
}

// mark shows the piece picked up with its targets, or else the move that was better.
func (r *reviewScreen) mark(scene *widget.Scene) {
	spots := &scene.Spots
	if from, holding := r.held(); holding {
		spots[from].Tint, scene.Drag = theme.Selected, r.trial.drag
		for _, m := range r.shown().Legal() {
			spots[m.To].Target = spots[m.To].Target || m.From == from
		}
	} else if i, ok := r.played(); ok && len(r.opinion.Better(i)) > 0 {
		better := r.opinion.Better(i)[0]
		spots[better.From].Tint, spots[better.To].Tint = theme.Premove, theme.Premove
		spots[better.To].Target = spots[better.To].Piece.Kind == board.None
	}
}
