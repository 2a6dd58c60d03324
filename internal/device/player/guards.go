package player

import (
	"cmp"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// These guards stop the cheats that replay alone lets through.

// shownFor is how long a suspension is on screen before a player relies on it.
const shownFor = clocks.Second

// lostToClaim counts an ending that a suspension holds back, since RESUME would make it stand.
func (p *Player) lostToClaim(e *game.Entry) bool {
	by := p.state.EndedBy
	return e.Op == protocol.OpFlagClaim && by == e.Ref() && (p.state.Outcome.Termination == protocol.Timeout || p.state.Phase == game.Suspended)
}

// checkClaim needs no pings: we know our own clock.
func (p *Player) checkClaim(e *game.Entry, before *game.State) {
	if !p.lostToClaim(e) || before.Phase != game.Running || before.Position.Turn() != p.Side {
		return
	}
	if left := timeUpAt(before) - p.now; left > 0 {
		p.prove(left, view.FalseClaim(p.opponentName(), left))
	}
}

// checkSuspensionUndone catches records that were held back until our clock had
// run, unseen, behind a suspension.
func (p *Player) checkSuspensionUndone(e *game.Entry, before *game.State) {
	shown := p.now - p.stage.since
	if before.Phase != game.Suspended || shown <= shownFor && !p.stage.shownLong {
		return
	}
	running := p.state.Phase == game.Running && (e.Op != protocol.OpResume || !before.Resumed[p.Side])
	what := view.SuspensionUndone(p.opponentName(), e.Op, shown)
	switch {
	case running && (e.Op != protocol.OpLink || before.EndedBy.Op == protocol.OpFlagClaim):
		// A slow link can hold up an honest ACK like this, or any record that voids a claim, so it proves nothing.
		p.bearLostTime(shown, what)
	case running || p.lostToClaim(e) && before.EndedBy.Op != protocol.OpFlagged:
		p.prove(shown, what)
	}
}

// bearLostTime goes on if our clock, which ran unseen, lost little. The lag account then pays for it.
func (p *Player) bearLostTime(lost clocks.Millis, why string) {
	switch s := &p.state; {
	case s.Position.Turn() != p.Side || s.TurnFree:
	case lost <= quietSuspension && !p.stage.shownLong && timeUpAt(s)-p.now > 2*lost:
		p.memo.Lag.Waited += lost
		p.memo.Lag.Settle()
	default:
		p.giveUp(why)
	}
}

func (p *Player) prove(off clocks.Millis, explanation string) {
	if p.monitor.Proof() == nil {
		p.stage.proofInWords = explanation
	}
	p.monitor.Fail(clocks.Proof{Check: clocks.Future, Off: off})
}

// dispute signs what a live check has proved, unless we have won anyway.
func (p *Player) dispute() {
	proof := p.monitor.Proof()
	if proof == nil || !p.peerClocks() || p.state.EndStands[p.Side] || p.state.Outcome.Termination == protocol.Disputed ||
		p.state.Outcome.Result == protocol.WinFor(p.Side) {
		return
	}
	args := protocol.DisputeReason(proof.Check).Args(p.held(p.opponent))
	if p.valid(protocol.OpDispute, args...) {
		p.explain(cmp.Or(p.stage.proofInWords, view.FailedCheck(p.opponentName(), *proof)))
		p.keepHeartbeat()
		p.sign(protocol.OpDispute, args...)
	}
}

func (p *Player) opponentName() string {
	return protocol.Printable(p.game.Genesis().Players[p.opponent].User, view.NameCells)
}

func (p *Player) explain(text string) {
	p.memo.Explanation, p.out.Store.Memo, p.out.Changed = text, true, true
}
