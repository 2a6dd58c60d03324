package node

import (
	"fmt"

	"pawnterm/internal/view"
)

// Asked is a command of the user's. It is the only event that can fail.
type Asked struct{ Command view.Command }

func (e Asked) apply(n *Node) error {
	switch c := e.Command.(type) {
	case view.ChallengePeer:
		return n.challengePeer(c)
	case view.AcceptChallenge:
		return n.acceptChallenge(c)
	case view.DeclineChallenge:
		return n.declineChallenge(c)
	case view.Rematch:
		return n.rematch()
	case view.ResumeGame:
		return n.resumeGame(c)
	case view.Watch:
		return n.watch(c)
	case view.CloseTable:
		return n.closeTable()
	case view.Play:
		return n.play(c)
	case view.Act:
		return n.act(c)
	case view.Say:
		return n.say(c)
	case view.Mute:
		return n.mute(c)
	case view.Line:
		return n.typedLine(c)
	case view.Quit:
		return n.quit()
	}
	return fmt.Errorf("a device can't do %T", e.Command)
}
