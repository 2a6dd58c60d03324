package ui

import (
	"fmt"
	"slices"
	"strings"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
	"pawnterm/ui/art"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

func (t *tableScreen) draw(a canvas.Area) {
	now, hits := t.model.now(), &t.model.hits
	t.link.follow(t.Table, now)
	t.model.wakeAfter(t.link.downAt - now)
	scene := t.scene(now)
	parts := t.viewer.arrange(a)
	side := t.viewer.drawTable(parts, &scene, &t.Game, hits)

	_, column := parts.table.CutLeft(side.Rect.Min.X - parts.table.Rect.Min.X)
	place := func(card *widget.Card) bool {
		if card.Height(side) > side.Height() {
			return false
		}
		var room canvas.Area
		side, room = side.CutBottom(card.Height(side))
		card.Draw(room, hits)
		return true
	}
	card, question := t.card(now), t.model.dialog
	if t.holdsDialog = question != nil && question.stands != nil && place(question.Card); t.holdsDialog || card != nil && place(card) {
		card = nil
	}
	trouble := t.model.snapshot.Trouble
	t.troubleFits = trouble == "" || place(widget.NewCard("Not saved", theme.Bad, trouble))
	side = t.drawChat(t.drawHeadline(side))
	t.viewer.DrawMoves(side, view.DescribeTerms(t.Genesis.Terms), scene.Ply, nil, hits)
	// While no clock runs, a long card may cover them.
	if card != nil && (t.Done || t.State.Phase != game.Running) && side.Height() > 0 && column.Width() < parts.table.Width()/2 && card.Height(column) <= column.Height() {
		column.Clear(theme.Default)
		card.DrawOver(column, column.Width(), hits)
		card = nil
	}
	t.drawFooter(parts.footer, card)
}

func (t *tableScreen) scene(now clocks.Millis) widget.Scene {
	scene := t.viewer.Scene(&t.Game, now)
	if t.playing() {
		t.mark(&scene)
	}
	t.viewer.rewind(&scene)
	if t.stopped != nil {
		for side, left := range t.stopped {
			scene.Seats[side].Clock.Left = left
		}
	}
	mover := &scene.Seats[t.State.Position.Turn()]
	if t.Ticking {
		t.model.wakeAfter(mover.Clock.ChangesIn())
	}
	switch {
	case !t.myTurn():
	case mover.Clock.Low():
		mover.Note = "low on time"
		t.model.ring, t.warnedOfLow = t.model.ring || !t.warnedOfLow, true
	case t.State.Position.InCheck():
		mover.Note = "check"
	default:
		mover.Note = "your move"
	}
	return scene
}

// drawHeadline puts the result in large letters at the bottom of a, if it can spare the rows, and returns the rest.
func (t *tableScreen) drawHeadline(a canvas.Area) canvas.Area {
	const rows, leastMoves = 4, 8
	result := t.State.Outcome.Result
	if t.State.Phase != game.Ended || result == protocol.NoResult || a.Height() < rows+leastMoves {
		return a
	}
	text := result.String()
	if result == protocol.Draw {
		text = "draw"
	}
	rest, room := a.CutBottom(rows)
	letters := art.Capitals(text)
	widget.Stamp(room.Centre(letters.Width(), rows), 0, 2, letters, canvas.Style{Fg: t.resultCard().Tone})
	return rest
}

func (t *tableScreen) speaker(line view.ChatLine) string {
	if line.Mine {
		return "you"
	}
	return t.Opponent()
}

// drawChat takes up to half of a, at its bottom, and returns the rest. It shows
// only whole messages, and takes more room if the newest needs it.
func (t *tableScreen) drawChat(a canvas.Area) canvas.Area {
	// Only a first line starts at the margin, so a message cannot pose as the other player's.
	var lines []widget.Line
	for _, line := range slices.Backward(t.Chat) {
		style, most := widget.Plain, min(a.Height()/2-2, 10)
		if line.Mine {
			style = widget.Muted
		}
		if lines == nil {
			most = a.Height() - 2
		}
		var wrapped []widget.Line
		for row, text := range canvas.Wrap(protocol.Printable(t.speaker(line), 10)+": "+line.Text, a.Width()-5) {
			wrapped = append(wrapped, widget.Line{Text: strings.Repeat(" ", min(row, 1)) + text, Style: style})
		}
		if len(wrapped) == 0 || len(wrapped)+len(lines) > most {
			break
		}
		lines = slices.Concat(wrapped, lines)
	}
	if n := len(t.Chat); t.chatUnseen && lines == nil && n > 0 {
		t.model.tell(t.speaker(t.Chat[n-1])+": "+t.Chat[n-1].Text, widget.Plain)
	}
	if t.chatUnseen = false; lines == nil && (!t.Muted || a.Height() < 6) {
		return a
	}
	title := "Chat"
	if t.Muted {
		title = "Chat, muted"
	}
	rest, box := a.CutBottom(len(lines) + 2)
	inside := box.Box(title, theme.Rule)
	for y, line := range lines {
		inside.Text(0, y, line.Text, line.Style)
	}
	return rest
}

// drawFooter has the prompt on its first row, and the keys and the link on its
// second. A card that found no room beside the board takes the keys' place.
func (t *tableScreen) drawFooter(a canvas.Area, card *widget.Card) {
	first, second := a.Row(0), a.Row(1)
	if !t.Spectating {
		first = t.prompt.Draw(first, t.model.frontDialog() == nil)
	}
	text, style := t.remark(card)
	if lines := canvas.Wrap(text, first.Width()); len(lines) > 1 && t.prompt.Text() == "" && card == nil {
		first.Text(0, 0, lines[0], style)
		second.Text(a.Width()-first.Width(), 0, strings.TrimSpace(text[len(lines[0]):]), style)
		return
	}
	first.Text(0, 0, text, style)
	if card != nil {
		card.DrawBrief(second, &t.model.hits)
		return
	}
	buttons := t.buttons()
	if t.hand.promoting {
		buttons = t.pickerButtons()
	}
	widget.DrawButtons(t.drawLink(second), buttons, widget.Muted, &t.model.hits)
}

// remark is what stands after the prompt.
func (t *tableScreen) remark(unplaced *widget.Card) (string, canvas.Style) {
	message := t.model.message()
	switch {
	case t.prompt.Text() != "":
		return t.currentGuess().hint, t.currentGuess().style
	case message.text != "":
		return message.text, message.style
	case !t.troubleFits:
		return t.model.snapshot.Trouble, widget.Bad
	case unplaced != nil && len(unplaced.Lines) > 1:
		return unplaced.Lines[1].Text, unplaced.Lines[1].Style
	case t.hand.promoting:
		return "Promote to which piece?", widget.Accent
	case t.viewer.back > 0:
		return fmt.Sprintf("An earlier position, %d of %d. End goes back to the game.", t.viewer.shownPly(), t.viewer.Plies()), widget.Warn
	case t.viewer.tableRect.Empty():
		return tooSmall, widget.Warn
	case t.HasPremove:
		return "Premove " + t.Premove.UCI() + ". Esc drops it.", widget.Muted
	case t.myTurn() && !t.viewer.hasBoard():
		return "Type your move.", widget.Muted
	case t.myTurn() && t.viewer.Plies() < 2:
		return "Type a move, click or drag a piece, or use the arrow keys.", widget.Muted
	}
	return "", widget.Plain
}
