package ui

import (
	"fmt"
	"image"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/ui/widget"
)

// Each side takes en passant, castles, and underpromotes with a capture.
var everyKindOfMove = strings.Fields(`e2e4 b7b5 e4e5 d7d5 e5d6 b5b4 a2a4 b4a3 d6c7 a3b2 c7b8n b2a1r
	g1f3 g8f6 f1e2 e7e6 e1g1 f8e7 d2d3 e8g8`)

func (r *rig) steerTo(name string) {
	bottom := r.table.viewer.bottom(r.table.Side)

	toX, toY := widget.PlaceOf(bottom, square(name))
	r.keys("<left><right>") // shows the cursor
	fromX, fromY := widget.PlaceOf(bottom, r.table.hand.cursor)
	r.keys(strings.Repeat("<left>", max(0, fromX-toX)) + strings.Repeat("<right>", max(0, toX-fromX)) +
		strings.Repeat("<up>", max(0, fromY-toY)) + strings.Repeat("<down>", max(0, toY-fromY)))
}

func (r *rig) pickByClick(promotion string) {
	if promotion != "" {
		r.click(r.table.hand.pickerSquare(strings.Index("qnrb", promotion)).String())
	}
}

var waysToMove = map[string]func(r *rig, from, to, promotion string){
	"typing": func(r *rig, from, to, promotion string) { r.keys(from + to + promotion + "<enter>") },
	"pasting": func(r *rig, from, to, promotion string) {
		r.do(tea.PasteMsg{Content: from + to + "\r\n"})
		r.keys("<enter>" + promotion)
	},
	"clicks": func(r *rig, from, to, promotion string) { r.click(from, to); r.pickByClick(promotion) },
	"drag":   func(r *rig, from, to, promotion string) { r.drag(from, to); r.pickByClick(promotion) },
	"cursor": func(r *rig, from, to, promotion string) {
		r.steerTo(from)
		r.keys("<enter>")
		r.steerTo(to)
		r.keys("<enter>")
		if promotion != "" {
			r.keys(strings.Repeat("<right>", strings.Index("qnrb", promotion)) + "<enter>")
		}
	},
	"mixed": func(r *rig, from, to, promotion string) { r.click(from); r.steerTo(to); r.keys("<enter>" + promotion) },
}

func TestEveryWayPlaysEveryKindOfMove(t *testing.T) {
	for name, play := range waysToMove {
		for _, side := range []protocol.Side{protocol.White, protocol.Black} {
			for i, size := range []image.Point{{80, 24}, {120, 40}, {40, 14}} {
				t.Run(fmt.Sprint(name, side, size), func(t *testing.T) {
					r := newRig(t, size.X, size.Y).sit(side, gametest.Config{})
					r.keys(strings.Repeat("<^f>", i))
					for ply, move := range everyKindOfMove {
						if protocol.Side(ply%2) != side {
							r.move(move)
						} else if play(r, move[:2], move[2:4], move[4:]); r.lastMove() != move {
							t.Fatalf("%s was not played:\n%s", move, r.text())
						}
					}
				})
			}
		}
	}
}

func TestEveryWaySetsAndDropsAPremove(t *testing.T) {
	for name, play := range waysToMove {
		r := newRig(t, 80, 24).sit(protocol.Black, gametest.Config{})
		play(r, "g8", "f6", "")
		if r.shows("Premove g8f6"); r.table.Premove.UCI() != "g8f6" {
			t.Errorf("%s set %v", name, r.table.Premove)
		}
		r.commands = nil
		r.keys("<esc>")
		r.do(tea.MouseClickMsg{Button: tea.MouseRight})
		r.submitted(view.Act{Action: view.DropPremove}, view.Act{Action: view.DropPremove})
	}
}

