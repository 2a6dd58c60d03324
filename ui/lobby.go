package ui

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/ui/canvas"
	"pawnterm/ui/term"
	"pawnterm/ui/widget"
)

// lobbyScreen lists who can be played, and on what terms.
type lobbyScreen struct {
	model      *model
	choice     Choice
	modeChosen bool   // else the mode is proposed for each opponent
	selected   string // a row's id, so that it stays put as peers come and go
	question   *question
	list       widget.List
	banner     widget.Board
}

// question is a line that the lobby asks for. One with no answer filters the opponents.
type question struct {
	widget.Field
	label, example string
	answer         func(string) error
}

// opponent is a row of the lobby.
type opponent struct {
	id, name string
	peer     *view.Peer
	state    widget.Line
	detail   string // shown while it is selected
	verb     string
	do       func()
}

func (l *lobbyScreen) title() string {
	if incoming := l.model.snapshot.Incoming; len(incoming) > 0 {
		return incoming[0].Peer.Name + " challenges you"
	}
	return "Lobby"
}

func (l *lobbyScreen) filtering() bool { return l.question != nil && l.question.answer == nil }

// opponents returns the unfinished games, the peers and the bot, as far as they pass the filter.
func (l *lobbyScreen) opponents() (rows []opponent, selected int) {
	m := l.model
	for _, game := range m.snapshot.Unfinished {
		rows = append(rows, opponent{
			id: game.Game.String() + game.Side.String(), name: game.Opponent, state: widget.Line{Text: "resume", Style: widget.Warn},
			detail: fmt.Sprintf("An unfinished game: %s as %s, move %d.", game.Time, game.Side, game.Plies/2+1), verb: "resume",
			do: func() { m.submit(view.ResumeGame{Game: game.Game, Side: game.Side}) },
		})
	}
	for i := range m.snapshot.Peers {
		rows = append(rows, l.peerRow(&m.snapshot.Peers[i]))
	}
	rows = append(rows, opponent{id: "bot", name: "Computer", state: widget.Line{Text: fmt.Sprint("level ", l.level()), Style: widget.Good}, verb: "play", do: l.playBot})
	if l.filtering() {
		wanted := searchable(l.question.Text())
		rows = slices.DeleteFunc(rows, func(row opponent) bool { return !strings.Contains(searchable(row.name), wanted) })
	}
	return rows, max(0, slices.IndexFunc(rows, func(row opponent) bool { return row.id == l.selected }))
}

// current is the selected row, or an empty one if the filter leaves none.
func (l *lobbyScreen) current() opponent {
	if rows, selected := l.opponents(); len(rows) > 0 {
		return rows[selected]
	}
	return opponent{}
}

func (l *lobbyScreen) peerRow(peer *view.Peer) opponent {
	row := opponent{id: "peer " + peer.ID, name: peer.Name, peer: peer, state: widget.Line{Text: "ready", Style: widget.Good}, verb: "challenge"}
	row.do = func() { l.challenge(peer.ID, peer) }
	switch {
	case peer.Playing && peer.Public:
		row.state, row.verb, row.detail = widget.Line{Text: "watch", Style: canvas.Style{Fg: widget.Accent.Fg}}, "watch", "In a public game."
		row.do = func() { l.model.submit(view.Watch{Peer: peer.ID}) }
	case peer.Playing:
		row.state = widget.Line{Text: "playing", Style: widget.Muted}
	}
	if peer.Trust == view.TrustChanged {
		row.state, row.detail = widget.Line{Text: "NEW KEY", Style: widget.Bad}, "This is not the key that you played under this name."
	}
	return row
}

// challenge takes a nil peer for a name or address that is not listed.
func (l *lobbyScreen) challenge(target string, peer *view.Peer) {
	terms, err := l.model.Terms(l.choiceFor(peer))
	if l.model.report(err); err == nil {
		l.model.submit(view.ChallengePeer{Peer: target, Terms: terms})
	}
}

func (l *lobbyScreen) playBot() {
	terms, err := l.model.Terms(Choice{Time: l.choice.Time, Color: l.choice.Color})
	if l.model.report(err); err == nil {
		l.model.submit(view.ChallengeBot{Terms: terms, Level: l.model.Level})
	}
}

// asking is what a button does to ask for a line.
func (l *lobbyScreen) asking(label, example string, answer func(string) error) func() {
	return func() { l.question = &question{label: label, example: example, answer: answer} }
}

