package demo

import (
	"pawnterm/ui/widget"
)

func (m *model) click(hit widget.Hit) {
	switch hit.Kind {
	case widget.RowHit:
		m.menu.chosen = hit.Index
		m.playChosen()
	case widget.RecordHit:
		m.panel.Choose(hit)
	case widget.KeyHit:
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
		m.put(begin(matches[m.menu.chosen]))
	}
}

func (m *model) step(forward int) {
	if m.paused = true; forward == 1 {
		m.show.step()
	} else {
		m.put(m.show.stepBack())
	}
}

// buttons lists the keys, and hides the lesser ones on a narrow screen.
func (m *model) buttons(width int) []widget.Button {
	const roomForAll, roomForMore, roomForMost = 112, 96, 76
	quit := func() { m.quit = true }
	if m.inMenu {
		by := func(rows int) func(int) { return func(which int) { m.menu.step((2*which - 1) * rows) } }
		return []widget.Button{
			widget.OnEach("up down", "choose", by(1)), widget.On("enter", "play", m.playChosen),
			widget.On("esc", "back", func() { m.inMenu = false }), widget.On("ctrl+c", "quit", quit),
			widget.OnEach("pgup pgdown", "a page", by(menuPage)).HelpOnly(), widget.OnEach("home end", "first, last", by(len(m.menu.all))).HelpOnly(),
		}
	}
	if m.suggestion != nil {
		return []widget.Button{widget.On("enter", "try it", m.trySuggestion), widget.On("esc", "back", func() { m.suggestion = nil }), widget.On("ctrl+c", "quit", quit)}
	}
	suggest := widget.On("c", "your cheat", func() { m.suggestion = &suggestion{} })
	nextTheme := widget.On("t", "theme", func() { m.themes, m.look = rotated(m.themes, 1), nil })
	if m.talk != nil {
		// A presenter's remote sends one of these pairs. From a suggested cheat, back is the slide that was left.
		turn := func(forward int) { m.turn(m.talk.at + max(2*forward-1, map[bool]int{true: 0, false: -1}[m.aside])) }
		return []widget.Button{
			widget.OnEach("left right", "back, next", turn), widget.OnEach("pgup pgdown", "", turn).HelpOnly(),
			widget.OnEach("up down", "", turn).HelpOnly(), widget.OnEach("backspace space", "", turn).HelpOnly(),
			widget.OnEach("home end", "", func(last int) { m.turn(last * (len(m.talk.slides) - 1)) }).HelpOnly(),
			suggest.If(!m.talk.loop), nextTheme, widget.On("q ctrl+c", "quit", quit),
		}
	}
	from := func(least int, b widget.Button) widget.Button {
		if width < least {
			return b.HelpOnly()
		}
		return b
	}
	shown := m.show.honest().shown
	return []widget.Button{
		widget.On("a enter", "attacks", func() { m.inMenu = true; m.menu.open(m.show.Name) }),
		widget.On("space", map[bool]string{false: "pause", true: "play "}[m.paused], func() { m.paused = !m.paused }),
		widget.OnEach("left right", "step", m.step),
		widget.OnEach("pgup pgdown", "step", m.step).HelpOnly(), // a presenter's remote sends either pair
		widget.On("-", "slower", func() { m.speed = max(m.speed-1, 0) }),
		widget.On("+ =", "faster", func() { m.speed = min(m.speed+1, len(speeds)-1) }),
		from(roomForAll, widget.On("r", "again", func() { m.put(begin(m.show.Drill)) })),
		from(roomForAll, widget.On("n", "next", func() { m.put(begin(m.menu.after(m.show.Name))) })),
		widget.On("p", map[bool]string{false: "panel", true: "boards"}[m.panelAlone], func() { m.panelAlone = !m.panelAlone }),
		from(roomForMore, suggest), from(roomForMost, nextTheme),
		widget.On("q ctrl+c", "quit", quit),
		m.panel.Button(shown).If(shown != nil),
	}
}