func TestInputFasterThanTheNodeMeetsTheNewPosition(t *testing.T) {
	r := newRig(t, 80, 24).sit(protocol.White, gametest.Config{})
	r.click("e2", "e4", "e4", "e5") // all four before the node has answered
	if r.lastMove() != "e2e4" || r.table.Premove.UCI() != "e4e5" {
		t.Fatalf("played %s, premove %s", r.lastMove(), r.table.Premove)
	}
}

func TestCtrlCWorksWhileTheNodeIsStuck(t *testing.T) {
	r := newRig(t, 80, 24).sit(protocol.White, gametest.Config{})
	r.send(keys("e4<enter><^c>")...)
	r.shows("Quit during the game?")
}

func TestNoTypedCharacterIsAShortcut(t *testing.T) {
	r := newRig(t, 80, 24).midGame()
	for _, char := range "abcdefghABCDEFGHknqrpKNQRPoO0123456789xXyY/♘=+#-." {
		r.keys(string(char))
		if r.table.prompt.Text() != string(char) {
			t.Errorf("%q did not reach the prompt", char)
		}
		r.keys("<backspace>")
	}
	r.keys(`"why? [1] "ok"<enter>`)
	r.submitted(view.Say{Text: `why? [1] "ok"`})
}

func TestThePromptShowsCandidatesAndReasons(t *testing.T) {
	r := newRig(t, 80, 24).sit(protocol.White, gametest.Config{})
	r.keys("n")
	r.shows("Na3  Nc3  Nf3  Nh3")
	r.keys("<esc>/ta")
	r.shows("ask to take your last move back")
	r.keys("<tab><enter>")
	r.submitted(view.Act{Action: view.OfferTakeback})

	r.move(strings.Fields("e4 b6 g3 Ba6 Bg2 e6 Nf3 d6")...)
	r.keys("o-o<enter>")
	r.shows("pass through check")
	r.click("e1", "g1")
	r.shows("pass through check")
}

func TestTheKingCastlesOntoItsRook(t *testing.T) {
	r := newRig(t, 80, 24).sit(protocol.White, gametest.Config{}, opera[:22]...)
	r.drag("e1", "a1")
	if r.lastMove() != "e1c1" {
		t.Fatal(r.lastMove())
	}
}

func TestAutoQueenAndLeavingThePicker(t *testing.T) {
	for name, play := range waysToMove {
		r := newRig(t, 80, 24).sit(protocol.White, gametest.Config{}, everyKindOfMove[:10]...)
		play(r, "c7", "b8", "")
		r.shows("Promote to which piece?")
		r.keys("<esc>")
		r.hides("Promote")
		r.AutoQueen = true
		if play(r, "c7", "b8", ""); r.lastMove() != "c7b8q" {
			t.Errorf("%s played %s", name, r.lastMove())
		}
	}
}

func TestAPieceIsPutDownAgain(t *testing.T) {
	r := newRig(t, 120, 40).sit(protocol.White, gametest.Config{})
	r.click("e2", "e2", "e4")
	r.do(tea.MouseClickMsg(mouseAt(r.cellOf("d2"))), tea.MouseReleaseMsg(mouseAt(image.Pt(119, 0))))
	r.click("d4", "e7", "e5")
	r.submitted()
}

func TestAMoveCanBeTypedInAnyWindow(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {20, 5}, {200, 3}} {
		r := newRig(t, size.X, size.Y).sit(protocol.White, gametest.Config{})
		if size.X > 1 {
			r.shows("too small")
		}
		if r.keys("nf3<enter>"); r.lastMove() != "g1f3" {
			t.Errorf("at %v: %s", size, r.lastMove())
		}
	}
}

func TestSteppingBackNeverMovesOrHidesAMove(t *testing.T) {
	r := newRig(t, 80, 24).sit(protocol.White, gametest.Config{}, "e4", "e5")
	r.keys("<pgup>[")
	r.shows("earlier position, 0 of 2")
	r.click("d2", "d4")
	r.submitted()
	r.move("d4")
	r.clickOn("e5")
	r.shows("2 of 3")
	r.move("exd4")
	r.hides("earlier position")
}
