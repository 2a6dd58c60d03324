package node

import (
	"errors"
	"fmt"
	"strings"

	"pawnterm/internal/arbiter/event"
	"pawnterm/internal/device/player"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/protocol/game"
)

var errNoGame = errors.New("no game is in progress")

// Asked is a command of the user's. It is the only event that can fail.
type Asked struct{ Command view.Command }

func (e Asked) apply(n *Node) { n.refusal = n.do(e.Command) }

func (n *Node) do(command view.Command) error {
	switch c := command.(type) {
	case view.ChallengePeer:
		return n.challenge(n.newSearch(c.Peer, n.cfg.Pipe), c.Terms)
	case view.ChallengeBot:
		return n.challengeBot(c)
	case view.AcceptChallenge:
		return n.challenges.agree(c.ID)
	case view.DeclineChallenge:
		return n.challenges.disagree(c.ID)
	case view.Rematch:
		return n.rematch()
	case view.ResumeGame:
		return n.resumeGame(c)
	case view.Watch:
		return n.watch(c)
	case view.CloseTable:
		return n.closeTable()
	case view.Play:
		return n.askTable(player.Moved(c))
	case view.Act:
		return n.askTable(player.Acted(c))
	case view.Say:
		return n.say(c)
	case view.Mute:
		n.match.mute(c.On)
	case view.SetPublic:
		n.cfg.Public = c.On
	case view.SetName:
		return n.setName(strings.TrimSpace(c.Name))
	case view.Line:
		return n.typedLine(c)
	case view.EnterEvent:
		return n.wishInEvent(event.Active)
	case view.PauseEvent:
		return n.wishInEvent(event.Paused)
	case view.Quit:
		n.quit()
	default:
		return fmt.Errorf("a device can't do %T", command)
	}
	n.changed = true
	return nil
}

func (n *Node) askTable(event player.Event) error {
	if n.table == nil {
		return errNoGame
	}
	return n.ask(n.table, event)
}

func (n *Node) challenge(peer search, terms protocol.Terms) error {
	if err := n.mustBeFree(); err != nil {
		return err
	}
	if n.entrant.awaitsGame() {
		return errors.New("your game in the event is about to start")
	}
	return n.challenges.offer(peer, terms)
}

func (n *Node) challengeBot(c view.ChallengeBot) error {
	if n.cfg.Bot == nil {
		return errors.New("this session has no built-in opponent")
	}
	if err := n.mustBeFree(); err != nil { // before the bot gives up the game that it has
		return err
	}
	return n.challenge(n.newSearch("", n.cfg.Bot.Start(c.Level)), c.Terms)
}

func (n *Node) setName(name string) error {
	switch {
	case n.cfg.Joined:
		return errors.New("your name is the one that your arbiter certified; `pawnterm join --name` changes it")
	case n.cfg.Cert.KeyID != protocol.SelfIssued:
		return errors.New("your name is the one in your certificate")
	case n.table != nil || n.cfg.Pipe != nil:
		return errors.New("the name can be changed only in the lobby")
	}
	if err := protocol.CheckName(name); err != nil {
		return err
	}
	n.challenges.dropOthers(nil)
	for _, l := range n.links { // their HELLO bore the old name
		n.closeLink(l, "the player has changed name")
	}
	n.cfg.Cert, n.changed = protocol.SelfIssue(n.cfg.Key, name, n.unixNow()), true
	return nil
}

func (n *Node) typedLine(c view.Line) error {
	text := view.CleanLine(c.Text)
	switch {
	case text == "":
		return nil
	case text[0] == '/':
		command, err := view.ParseSlash(text, view.AnyFrontEnd, n.snapshot())
		if err != nil {
			return err
		}
		return n.do(command)
	case n.table == nil:
		return errNoGame
	}
	play := view.Play{MustCapture: board.SaysCapture(text)}
	var err error
	switch shown := &n.table.view; {
	case shown.Done || shown.State.Phase != game.Running: // the player says why not
	case !shown.MyTurn():
		play.Move, err = shown.State.Position.ParsePremove(text)
	case c.Exact:
		play.Move, err = shown.State.Position.ParseExact(text)
	default:
		play.Move, err = shown.State.Position.Parse(text)
	}
	if err != nil {
		return err
	}
	return n.askTable(player.Moved(play))
}
