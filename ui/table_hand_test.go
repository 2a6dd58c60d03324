package ui

import (
	"fmt"
	"image"
	"testing"

	tea "charm.land/bubbletea/v2"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/ui/term"
	"pawnterm/ui/theme"
)

// Wherever in two squares a click or a drag begins and ends, the move between them is played.
func TestEveryCellOfASmallBoardMeansItsSquare(t *testing.T) {
	r := newRig(t, 80, 24).midGame()
	corners := []image.Point{{-2, -1}, {2, -1}, {-2, 0}, {2, 0}} // of a square of 5x2, from its centre
	for _, move := range r.table.State.Position.Legal() {
		for i := range 32 {
			from, to := r.cellOf(move.From.String()).Add(corners[i%4]), r.cellOf(move.To.String()).Add(corners[i/4%4])
			msgs := append(click(from), click(to)...)
			if i >= 16 {
				msgs = []tea.Msg{msgs[0], tea.MouseMotionMsg(mouseAt(to)), msgs[3]}
			}
			for _, msg := range msgs {
				r.handle(term.MouseOf(msg.(tea.MouseMsg)))
			}
			r.submitted(view.Play{Move: move})
		}
	}
}

func withPictures(o *Options) { o.Pieces = theme.PicturePieces }

func TestInARowThatTwoRanksShareThePixelDecides(t *testing.T) {
	for pixel, want := range map[int]string{0: "e2e4", 7: "e2e4", 8: "e2e3", 16: "e2e3"} {
		r := newRig(t, 80, 24, withPictures).sit(protocol.White, gametest.Config{})
		r.send(theme.Graphics{Protocol: theme.Sixel, Cell: image.Pt(8, 17), Colors: 16, PixelMouse: true})
		r.click("e2")
		r.do(term.MouseMsg{Gesture: term.Pressed, Cell: r.cellOf("e4").Add(image.Pt(0, 1)), Pixel: image.Pt(0, pixel)})
		if r.lastMove() != want {
			t.Errorf("pixel row %d played %s, want %s", pixel, r.lastMove(), want)
		}
	}
}

func TestOneKeyGoesThroughTheStylesThatTheTerminalHas(t *testing.T) {
	for graphics, want := range map[theme.Graphics]string{
		{}: "[0 false][1 false][2 false][0 false][1 false]",
		{Protocol: theme.Kitty, Cell: image.Pt(9, 18), Colors: 64}: "[0 true][0 false][1 false][2 false][0 true]",
	} {
		r, got := newRig(t, 80, 24, withPictures).midGame(), ""
		for r.send(graphics); len(got) < len(want); r.keys("<^g>") {
			got += fmt.Sprint([]any{r.look.Style, r.table.viewer.geometry.IsPicture()})
		}
		if got != want {
			t.Errorf("styles and pictures: %s, want %s", got, want)
		}
	}
}
