package node

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"pawnterm/internal/device/player"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/protocol/game"
)

var errNoGame = errors.New("no game is in progress")

func (n *Node) askTable(event player.Event) error {
	if n.table == nil {
		return errNoGame
	}
	return n.ask(n.table, event)
}

func (c Play) apply(n *Node) error { return n.askTable(player.Moved(c)) }

func (c Act) apply(n *Node) error { return n.askTable(player.Acted(c)) }

// CleanLine trims what editors and pipes put around a typed line.
func CleanLine(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
}

func (c Line) apply(n *Node) error {
	text := CleanLine(c.Text)
	if text == "" {
		return nil
	}
	if !strings.HasPrefix(text, "/") {
		return n.typedMove(text)
	}
	word, rest, _ := strings.Cut(text, " ")
	command, err := n.commandFor(strings.ToLower(word), rest)
	if err != nil {
		return err
	}
	return command.apply(n)
}

func (n *Node) typedMove(text string) error {
	if n.table == nil {
		return errNoGame
	}
	view := &n.table.view
	var move board.Move
	var err error
	switch {
	case view.Done || view.State.Phase != game.Running: // the player says why not
	case view.MyTurn():
		move, err = view.State.Position.Parse(text)
	default:
		move, err = view.State.Position.ParsePremove(text)
	}
	if err != nil {
		return err
	}
	return Play{move}.apply(n)
}

func (n *Node) commandFor(word, rest string) (Command, error) {
	switch word {
	case "/accept":
		if id, ok := n.challengeToAnswer(false); ok {
			return AcceptChallenge{id}, nil
		}
	case "/decline":
		if id, ok := n.challengeToAnswer(true); ok {
			return DeclineChallenge{id}, nil
		}
	case "/rematch":
		return Rematch{}, nil
	case "/say":
		return Say{rest}, nil
	case "/mute":
		return Mute{!n.match.muted}, nil
	}
	action, ok := map[string]player.Action{
		"/resign": player.Resign, "/draw": player.OfferDraw, "/takeback": player.OfferTakeback, "/accept": player.Accept,
		"/decline": player.Decline, "/abort": player.Abort, "/resume": player.Resume, "/leave": player.Leave,
	}[word]
	if !ok {
		var names []string
		for _, c := range LineCommands() {
			names = append(names, c.Name)
		}
		return nil, fmt.Errorf("%s is not a command; there are %s", protocol.Printable(word, player.NameCells), strings.Join(names, ", "))
	}
	return Act{action}, nil
}

func (n *Node) challengeToAnswer(orOurs bool) (ChallengeID, bool) {
	o := n.outgoing
	switch {
	case o != nil && o.stage == Confirming:
		return o.id, true
	case len(n.incoming) > 0:
		return n.incoming[0].id, true
	case o != nil && orOurs:
		return o.id, true
	}
	return 0, false
}
