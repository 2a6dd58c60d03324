package demo

import (
	"strings"

	"pawnterm/ui/art"
	"pawnterm/ui/canvas"
	"pawnterm/ui/widget"
)

// narrateLarge sets what is being told now in large type. The trick, the newest
// line and the verdict stand below it, unless the caption needs their rows.
func (s *show) narrateLarge(a canvas.Area) {
	const recapRows = 3
	_, a = a.CutTop(1)
	text, style, lead := s.Trick, widget.Plain, ""
	switch {
	case s.result != nil:
		lead, style = s.headline()
		lead += "."
		text = lead + " " + s.Why
	case s.latest.isNews:
		text = s.latest.sentence(s.honest(), s.rogue())
	case s.told > 0:
		text = s.story()[s.told-1].Text
	}
	caption, recap := a.CutBottom(recapRows)
	if captionPitch(caption, text) < closestPitch && captionPitch(a, text) >= closestPitch {
		caption, recap = a.CutBottom(1)
	}
	drawCaption(caption, text, widget.Plain)
	widget.Stamp(caption, 0, 0, art.Capitals(lead), style)

	last := recap.Height() - 1
	labelled(recap.Row(last-2), s.trickLabel()).Text(0, 0, s.Trick, widget.Plain)
	if s.told > 0 {
		labelled(recap.Row(last-1), "Then").Text(0, 0, s.story()[s.told-1].Text, widget.Plain)
	}
	if s.result != nil {
		labelled(recap.Row(last), "Verdict").Text(0, 0, s.verdict(), style)
	}
}

// The pixels from one line of a caption to the next.
const widestPitch, closestPitch = 8, 6

func captionPitch(a canvas.Area, text string) int {
	return min(widestPitch, (2*a.Height()-art.Medium.Height())/max(1, len(wrapCapitals(text, a.Width()))-1))
}

// drawCaption sets text in large capitals, as widely spaced as a allows. Text that is
// too long for that gets its first line so, and all of it in ordinary type below.
func drawCaption(a canvas.Area, text string, style canvas.Style) {
	lines, pitch := wrapCapitals(text, a.Width()), captionPitch(a, text)
	if pitch < closestPitch {
		lines = lines[:min(1, len(lines))]
		a.Paragraph(headlineRows+1, text, widget.Strong)
	}
	for i, line := range lines {
		widget.Stamp(a, 0, i*pitch, art.Capitals(line), style)
	}
}

func wrapCapitals(text string, width int) (lines []string) {
	for _, word := range strings.Fields(text) {
		if last := len(lines) - 1; last >= 0 && art.Capitals(lines[last]+" "+word).Width() <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
