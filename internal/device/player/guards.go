package player

import (
	"fmt"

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
	if left := before.TurnStart + before.Clocks[p.Side] - p.now; left > 0 {
		p.prove(left, fmt.Sprintf("%s claimed your flag while your clock still had %d ms.", p.opponentName(), left))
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
	what := fmt.Sprintf("A late %s from %s undid a suspension that had been shown for %d ms.", e.Op, p.opponentName(), shown)
	switch {
	case running && e.Op == protocol.OpAck:
		// A second outage can hold up an honest ACK like this, so it proves nothing.
		p.giveUp(what + " The clocks can't be fair after that.")
	case running || p.lostToClaim(e) && before.EndedBy.Op != protocol.OpFlagged:
		p.prove(shown, what)
	}
}

func (p *Player) prove(off clocks.Millis, explanation string) {
	if p.monitor.Proof() == nil {
		p.stage.proofInWords = explanation
	}
	p.monitor.Fail(clocks.Proof{Check: clocks.Future, Off: off})
}

func (p *Player) slowLinkBound() clocks.Millis { return p.SlowLink + 2*p.memo.RoundTrip }

// checkSlowLink bounds the thinking time that delaying everything alike can buy.
// It runs before the newest record is acknowledged, so CANCEL can still undo a mate.
func (p *Player) checkSlowLink() {
	s := &p.state
	floors := s.Floors[protocol.White] + s.Floors[protocol.Black]
	if !p.tooSlow(floors) {
		return
	}
	if s.Phase == game.Ended && s.Outcome.Result != protocol.WinFor(p.opponent) {
		return
	}
	if p.valid(protocol.OpCancel, protocol.CancelOpponentGone.Args()...) {
		p.giveUp(fmt.Sprintf("The link is too slow to keep fair time: a round trip takes %d ms, and the limit is %d ms.", floors, p.slowLinkBound()))
	}
}

// tooSlow holds the floors to the bound when a settle closes or the windows are full.
// Before that a slow sample is its own floor and replay charges nothing, which would
// give a cheat 15 moves of free thought. So from the second move on, what the floors
// exceed the bound by is added up, and may not pass the pause budget.
func (p *Player) tooSlow(floors clocks.Millis) bool {
	s, profile := &p.state, &p.terms.Profile
	over, samples := floors-p.slowLinkBound(), min(s.Samples[protocol.White], s.Samples[protocol.Black])
	settled, sampled := s.Settles > p.stage.settles, samples > max(1, p.stage.samples)
	p.stage.settles, p.stage.samples = s.Settles, samples
	if over > 0 && sampled {
		p.memo.Overrun += over
	}
	return over > 0 && (settled || samples >= profile.SampleWindow || p.memo.Overrun > profile.PauseBudget)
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
		p.explain(p.proofInWords(proof))
		p.keepHeartbeat()
		p.sign(protocol.OpDispute, args...)
	}
}

func (p *Player) proofInWords(proof *clocks.Proof) string {
	if p.stage.proofInWords != "" {
		return p.stage.proofInWords
	}
	format := map[clocks.Check]string{
		clocks.LateAck:   "%s dated an acknowledgement %d ms after answering a ping that followed the record; %d ms could be chance.",
		clocks.EarlySend: "%s dated a record %d ms before a ping or pong that it sent first; %d ms could be chance.",
		clocks.Future:    "%s dated a record at least %d ms after it had arrived here; %d ms could be chance.",
		clocks.ClockRate: "The clock of %s strayed at least %d ms further than the agreed rate allows; %d ms could be chance.",
		clocks.Asymmetry: "The records of %s all took at least %d ms longer than the slowest ping; %d ms is allowed.",
	}[proof.Check]
	return fmt.Sprintf(format, p.opponentName(), proof.Off, proof.Allowed)
}

func (p *Player) opponentName() string {
	return protocol.Printable(p.game.Genesis().Players[p.opponent].User, view.NameCells)
}

func (p *Player) explain(text string) {
	p.memo.Explanation, p.out.Store.Memo, p.out.Changed = text, true, true
}
