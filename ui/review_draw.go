package ui

import (
	"fmt"
	"slices"
	"strings"

	"pawnterm/clocks"
	"pawnterm/internal/files/pgn"
	"pawnterm/internal/review"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

// markStyles is by review.Mark: blue, orange and red, as players know them.
var markStyles = [...]canvas.Style{widget.Plain, {Fg: theme.Note}, widget.Warn, widget.Bad}

func (r *reviewScreen) draw(a canvas.Area) {
	if r.steps == nil {
		a.TextCentred(a.Height()/2, "Checking the signatures...", widget.Muted)
		return
	}
	scene := widget.Scene{Bottom: r.viewer.bottom(r.bottom), Ply: r.viewer.shownPly(), Spots: widget.SpotsOf(r.shown()), OwnSidebar: true}
	for side, name := range r.names {
		scene.Seats[side] = widget.Seat{Name: name, Clock: widget.Clock{Left: r.clock(protocol.Side(side))}}
	}
	r.mark(&scene)
	parts := r.viewer.arrange(a)
	side := r.viewer.drawTable(parts, &scene, r.signed, &r.model.hits)
	if widget.FitTable(parts.table.Width(), parts.table.Height()).HasSidebar() {
		side = r.drawSeats(r.drawBar(side, scene.Bottom), &scene)
	}
	side, advised := r.drawAdvice(side)
	side, commented := r.drawComment(r.drawGraphs(side))
	r.drawMoves(side)
	r.drawFooter(parts.footer, advised, commented)
}

// clock is a side's time at the position shown, or pgn.Unknown.
func (r *reviewScreen) clock(side protocol.Side) clocks.Millis {
	i, ok := r.played()
	switch {
	case !ok || !r.timed():
		return pgn.Unknown
	case r.signed != nil && i == len(r.steps)-1:
		return r.signed.Clock(side, 0)
	case r.opinion.Mover(i) != side:
		i = max(0, i-1)
	}
	return r.steps[i].Clock
}

func (r *reviewScreen) timed() bool {
	return slices.ContainsFunc(r.steps[1:], func(s pgn.Step) bool { return s.Think != pgn.Unknown })
}

// drawBar stands each side's chances beside the board, and returns the rest of a.
func (r *reviewScreen) drawBar(a canvas.Area, bottom protocol.Side) canvas.Area {
	const leastSidebar = 30
	if r.opinion.analyst == nil || a.Width() < leastSidebar {
		return a
	}
	bar, rest := a.CutLeft(2)
	if analysis := r.analysis(); analysis != nil {
		r.whitesShare = float64(review.WinPercent(analysis.Score, protocol.White) / 100)
	}
	widget.DrawShares(bar.Sub(0, 0, 1, bar.Height()), r.whitesShare, bottom)
	return rest
}

func (r *reviewScreen) drawSeats(a canvas.Area, scene *widget.Scene) canvas.Area {
	seat := func(name, summary canvas.Area, side protocol.Side) {
		r.viewer.DrawSeatRow(name.Inset(1, 0), scene, side)
		r.drawSummary(summary.Inset(1, 0), side)
	}
	rows := 1
	if r.opinion.analyst != nil {
		rows++
	}
	top, rest := a.CutTop(rows)
	rest, bottom := rest.CutBottom(rows)
	seat(top.Row(0), top.Row(1), scene.Bottom.Other())
	seat(bottom.Row(rows-1), bottom.Row(rows-2), scene.Bottom)
	return rest
}

// drawSummary writes a player's accuracy, and how many moves have each mark.
func (r *reviewScreen) drawSummary(a canvas.Area, side protocol.Side) {
	if a.Height() == 0 || r.opinion.analyst == nil {
		return
	}
	for mark := review.Blunder; mark > review.Sound; mark-- {
		count, style := r.opinion.Count(side, mark), markStyles[mark]
		if count == 0 {
			style = widget.Muted
		}
		a, _ = a.CutLeft(a.TextRight(0, fmt.Sprintf("%d %s", count, mark.Glyph()), style) - 2)
	}
	if accuracy, known := r.opinion.Accuracy(side); known {
		if x := a.Text(0, 0, fmt.Sprintf("%.0f%%", accuracy), widget.Accent); x+len(" accuracy") <= a.Width() {
			a.Text(x, 0, " accuracy", widget.Muted)
		}
	}
}

// advice is the engine's word on the move that led to the position shown.
func (r *reviewScreen) advice() widget.Line {
	i, played := r.played()
	switch ending := r.shown().Ending(); {
	case played && r.opinion.Advice(i) != "":
		return widget.Line{Text: r.opinion.Advice(i), Style: markStyles[r.opinion.Mark(i)]}
	case ending == protocol.Checkmate:
		return widget.Line{Text: "Checkmate."}
	case ending == protocol.Stalemate:
		return widget.Line{Text: "Stalemate."}
	case !played:
		return widget.Line{Text: "Trying " + r.viewer.Numbered(i), Style: widget.Accent}
	case i == 0:
		return widget.Line{Text: "The first position."}
	case r.opinion.WasBest(i):
		return widget.Line{Text: r.viewer.Numbered(i) + " was best.", Style: widget.Good}
	}
	return widget.Line{Text: r.viewer.Numbered(i)}
}

const leastMoveRows, tallSidebar = 5, 26

// drawAdvice takes the top of a, if that can be spared, and returns the rest.
func (r *reviewScreen) drawAdvice(a canvas.Area) (rest canvas.Area, drawn bool) {
	rows := 5
	if a.Height() >= tallSidebar {
		rows++
	}
	if r.opinion.analyst == nil || a.Height() < rows {
		return a, false
	}
	box, rest := a.CutTop(rows)
	title := r.opinion.Engine
	if !r.opinion.Done() {
		title = strings.TrimSpace(fmt.Sprintf("%s %d%%", title, 100*r.opinion.Analysed()/len(r.steps)))
	}
	inside := box.Box(title, theme.Rule)
	if analysis := r.analysis(); analysis != nil {
		box.Inset(1, 0).TextRight(0, " "+analysis.Score.String()+" ", widget.Strong)
	}
	advice := r.advice()
	inside.Text(0, 0, advice.Text, advice.Style)
	ply, line := r.bestLine()
	x, y, style := 0, 1, widget.Plain
	for _, move := range pgn.Line(r.viewer.At(ply), line) {
		if move = strings.ReplaceAll(move, " ", ""); x+len(move) > inside.Width() {
			x, y = 0, y+1
		}
		x, style = inside.Text(x, y, move, style)+1, widget.Muted
	}
	if !r.trial.on {
		r.model.hits.Add(inside, widget.Hit{Kind: widget.KeyHit, Key: "b"})
	}
	return rest, true
}

// drawComment takes the bottom of a for what the file says about the move, and returns the rest.
func (r *reviewScreen) drawComment(a canvas.Area) (rest canvas.Area, drawn bool) {
	lines := canvas.Wrap(r.comment(), a.Width()-4)
	rows := min(len(lines), a.Height()-leastMoveRows-2, max(3, a.Height()/3))
	if rows < min(len(lines), 2) || rows == 0 {
		return a, false
	}
	rest, box := a.CutBottom(rows + 2)
	title := "Comment"
	if rows < len(lines) {
		title += ", c for more"
	}
	box.Box(title, theme.Rule).Paragraph(0, r.comment(), widget.Plain)
	r.model.hits.Add(box, widget.Hit{Kind: widget.KeyHit, Key: "c"})
	return rest, true
}

// drawGraphs takes what the moves can spare from the bottom of a, and returns the rest.
func (r *reviewScreen) drawGraphs(a canvas.Area) canvas.Area {
	rows := min(max(a.Height()/3, 5), 10)
	graph := widget.Graph{Plies: len(r.steps) - 1, Shown: r.viewer.shownPly()}
	hits := &r.model.hits
	if r.trial.on {
		graph.Shown, hits = r.trial.left, nil
	}
	var draws []func(canvas.Area)
	if r.opinion.analyst != nil {
		draws = append(draws, func(box canvas.Area) {
			inside := box.Box("Advantage", theme.Rule)
			graph.DrawBalance(inside, r.shareAt, hits)
			graph.DrawMarks(box.Row(box.Height()-1).Inset(2, 0), func(ply int) int { return int(r.opinion.Mark(ply)) }, markStyles[:])
		})
	}
	if r.timed() {
		draws = append(draws, func(box canvas.Area) {
			graph.DrawTimes(box.Box(strings.TrimSpace("Time per move  "+r.thinkTime(graph.Shown)), theme.Rule), func(ply int) clocks.Millis { return r.steps[ply].Think }, hits)
		})
	}
	if r.showTimes {
		slices.Reverse(draws)
	}
	for i, draw := range draws {
		if graph.Plies > 0 && a.Height() >= rows+leastMoveRows*(i+1) {
			var box canvas.Area
			a, box = a.CutBottom(rows)
			draw(box)
		}
	}
	return a
}

func (r *reviewScreen) shareAt(ply int) (whites float64, known bool) {
	if analysis := r.opinion.Analyses[ply]; analysis != nil {
		return float64(review.WinPercent(analysis.Score, protocol.White) / 100), true
	}
	return 0, false
}

func (r *reviewScreen) thinkTime(ply int) string {
	switch think := r.steps[ply].Think; {
	case think == pgn.Unknown:
		return ""
	case think >= 60*clocks.Second:
		return widget.Clock{Left: think}.String()
	default:
		return strings.ReplaceAll(widget.Seconds(think), " ", "")
	}
}

func (r *reviewScreen) drawMoves(a canvas.Area) {
	r.viewer.DrawMoves(a, r.heading, r.viewer.shownPly(), func(ply int) widget.MoveNote {
		if ply >= len(r.steps) || r.steps[ply].Position != r.viewer.At(ply) {
			return widget.MoveNote{Style: widget.Good}
		}
		note := widget.MoveNote{Glyph: r.steps[ply].Glyph, Remark: r.thinkTime(ply)}
		if mark := r.opinion.Mark(ply); mark != review.Sound {
			note.Glyph, note.Style = mark.Glyph(), markStyles[mark]
		}
		return note
	}, &r.model.hits)
}

// drawFooter always says whether the game is signed, unless a message needs the room.
func (r *reviewScreen) drawFooter(a canvas.Area, advised, commented bool) {
	m, first := r.model, a.Row(0)
	said := r.ending
	switch i, played := r.played(); {
	case m.message().text != "":
		said = widget.Line{Text: m.message().text, Style: m.message().style}
		if canvas.Width(said.Text) > a.Width()-2 {
			a.Paragraph(0, said.Text, said.Style)
			return
		}
	case m.table != nil && slices.ContainsFunc(m.snapshot.Incoming, func(c view.Challenge) bool { return c.Rematch }):
		said = widget.Line{Text: m.table.Opponent() + " offers a rematch. Esc goes back to it.", Style: widget.Accent}
	case r.trial.on && r.trial.prompt.Text() == "":
		said = widget.Line{Text: "Type a move, or move a piece.", Style: widget.Muted}
	case r.trial.on:
		said = widget.Line{}
	case !advised && played && r.opinion.Advice(i) != "":
		said = r.advice()
	case !commented && r.comment() != "":
		said = widget.Line{Text: r.comment()}
	}
	if m.message().text == "" {
		first, _ = first.CutLeft(first.TextRight(0, r.trust.Text, r.trust.Style) - 2)
	}
	if r.trial.on {
		first = r.trial.prompt.Draw(first, m.frontDialog() == nil)
	}
	first.Text(0, 0, said.Text, said.Style)
	widget.DrawButtons(a.Row(1), r.buttons(), widget.Muted, &m.hits)
}
