package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"charm.land/lipgloss/v2"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

const eventWidth = 66

// eventScreen is where a player in the arbiter's event waits between games.
type eventScreen struct {
	model *model
	list  widget.List
}

// followEvent brings the event to the front when we enter it, and when a game is about to start.
func (m *model) followEvent(was, is *view.Event) {
	paired := is.Next() != nil && (was.Next() == nil || was.Pairing.Round != is.Pairing.Round)
	switch m.ring = m.ring || paired; {
	case is == nil:
		m.event = nil
	case paired || is.Inside() && !was.Inside():
		m.event = &eventScreen{model: m}
		if paired && (m.review != nil || m.games != nil || m.table.playing()) {
			m.tell(is.Prospect(m.now()), widget.Accent)
		}
	case was.Next() != nil && is.Pairing.Remark() != "" && m.table != nil && !m.table.InEvent:
		m.tell(is.Pairing.Remark(), widget.Warn)
	}
}

// eventButton is the lobby's one key: it enters the event or, if that would change nothing, shows it.
func (m *model) eventButton() widget.Button {
	e, label := m.snapshot.Event, "standings"
	if e.CanEnter() {
		label = "enter"
	}
	return widget.On("e", label, func() {
		if m.event = (&eventScreen{model: m}); e.CanEnter() {
			m.submit(view.EnterEvent{})
		}
	}).If(e != nil)
}

// tickEvent asks for a frame when the countdown or the time left next changes. It returns the time.
func (m *model) tickEvent(e *view.Event) clocks.Millis {
	now := m.now()
	if p := e.Next(); p != nil && p.StartsAt > now {
		m.countDown(p.StartsAt - now)
	} else if e.Phase == view.EventRunning {
		m.countDown(e.EndsAt - now)
	}
	return now
}

// drawEventNotice is the event's row in the lobby. It takes the top of a, and returns the rest.
func (m *model) drawEventNotice(a canvas.Area) canvas.Area {
	e := m.snapshot.Event
	if e == nil {
		return a
	}
	now := m.tickEvent(e)
	box, rest := a.CutTop(eventNoticeRows)
	button := m.eventButton()
	inside := box.Box("Event: "+e.Name, theme.Accent)
	keys, text := inside.CutLeft(len("e ") + len(button.Help().Desc) + 3)
	widget.DrawButtons(keys, []widget.Button{button}, widget.Strong, &m.hits)
	text.Text(0, 0, e.Kind()+", "+e.Progress(now)+". "+e.Prospect(now), widget.Plain)
	return rest
}

const eventNoticeRows = 3

// addProspect adds where we stand in the event, and what comes next.
func (m *model) addProspect(card *widget.Card, e *view.Event) {
	card.Add(e.Pairing.Remark(), widget.Warn).Add(e.Rank(), widget.Plain).Add(e.Prospect(m.tickEvent(e)), widget.Accent)
}

func (s *eventScreen) title() string {
	e := s.model.snapshot.Event
	if p := e.Next(); p != nil {
		return "Next: " + p.Opponent
	}
	return e.Name
}

func (s *eventScreen) buttons() []widget.Button {
	m, e := s.model, s.model.snapshot.Event
	return []widget.Button{
		widget.On("e", "enter", m.submitting(view.EnterEvent{})).If(e.CanEnter()),
		widget.On("p", "pause", m.submitting(view.PauseEvent{})).If(e.CanPause()),
		widget.On("esc", "lobby", func() { m.event = nil }), m.helpButton(), widget.On("q", "quit", m.quit),
	}
}

func (s *eventScreen) press(k widget.Key) { widget.Press(k, s.buttons()) }
func (s *eventScreen) paste(string)       {}
func (s *eventScreen) point(pointer)      {}

