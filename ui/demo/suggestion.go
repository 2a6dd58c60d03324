package demo

import (
	"fmt"

	"pawnterm/internal/lab/drill"
	"pawnterm/protocol"
	"pawnterm/ui/canvas"
	"pawnterm/ui/widget"
)

// suggestion is the speaker typing a cheat that the room has called out.
type suggestion struct {
	field   widget.Field
	refusal error
}

func (m *model) trySuggestion() {
	d, err := drill.Suggested(m.suggestion.field.Text())
	if m.suggestion.refusal = err; err == nil {
		m.switchTo(begin(d))
		m.paused, m.aside = false, m.talk != nil
	}
}

func (m *model) drawSuggestion(a canvas.Area, large bool) {
	header, a := a.CutTop(1)
	drawTitleBar(header, "Your cheat", "")
	stage, words := splitStage(a, large)
	position, first := drill.SuggestionBoard()
	size := widget.FitScale(stage.Width(), stage.Height()-1).Size()
	m.boards[0].Draw(stage.Centre(size.X, size.Y), new(widget.SpotsOf(position)), protocol.White)

	words, prompt := words.Inset(1, 0).CutBottom(3)
	drawWords(words, fmt.Sprintf("The cheat will play the bishop to %s. Name a second move for it to send, or how early it should date this one.", first.To), large)
	m.suggestion.field.DrawAsking(prompt.Row(0), "a move such as Nxe5, or a time such as 20 ms or 3 s")
	if err := m.suggestion.refusal; err != nil {
		prompt.Paragraph(1, err.Error(), widget.Warn)
	}
}
