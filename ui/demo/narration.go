package demo

import (
	"cmp"
	"slices"

	"pawnterm/ui/art"
	"pawnterm/ui/canvas"
	"pawnterm/ui/widget"
)

const (
	labelColumns = 11
	headlineRows = 3
)

func (s *show) trickLabel() string {
	if s.isFair() {
		return "The game"
	}
	return "The trick"
}

// narrate stacks the trick, the story, the reason and the verdict. Where rows are
// short the verdict and the reason come first, then the newest line, then the trick.
func (s *show) narrate(a canvas.Area) {
	const roomForGaps = 14
	gap := 0
	if a.Height() >= roomForGaps {
		gap = 1
	}
	if a.Height() > 10 || a.Height() > 6 && s.result == nil {
		_, a = a.CutTop(1)
	}
	rows := func(text string) int { return len(canvas.Wrap(text, a.Width()-labelColumns)) + gap }
	trickRows, whyRows, newestRows := rows(s.Trick), 0, 0
	if s.told > 0 {
		newestRows = rows(s.story()[s.told-1].Text)
	}
	if s.result != nil {
		whyRows = rows(s.Why)
		if a = s.drawVerdict(a, a.Height()-whyRows-newestRows); a.Height() > trickRows+newestRows+whyRows {
			a, _ = a.CutBottom(1)
		}
	} else if a.Height()-trickRows-newestRows >= headlineRows && (s.told == 0 || s.latest.isNews) {
		a = s.drawLatest(a)
	}
	if trickRows+newestRows+whyRows <= a.Height() || newestRows+whyRows == 0 {
		labelled(a, s.trickLabel()).Paragraph(0, s.Trick, s.emphasis(s.told == 0))
		_, a = a.CutTop(trickRows)
	} else if newestRows+whyRows < a.Height() {
		_, a = a.CutTop(1)
	}
	if room, _ := a.CutBottom(whyRows + gap); s.told > 0 && (s.result == nil || room.Height()+gap >= newestRows) {
		_, a = a.CutTop(s.drawStory(labelled(room, "Then")) + gap)
	}
	if s.result != nil {
		labelled(a, "Why").Paragraph(0, s.Why, widget.Strong)
	}
}

// labelled writes a label, and returns the room beside it.
func labelled(a canvas.Area, label string) canvas.Area {
	a.Text(0, 0, label, widget.Accent)
	_, text := a.CutLeft(labelColumns)
	return text
}

// emphasis makes bold what is being told now.
func (s *show) emphasis(newest bool) canvas.Style {
	return canvas.Style{Bold: newest && s.result == nil}
}

// drawStory writes as many of the newest lines as fit whole, and returns their rows.
func (s *show) drawStory(a canvas.Area) (rows int) {
	story, first := s.story(), s.told
	for i, line := range slices.Backward(story) {
		if rows += len(canvas.Wrap(line.Text, a.Width())); rows > a.Height() && first < s.told {
			break
		}
		first = i
	}
	rows = 0
	for i, line := range story[first:] {
		rows = a.Paragraph(rows, line.Text, s.emphasis(first+i == s.told-1))
	}
	return min(rows, a.Height())
}

// drawLatest takes the last rows of a for the newest record or, before any, the title. It returns the rest.
func (s *show) drawLatest(a canvas.Area) canvas.Area {
	rest, band := a.CutBottom(headlineRows)
	if words := cmp.Or(s.latest.words, s.Title); art.Capitals(words).Width() <= a.Width() {
		widget.Stamp(band, 0, 0, art.Capitals(words), widget.Plain)
	} else {
		band.Text(labelColumns, 1, s.latest.words, widget.Strong)
	}
	return rest
}

// drawVerdict takes the last rows of a, in large type if spare rows allow, and returns the rest.
func (s *show) drawVerdict(a canvas.Area, spare int) canvas.Area {
	headline, style := s.headline()
	capitals := art.Capitals(headline)
	beside := canvas.Wrap(s.verdict(), a.Width()-capitals.Width()-2)
	if spare >= headlineRows && len(beside) > 0 && len(beside) <= headlineRows {
		rest, band := a.CutBottom(headlineRows)
		_, text := band.CutLeft(widget.Stamp(band, 0, 0, capitals, style) + 2)
		text.Paragraph((headlineRows-len(beside))/2, s.verdict(), style)
		return rest
	}
	rest, band := a.CutBottom(len(canvas.Wrap(s.verdict(), a.Width()-labelColumns)))
	labelled(band, "Verdict").Paragraph(0, s.verdict(), style)
	return rest
}
