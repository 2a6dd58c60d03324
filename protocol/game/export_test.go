package game

import (
	"pawnterm/keys"
	"pawnterm/protocol"
)

// Work is the number of steps and peeks that the game's replays have taken so far.
func (g *Game) Work() int { return g.main.work + g.views[0].work + g.views[1].work + g.branches.spent }

// AddHeadsUnchecked spares a test the signing of thousands of heads.
func (g *Game) AddHeadsUnchecked(heads []protocol.Head) {
	g.batch = &keys.Batch{}
	for _, head := range heads {
		_ = g.AddHead(head)
	}
	g.batch = nil
}

// LeaveRation spends all but so many steps of the ration for branches.
func (g *Game) LeaveRation(steps int) { g.branches.spent = branchRation - steps }
