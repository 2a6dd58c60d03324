package node

import (
	"errors"
	"strings"

	"pawnterm/internal/device/player"
	"pawnterm/internal/view"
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
		return n.typedMove(text, c.Exact)
	}
	command, err := view.ParseSlash(text, view.AnyFrontEnd, n.snapshot())
	if err != nil {
		return err
	}
	return Asked{command}.apply(n)
}

func (n *Node) typedMove(text string, exact bool) error {
	if n.table == nil {
		return errNoGame
	}
	shown := &n.table.view
	var move board.Move
	var err error
	switch {
	case shown.Done || shown.State.Phase != game.Running: // the player says why not
	case shown.MyTurn() && exact:
		move, err = shown.State.Position.ParseExact(text)
	case shown.MyTurn():
		move, err = shown.State.Position.Parse(text)
	default:
		move, err = shown.State.Position.ParsePremove(text)
	}
	if err != nil {
		return err
	}
	return n.play(view.Play{Move: move, MustCapture: board.SaysCapture(text)})
}
