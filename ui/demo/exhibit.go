package demo

import (
	"cmp"
	"fmt"
	"strings"

	"pawnterm/clocks"
	"pawnterm/internal/lab/drill"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

// These draw the cheat itself, which is on neither device's board.

const timelineRows = 15

var cheatStyle = canvas.Style{Fg: theme.Bad, Bold: true}

// drawBranch shows one of two moves that bear one number.
func (m *model) drawBranch(a canvas.Area, which int, e *game.Entry) {
	san, after, ok := e.Played()
	if !ok {
		return
	}
	spots := widget.SpotsOf(after)
	heading, style := fmt.Sprintf("Record %d: %s", e.Seq, san), widget.Accent
	if move, _ := after.LastMove(); which == 1 {
		heading, style = fmt.Sprintf("Record %d again: %s", e.Seq, san), cheatStyle
		spots[move.From].Tint, spots[move.To].Tint = theme.Check, theme.Check
	}
	_, text := a.CutLeft(rankLabels)
	text.Text(0, 0, heading, style)
	text.Text(0, 1, fmt.Sprintf("id %x, signed by %s", e.ID[:4], m.show.honest().shown.Name(e.Signer)), widget.Plain)
	m.boards[which].Draw(a.Sub(0, 2, a.Width(), a.Height()-deviceRows), &spots, e.Signer)
}

// drawForgery shows a record that no device has admitted.
func (m *model) drawForgery(a canvas.Area, record *protocol.Record) {
	const rows, labelWidth = 11, 8
	v := m.show.honest().shown
	a = a.Centre(a.Width(), rows).Box("Sent by the cheat", theme.Bad)
	fields := [][2]string{
		{"name", v.Name(record.Signer)}, {"number", fmt.Sprint(record.Seq)}, {"record", record.Op.String()}, {"sig", fmt.Sprintf("%x", record.Sig[:6])},
	}
	for y, field := range fields {
		a.Text(0, y, field[0], widget.Muted)
		a.Text(labelWidth, y, field[1], widget.Strong)
	}
	if int(record.Seq) > len(v.Chains[record.Signer]) || v.Chains[record.Signer][record.Seq-1].Sig != record.Sig {
		a.Paragraph(len(fields)+1, fmt.Sprintf("%s The signature does not fit %s's key and this game.", a.Look().Cross, v.Name(record.Signer)), cheatStyle)
	}
}

// drawLie puts a false date on a timeline of the cheat's own clock, with the pings that contradict it.
func drawLie(a canvas.Area, lie *drill.Lie, allowance clocks.Millis) {
	const margin = 3
	p := penFor(a)
	line := p.rows()
	a = a.Centre(a.Width()-2, timelineRows+5*(line-1)).Box("The cheat's own clock", theme.Rule)
	first, last := min(lie.Dated, lie.Sent), max(lie.Dated, lie.Sent)
	span := max(last-first, 2*allowance)
	column := func(at clocks.Millis) int { return margin + int((at-first)*clocks.Millis(a.Width()-2*margin-1)/span) }
	axis, stem := line+2, a.Look().Border.Left

	p.write(a, column(lie.Dated)-1, 1, fmt.Sprintf("%s is dated %s", widget.Describe(lie.Record), instant(lie.Dated)), cheatStyle)
	a.Text(column(lie.Dated), axis-1, stem, cheatStyle)
	a.Text(0, axis, strings.Repeat(a.Look().Border.Top, a.Width()), widget.Muted)
	for _, at := range lie.Pings {
		a.Text(column(at), axis, a.Look().Dot, widget.Accent)
	}
	a.Text(column(lie.Dated), axis, a.Look().Cross, cheatStyle)
	a.Text(column(lie.Sent), axis, a.Look().Ring, widget.Strong)
	a.Text(column(lie.Sent), axis+1, stem, widget.Strong)
	p.write(a, column(lie.Sent)-1, axis+2, "it is really sent at "+instant(lie.Sent), widget.Strong)

	y := axis + line + 3
	for _, bar := range []struct {
		text   string
		length clocks.Millis
		style  canvas.Style
	}{{"the lie", last - first, widget.Bad}, {"J, what delay can explain", allowance, widget.Good}} {
		a.Sub(margin, y, column(first+bar.length)-margin+1, 1).Fill(canvas.Inked(true, false, bar.style))
		p.write(a, margin, y+1, fmt.Sprintf("%s: %d ms", bar.text, bar.length), bar.style)
		y += line + 1
	}
	pings := map[int]string{0: "No ping of its own fell in between.", 1: "The dot: a ping of its own, which came first."}
	p.write(a, margin, y+1, cmp.Or(pings[len(lie.Pings)], fmt.Sprintf("Dots: %d pings of its own, which came first.", len(lie.Pings))), widget.Accent)
}

func instant(at clocks.Millis) string { return fmt.Sprintf("%.3f s", at.Duration().Seconds()) }
