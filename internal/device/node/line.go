package node

import (
	"errors"
	"fmt"
	"strings"

	"pawnterm/internal/device/player"
	"pawnterm/internal/view"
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

func (n *Node) play(c view.Play) error { return n.askTable(player.Moved(c)) }

func (n *Node) act(c view.Act) error { return n.askTable(player.Acted(c)) }

func (n *Node) typedLine(c view.Line) error {
	text := view.CleanLine(c.Text)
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
	return Asked{command}.apply(n)
}

func (n *Node) typedMove(text string) error {
	if n.table == nil {
		return errNoGame
	}
	shown := &n.table.view
	var move board.Move
	var err error
	switch {
	case shown.Done || shown.State.Phase != game.Running: // the player says why not
	case shown.MyTurn():
		move, err = shown.State.Position.Parse(text)
	default:
		move, err = shown.State.Position.ParsePremove(text)
	}
	if err != nil {
		return err
	}
	return n.play(view.Play{Move: move})
}

func (n *Node) commandFor(word, rest string) (view.Command, error) {
	switch word {
	case "/accept":
		if id, ok := n.challengeToAnswer(false); ok {
			return view.AcceptChallenge{ID: id}, nil
		}
	case "/decline":
		if id, ok := n.challengeToAnswer(true); ok {
			return view.DeclineChallenge{ID: id}, nil
		}
	case "/rematch":
		return view.Rematch{}, nil
	case "/say":
		return view.Say{Text: rest}, nil
	case "/mute":
		return view.Mute{On: !n.match.muted}, nil
	}
	action, ok := map[string]view.Action{
		"/resign": view.Resign, "/draw": view.OfferDraw, "/takeback": view.OfferTakeback, "/accept": view.Accept,
		"/decline": view.Decline, "/abort": view.Abort, "/resume": view.Resume, "/leave": view.Leave,
	}[word]
	if !ok {
		var names []string
		for _, c := range view.LineCommands() {
			names = append(names, c.Name)
		}
		return nil, fmt.Errorf("%s is not a command; there are %s", protocol.Printable(word, view.NameCells), strings.Join(names, ", "))
	}
	return view.Act{Action: action}, nil
}

func (n *Node) challengeToAnswer(orOurs bool) (view.ChallengeID, bool) {
	o := n.outgoing
	switch {
	case o != nil && o.stage == view.Confirming:
		return o.id, true
	case len(n.incoming) > 0:
		return n.incoming[0].id, true
	case o != nil && orOurs:
		return o.id, true
	}
	return 0, false
}
