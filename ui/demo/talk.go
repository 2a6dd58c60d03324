package demo

import (
	"fmt"

	"pawnterm/clocks"
	"pawnterm/internal/lab/drill"
	"pawnterm/ui/art"
	"pawnterm/ui/canvas"
	"pawnterm/ui/widget"
)

// slide is what one press of the clicker shows.
type slide struct {
	title, text string
	term        definition // explained here, where it first appears
	// A drill, if one is named, runs on from the slide before until it reaches its mark.
	drill string
	mark  func(*show) bool
	// picture draws the stage; by default that shows the two devices.
	picture func(*model, canvas.Area)
}

// definition is a word and what it means.
type definition struct{ word, meaning string }

// talk is how far the slides have come.
type talk struct {
	slides []slide
	at     int
	loop   bool
	shown  clocks.Millis // how long this slide has stood still
}

func (t *talk) slide() *slide { return &t.slides[t.at] }

func (m *model) talking() bool { return m.talk != nil && !m.aside }

// settled reports whether the slide's drill has come as far as it should.
func (m *model) settled() bool {
	s := m.talk.slide()
	return s.drill == "" || m.show.result != nil || s.mark(m.show)
}

// turn shows slide to. Forward by one it plays there; any other way it is there at once.
func (m *model) turn(to int) {
	t := m.talk
	if t.loop {
		to = (to + len(t.slides)) % len(t.slides)
	}
	to = max(0, min(to, len(t.slides)-1))
	forward := to == t.at+1 && !m.aside
	if forward {
		m.finishSlide()
	}
	before := t.slide().drill
	t.at, t.shown, m.aside, m.panelAlone, m.paused = to, 0, false, false, false
	if name := t.slide().drill; name != "" && (name != before || !forward) {
		d, err := drill.Find(name)
		if err != nil {
			d = FairGame()
		}
		m.switchTo(begin(d))
	}
	if !forward {
		m.finishSlide()
	}
}

func (m *model) turnBy(slides int) {
	if m.aside { // from a suggested cheat, back is the slide that was left
		slides = max(slides, 0)
	}
	m.turn(m.talk.at + slides)
}

func (m *model) finishSlide() {
	for !m.settled() {
		m.show.playUntil(clocks.Second, m.settled)
	}
}

// playSlide spends some of the room's time. The speaker does the telling, so the drill does not stop to be read.
func (m *model) playSlide(length clocks.Millis) {
	const leastShown = 6 * clocks.Second
	t := m.talk
	if !m.settled() {
		m.show.playUntil(length, m.settled)
	} else if t.shown += length; t.loop && t.shown > max(leastShown, readingTime(t.slide().text+t.slide().term.meaning)) {
		m.turn(t.at + 1)
	}
}

func (m *model) drawSlide(a canvas.Area, large bool) {
	t, s := m.talk, m.talk.slide()
	header, a := a.CutTop(1)
	drawTitleBar(header, s.title, fmt.Sprintf("%d of %d", t.at+1, len(t.slides)))
	stage, words := splitStage(a, large)
	if s.picture != nil {
		s.picture(m, stage)
	} else {
		m.drawStage(stage, false)
	}
	words = words.Inset(1, 0)
	if words.Height() > 7 && (!large || s.term.word == "") {
		_, words = words.CutTop(1)
	}
	switch {
	case s.term.word != "" && large:
		text := s.term.word + ": " + s.term.meaning
		var band canvas.Area
		words, band = words.CutBottom(headlineRows * len(wrapCapitals(text, words.Width())))
		drawCaption(band, text, widget.Accent)
	case s.term.word != "":
		var band canvas.Area
		words, band = words.CutBottom(headlineRows)
		drawTerm(band, s.term)
	case s.drill != "" && m.show.result != nil && s.picture == nil:
		words = m.show.drawVerdict(words, headlineRows)
	}
	drawWords(words, s.text, large)
}

func drawWords(a canvas.Area, text string, large bool) {
	if large {
		drawCaption(a, text, widget.Plain)
	} else {
		a.Paragraph(0, text, widget.Strong)
	}
}

func drawTerm(a canvas.Area, t definition) {
	const leastMeaning = 40
	text := t.word + ": " + t.meaning
	if word := art.Capitals(t.word); word.Width()+leastMeaning <= a.Width() && !a.ASCII() {
		_, a = a.CutLeft(widget.Stamp(a, 0, 0, word, widget.Accent) + 2)
		text = t.meaning
	}
	a.Paragraph(max(0, a.Height()-len(canvas.Wrap(text, a.Width())))/2, text, widget.Accent)
}
