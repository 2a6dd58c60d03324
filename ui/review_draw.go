package ui

import (
	"cmp"
	"math"
	"strings"

	"pawnterm/clocks"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

func (r *reviewScreen) draw(a canvas.Area) {
	if r.game == nil {
		a.TextCentred(a.Height()/2, "Checking the signatures...", widget.Muted)
		return
	}
	hits := &r.model.hits
	scene := r.viewer.Scene(r.game, 0)
	r.viewer.rewind(&scene)
	for side := range scene.Seats {
		switch {
		case r.viewer.back == 0:
		case scene.Ply == 0:
			scene.Seats[side].Clock.Left = r.game.Genesis.Terms.Time.Initial
		default:
			scene.Seats[side].Clock.Left = r.plies[scene.Ply-1].Clocks[side]
		}
	}
	parts := r.viewer.arrange(a)
	side := r.drawGraphs(r.viewer.drawTable(parts, &scene, r.game, hits), scene.Ply)
	r.viewer.DrawMoves(side, describeTerms(r.game.Genesis.Terms), scene.Ply, r.thinkTime, hits)

	first, second := parts.footer.Row(0), parts.footer.Row(1)
	if message := r.model.message(); message.text != "" {
		parts.footer.Paragraph(0, message.text, message.style)
		return
	}
	first, _ = first.CutLeft(first.TextRight(0, r.verification.Text, r.verification.Style) - 2)
	first.Text(0, 0, cmp.Or(r.game.Ending(), "The game is unfinished."), widget.Strong)
	second, _ = second.CutLeft(second.TextRight(0, r.game.Genesis.ID.String()[:8], widget.Muted) - 2)
	widget.DrawButtons(second, r.buttons(), widget.Muted, hits)
}

func (r *reviewScreen) thinkTime(ply int) string {
	think := max(0, r.plies[ply-1].Think)
	if think >= 60*clocks.Second {
		return widget.Clock{Left: think}.String()
	}
	return strings.ReplaceAll(widget.Seconds(think), " ", "")
}

// drawGraphs takes what the moves can spare from the bottom of a, and returns the rest.
func (r *reviewScreen) drawGraphs(a canvas.Area, shown int) canvas.Area {
	const leastMoves = 8
	rows := min(max(a.Height()/4, 6), 10)
	if len(r.plies) == 0 {
		return a
	}
	var box canvas.Area
	if len(r.scores) > 0 && a.Height() >= rows {
		title := "Evaluating..."
		if shown < len(r.scores) {
			title = r.scores[shown].String() + "  " + r.engineName
		}
		a, box = a.CutBottom(rows)
		widget.Graph{Plies: len(r.plies), Shown: shown}.DrawBalance(box.Box(title, theme.Rule), r.whitesShare, &r.model.hits)
	}
	if a.Height() >= rows+leastMoves {
		title := "Time per move"
		if shown > 0 {
			title += "  " + r.thinkTime(shown)
		}
		a, box = a.CutBottom(rows)
		widget.Graph{Plies: len(r.plies), Shown: shown}.DrawTimes(box.Box(title, theme.Rule), func(ply int) clocks.Millis { return r.plies[ply-1].Think }, &r.model.hits)
	}
	return a
}

// whitesShare squeezes a score into 0 to 1, so that a pawn shows and a mate still fits.
func (r *reviewScreen) whitesShare(ply int) (share float64, known bool) {
	const centipawnsPerUnit = 250
	if ply >= len(r.scores) {
		return 0, false
	}
	return 1 / (1 + math.Exp(-float64(r.scores[ply].Centipawns)/centipawnsPerUnit)), true
}