func (l *lobbyScreen) askForAddress() {
	l.question = &question{label: "Challenge", example: "a name, or host[:port] such as 192.168.1.7:7296", answer: func(target string) error {
		var peer *view.Peer
		peers := l.model.snapshot.Peers
		if i := slices.IndexFunc(peers, func(p view.Peer) bool { return p.Name == target }); i >= 0 {
			peer = &peers[i]
		}
		l.challenge(target, peer)
		return nil
	}}
}

func (l *lobbyScreen) startFilter() {
	l.question = &question{label: "Find", example: "a part of a name"}
	l.selected = ""
}

func (l *lobbyScreen) setName(name string) error {
	err := protocol.CheckName(name)
	if err == nil {
		l.model.submit(view.SetName{Name: name})
	}
	return err
}

// menu is the buttons beside the list.
func (l *lobbyScreen) menu() []widget.Button {
	m := l.model
	return []widget.Button{
		widget.On("s", "Play the computer", l.playBot),
		widget.On("a", "Challenge an address", l.askForAddress).If(!m.Guest),
		widget.On("w", "Watch a game at an address", l.asking("Watch", "a name, or host[:port]", func(peer string) error {
			m.submit(view.Watch{Peer: peer})
			return nil
		})).If(!m.Guest),
		widget.On("g", "Your games", m.openGames).If(m.Collection != nil),
		widget.On("n", "Change your name", l.asking("Name", "what other players see", l.setName)).If(!m.Guest),
	}
}

func (l *lobbyScreen) buttons() []widget.Button {
	current := l.current()
	choose := widget.OnSteps("up down", "choose", 1, l.step)
	cancel := widget.On("esc", "cancel", func() { l.question = nil })
	enter := widget.On("enter space", current.verb, func() { l.open(current) }).If(current.do != nil)
	buttons := []widget.Button{
		l.model.eventButton().HelpOnly(), enter, choose, widget.On("/", "find a name", l.startFilter), widget.OnSteps("left right", "time", 1, l.stepTime),
		l.model.helpButton(), widget.On("q", "quit", l.model.quit),
		widget.OnSteps("pgup pgdown", "a page", l.list.Rows, l.step).HelpOnly(),
	}
	switch {
	case l.filtering():
		buttons = []widget.Button{enter, choose, cancel}
	case l.question != nil:
		buttons = []widget.Button{widget.On("enter", "done", l.answer), cancel}
	}
	for _, s := range l.settings(current.peer) {
		buttons = append(buttons, s.button.HelpOnly())
	}
	for _, b := range l.menu() {
		buttons = append(buttons, b.HelpOnly())
	}
	return buttons
}

func (l *lobbyScreen) step(by int) {
	if rows, selected := l.opponents(); len(rows) > 0 {
		l.selected = rows[min(max(selected+by, 0), len(rows)-1)].id
	}
}

func (l *lobbyScreen) open(row opponent) {
	l.selected, l.question = row.id, nil
	row.do()
}

func (l *lobbyScreen) answer() {
	var err error
	if text := strings.TrimSpace(l.question.Text()); text != "" {
		err = l.question.answer(text)
	}
	if l.model.report(err); err == nil {
		l.question = nil
	}
}

func (l *lobbyScreen) paste(text string) {
	if l.question == nil && l.model.Guest {
		l.startFilter()
	} else if l.question == nil {
		l.askForAddress()
	}
	l.question.Insert(text)
}

// press lets a digit begin an address, and a letter that is no shortcut a search.
func (l *lobbyScreen) press(k widget.Key) {
	switch text := k.Msg.Text; {
	case l.question != nil && l.question.Edit(k), widget.Press(k, l.buttons()):
	case strings.ContainsFunc(text, unicode.IsDigit):
		l.paste(text)
	case strings.ContainsFunc(text, unicode.IsLetter):
		l.startFilter()
		l.paste(text)
	}
}

func (l *lobbyScreen) point(p pointer) {
	switch {
	case p.Gesture == term.Scrolled:
		l.step(p.Rows)
	case p.clicked(widget.RowHit):
		rows, _ := l.opponents()
		if i := slices.IndexFunc(rows, func(row opponent) bool { return row.id == p.hit.Key }); i >= 0 {
			l.open(rows[i])
		}
	case p.clicked(widget.OptionHit):
		for _, s := range l.settings(l.current().peer) {
			if s.button.Help().Key == p.hit.Key && p.hit.Index < len(s.options) {
				s.choose(p.hit.Index)
			}
		}
	}
}
