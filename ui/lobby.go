package ui

import (
	"fmt"
	"slices"
	"strings"

	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/ui/canvas"
	"pawnterm/ui/widget"
)

// lobbyScreen lists who can be played, and on what terms.
type lobbyScreen struct {
	model    *model
	choice   Choice
	selected string // a row's id, so that it stays put as peers come and go
	question *question
	banner   widget.Board
}

// question is a line that the lobby asks for.
type question struct {
	field
	label, example string
	answer         func(string) error
}

// lobbyRow is something that Enter does.
type lobbyRow struct {
	id, name string
	key      string // of a row that is always there
	state    string
	style    canvas.Style
	detail   string
	verb     string
	do       func()
}

func (l *lobbyScreen) title() string {
	if incoming := l.model.snapshot.Incoming; len(incoming) > 0 {
		return incoming[0].Peer.Name + " challenges you"
	}
	return "Lobby"
}

// rows returns the games and peers, then the rows that are always there.
func (l *lobbyScreen) rows() (changing, fixed []lobbyRow) {
	m := l.model
	for _, game := range m.snapshot.Unfinished {
		changing = append(changing, lobbyRow{
			id: game.Game.String() + game.Side.String(), name: game.Opponent, state: "unfinished game", style: widget.Warn,
			detail: fmt.Sprintf("%s as %s, move %d", game.Time, game.Side, game.Plies/2+1), verb: "resume",
			do: func() { m.submit(view.ResumeGame{Game: game.Game, Side: game.Side}) },
		})
	}
	for _, peer := range m.snapshot.Peers {
		changing = append(changing, l.peerRow(peer))
	}
	add := func(key, name, verb string, do func()) {
		fixed = append(fixed, lobbyRow{id: key, key: key, name: name, verb: verb, do: do})
	}
	if m.Solo != nil {
		add("s", "Play the built-in opponent", "play", l.playSolo)
	}
	add("a", "Challenge an address", "type it", l.askForAddress)
	add("w", "Watch a game at an address", "type it", func() {
		l.ask("Watch", "a name, or host[:port]", func(peer string) error { m.submit(view.Watch{Peer: peer}); return nil })
	})
	if m.Collection != nil {
		add("g", "Your games", "open", m.openGames)
	}
	return changing, fixed
}

func (l *lobbyScreen) peerRow(peer view.Peer) lobbyRow {
	row := lobbyRow{id: "peer " + peer.ID, name: peer.Name, state: "ready", style: widget.Good, verb: "challenge", do: func() { l.challenge(peer.ID) }}
	if len(peer.Addrs) > 0 {
		row.detail = peer.Addrs[0]
	}
	switch {
	case peer.Playing && peer.Public:
		row.state, row.style, row.verb = "public game", canvas.Style{Fg: widget.Accent.Fg}, "watch"
		row.do = func() { l.model.submit(view.Watch{Peer: peer.ID}) }
	case peer.Playing:
		row.state, row.style = "playing", widget.Muted
	}
	if peer.Trust == view.TrustChanged {
		row.state, row.style, row.detail = "NEW KEY", widget.Bad, "not the one you played"
	}
	return row
}

func (l *lobbyScreen) allRows() (rows []lobbyRow, selected int) {
	rows = slices.Concat(l.rows())
	return rows, max(0, slices.IndexFunc(rows, func(row lobbyRow) bool { return row.id == l.selected }))
}

func (l *lobbyScreen) challenge(peer string) {
	terms, err := l.model.Terms(l.choice)
	if l.model.report(err); err == nil {
		l.model.submit(view.ChallengePeer{Peer: peer, Terms: terms})
	}
}

func (l *lobbyScreen) playSolo() {
	m := l.model
	terms, err := m.Terms(Choice{Time: l.choice.Time, Color: l.choice.Color})
	if err != nil {
		m.report(err)
		return
	}
	m.awaiting++
	m.offLoop(func() func() {
		err := m.Solo(terms)
		return func() {
			m.awaiting--
			m.report(err)
		}
	})
}

func (l *lobbyScreen) ask(label, example string, answer func(string) error) {
	l.question = &question{label: label, example: example, answer: answer}
}

func (l *lobbyScreen) askForAddress() {
	l.ask("Challenge", "a name, or host[:port] such as 192.168.1.7:7296", func(peer string) error { l.challenge(peer); return nil })
}

func (l *lobbyScreen) askForTime() {
	l.ask("Time", "minutes+seconds, such as 7+5 or 30s+0", func(text string) error {
		control, err := protocol.ParseTimeControl(text)
		if err == nil {
			l.choice.Time = control
		}
		return err
	})
}

func (l *lobbyScreen) paste(text string) {
	if l.question == nil {
		l.askForAddress()
	}
	l.question.insert(text)
}

func (l *lobbyScreen) press(k key) {
	if l.question != nil {
		l.pressInQuestion(k)
		return
	}
	rows, selected := l.allRows()
	switch k.name {
	case "up", "k":
		l.selected = rows[max(selected-1, 0)].id
	case "down", "j":
		l.selected = rows[min(selected+1, len(rows)-1)].id
	case "enter", "space":
		rows[selected].do()
	case "left":
		l.stepTime(-1)
	case "right":
		l.stepTime(1)
	case "t":
		l.askForTime()
	case "?":
		l.model.showHelp()
	case "q":
		l.model.quit()
	default:
		l.pressLetter(k, rows)
	}
}

func (l *lobbyScreen) pressLetter(k key, rows []lobbyRow) {
	for _, row := range rows {
		if row.key == k.name {
			row.do()
		}
	}
	for _, s := range l.settings() {
		if s.key == k.name {
			s.choose((s.chosen + 1) % len(s.options))
		}
	}
	if len(k.text) == 1 && k.text[0] >= '0' && k.text[0] <= '9' {
		l.paste(k.text) // the start of an address
	}
}

func (l *lobbyScreen) pressInQuestion(k key) {
	switch q := l.question; {
	case k.name == "esc" || k.name == "enter" && q.text == "":
		l.question = nil
	case k.name == "enter":
		err := q.answer(strings.TrimSpace(q.text))
		if l.model.report(err); err == nil {
			l.question = nil
		}
	default:
		q.edit(k)
	}
}

func (l *lobbyScreen) point(p pointer) {
	switch {
	case p.gesture == scrolledUp:
		l.press(key{name: "up"})
	case p.gesture == scrolledDown:
		l.press(key{name: "down"})
	case p.gesture != pressed:
	case p.hit.Kind == widget.RowHit:
		rows, _ := l.allRows()
		if i := slices.IndexFunc(rows, func(row lobbyRow) bool { return row.id == p.hit.Key }); i >= 0 {
			l.selected, l.question = rows[i].id, nil
			rows[i].do()
		}
	case p.hit.Kind == widget.OptionHit:
		for _, s := range l.settings() {
			if s.key == p.hit.Key && p.hit.Index < len(s.options) {
				s.choose(p.hit.Index)
			}
		}
	}
}
