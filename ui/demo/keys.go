package demo

import (
	"pawnterm/ui/term"
	"pawnterm/ui/widget"
)

func (m *model) point(mouse term.MouseMsg) {
	switch hit := m.hits.At(mouse.Cell); {
	case mouse.Rows < 0:
		m.press(widget.Key{Name: "up"})
	case mouse.Rows > 0:
		m.press(widget.Key{Name: "down"})
	case mouse.Gesture != term.Pressed:
	case hit.Kind == widget.RowHit:
		m.menu.chosen = hit.Index
		m.playChosen()
	case hit.Kind == widget.RecordHit:
		m.panel.Choose(hit)
	case hit.Kind == widget.KeyHit:
		m.press(widget.Key{Name: hit.Key})
	}
}

func (m *model) press(k widget.Key) {
	switch {
	case widget.Press(k, m.buttons(0)):
	case m.inMenu && m.menu.filter.Edit(k):
		m.menu.chosen = 0
	case m.suggestion != nil && m.suggestion.field.Edit(k):
		m.suggestion.refusal = nil
	}
}

func (m *model) playChosen() {
	if matches := m.menu.matches(); m.menu.chosen < len(matches) {
		m.switchTo(begin(matches[m.menu.chosen]))
	}
}

func (m *model) step(by int) {
	if m.paused = true; by > 0 {
		m.show.step()
	} else {
		m.switchTo(m.show.stepBack())
	}
}

// buttons lists the keys, and hides the lesser ones on a narrow screen.
func (m *model) buttons(width int) []widget.Button {
	const roomForAll, roomForMore, roomForMost = 112, 96, 76
	quit := func() { m.quit = true }
	if m.inMenu {
		return []widget.Button{
			widget.OnSteps("up down", "choose", 1, m.menu.step), widget.On("enter", "play", m.playChosen),
			widget.On("esc", "back", func() { m.inMenu = false }), widget.On("ctrl+c", "quit", quit),
			widget.OnSteps("pgup pgdown", "a page", menuPage, m.menu.step).HelpOnly(), widget.OnSteps("home end", "first, last", len(m.menu.all), m.menu.step).HelpOnly(),
		}
	}
	if m.suggestion != nil {
		return []widget.Button{widget.On("enter", "try it", m.trySuggestion), widget.On("esc", "back", func() { m.suggestion = nil }), widget.On("ctrl+c", "quit", quit)}
	}
	suggest := widget.On("c", "your cheat", func() { m.suggestion = &suggestion{} })
	nextTheme := widget.On("t", "theme", func() { m.themes, m.look = rotated(m.themes, 1), nil })
	if m.talk != nil {
		return []widget.Button{
			widget.OnSteps("left right", "back, next", 1, m.turnBy),
			widget.OnSteps("pgup pgdown up down backspace space", "", 1, m.turnBy).HelpOnly(), // a presenter's remote sends one of these pairs
			widget.OnEach("home end", "", func(last int) { m.turn(last * (len(m.talk.slides) - 1)) }).HelpOnly(),
			suggest.If(!m.talk.loop), nextTheme, widget.On("q ctrl+c", "quit", quit),
		}
	}
	shown := m.show.honest().shown
	return []widget.Button{
		widget.On("a enter", "attacks", func() { m.inMenu = true; m.menu.open(m.show.Name) }),
		widget.On("space", map[bool]string{false: "pause", true: "play "}[m.paused], func() { m.paused = !m.paused }),
		widget.OnSteps("left right", "step", 1, m.step),
		widget.OnSteps("pgup pgdown", "step", 1, m.step).HelpOnly(), // a presenter's remote sends either pair
		widget.On("-", "slower", func() { m.speed = max(m.speed-1, 0) }),
		widget.On("+ =", "faster", func() { m.speed = min(m.speed+1, len(speeds)-1) }),
		widget.On("r", "again", func() { m.switchTo(begin(m.show.Drill)) }).ShownIf(width >= roomForAll),
		widget.On("n", "next", func() { m.switchTo(begin(m.menu.after(m.show.Name))) }).ShownIf(width >= roomForAll),
		widget.On("p", map[bool]string{false: "panel", true: "boards"}[m.panelAlone], func() { m.panelAlone = !m.panelAlone }),
		suggest.ShownIf(width >= roomForMore), nextTheme.ShownIf(width >= roomForMost),
		widget.On("q ctrl+c", "quit", quit),
		m.panel.Button(shown).If(shown != nil),
	}
}