func (s *eventScreen) draw(a canvas.Area) {
	const mostRows = 24
	m, e := s.model, s.model.snapshot.Event
	a, note := m.drawFooter(a.Centre(eventWidth, mostRows), s.buttons(), false)
	if !m.snapshot.ArbiterUp {
		note.Text(0, 0, "The arbiter does not answer. The event goes on when it does.", widget.Warn)
	} else if e.Part == view.Entered && e.Phase != view.EventOver {
		note.Text(0, 0, fmt.Sprintf("Games start by themselves. Make your first move within %d s.", e.Grace/clocks.Second), widget.Muted)
	}
	card := widget.NewCard(e.Name, theme.Accent, "").Add(e.Kind()+", "+e.Progress(m.now()), widget.Strong)
	m.addProspect(card, e)
	top, a := a.CutTop(card.Height(a))
	card.Draw(top, &m.hits)
	if a.Height() > 3 {
		s.drawStandings(a, e)
	}
}

// drawStandings keeps our own row in sight, below the leaders if need be.
func (s *eventScreen) drawStandings(a canvas.Area, e *view.Event) {
	isOurs := func(row view.Standing) bool { return row == e.You }
	room := a.Height() - 3
	rows := slices.Clone(e.Leaders[:min(len(e.Leaders), room)])
	if e.You.Rank != 0 && !slices.ContainsFunc(rows, isOurs) {
		rows = append(rows[:min(len(rows), room-1)], e.You)
	}
	title := "Standings"
	if e.Phase == view.EventOpen {
		title = "Players"
	}
	if len(rows) < e.Players {
		title += fmt.Sprintf(", %d of %d", len(rows), e.Players)
	}
	a, _ = a.CutTop(max(len(rows), 1) + 3)
	a.Box(title, theme.Rule)
	columns := []widget.Column{
		{Title: "Rank", Width: 5, Align: lipgloss.Right}, {Title: "Name"},
		{Title: "Points", Width: 8, Align: lipgloss.Right}, {Title: "Games", Width: 7, Align: lipgloss.Right},
	}
	s.list.Draw(a.Sub(1, 1, a.Width()-3, cmp.Or(len(rows), 1)+1), columns, len(rows), slices.IndexFunc(rows, isOurs), func(i int) widget.Row {
		row := rows[i]
		return widget.Row{Cells: []widget.Line{
			{Text: strconv.Itoa(row.Rank)}, {Text: row.Name, Style: widget.Strong}, {Text: view.Points(0, int(2*row.Points))}, {Text: strconv.Itoa(row.Games)},
		}}
	}, &s.model.hits)
}

// event is the one that the table's game is, or has just been, a part of; else nil.
func (t *tableScreen) event() *view.Event {
	if e := t.model.snapshot.Event; t.InEvent && e.Inside() {
		return e
	}
	return nil
}

// eventCard is what an event has to say during its game or another, or nil.
func (t *tableScreen) eventCard() *widget.Card {
	switch e := t.model.snapshot.Event; {
	case e.PairedWarning(t.Table) != "":
		return widget.NewCard(e.Name, theme.Warn, e.PairedWarning(t.Table))
	case t.event() == nil:
	case e.Pairing.Remark() != "":
		return widget.NewCard(e.Name, theme.Warn, e.Pairing.Remark())
	case t.myTurn() && t.State.Position.Ply() < 2:
		return widget.NewCard(e.Name, theme.Accent, e.FirstMoveWarning())
	}
	return nil
}

// offerStandings takes the place of a rematch.
func (t *tableScreen) offerStandings(card *widget.Card, e *view.Event) {
	t.model.addProspect(card, e)
	card.Buttons = []widget.Button{
		t.standingsButton(),
		widget.On("ctrl+n", "pause", t.model.submitting(view.PauseEvent{})).If(e.CanPause()),
		widget.On("ctrl+y", "enter again", t.model.submitting(view.EnterEvent{})).If(e.CanEnter()),
	}
}

func (t *tableScreen) standingsButton() widget.Button {
	return widget.On("esc", "standings", func() {
		t.model.event = &eventScreen{model: t.model}
		t.escape()
	})
}
