package referee

import (
	"errors"

	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

func (r *Referee) lastReceipt() protocol.Receipt {
	if r.game.ReceiptCount() > 0 {
		return r.game.ReceiptAt(r.game.ReceiptCount() - 1)
	}
	return protocol.Receipt{}
}

// stamp signs a receipt if either player's highest head has changed.
func (r *Referee) stamp() {
	if givenBy := r.game.State().TurnGivenBy; givenBy != r.turn.givenBy {
		r.turn = turn{givenBy, r.clock.reading}
		r.hybrid.nextRound = r.now
	}
	last := r.lastReceipt()
	heads := [2]protocol.Anchored{r.highest(protocol.White, last), r.highest(protocol.Black, last)}
	if !r.anchored || last.Number > 0 && heads == last.Heads {
		return
	}
	r.clock.reading = max(r.clock.reading, last.ServerTime)
	_, err := r.game.SignReceipt(r.cfg.Key, protocol.Receipt{Heads: heads, ServerTime: r.clock.reading})
	r.out.Fault = errors.Join(r.out.Fault, err)
	r.clock.lowest, r.clock.saved = r.clock.reading, r.clock.reading
}

// highest is what a receipt names for a side. Online, a bare head would stop a
// clock with a move that the opponent can't see, so there it never counts.
func (r *Referee) highest(side protocol.Side, last protocol.Receipt) protocol.Anchored {
	best := last.Heads[side]
	if chain := r.game.Chain(side); protocol.Seq(len(chain)) > best.Seq {
		best = protocol.Anchored{Seq: protocol.Seq(len(chain)), ID: chain[len(chain)-1].ID}
	}
	if bare := r.file.topHead[side]; r.terms.Mode != protocol.Online && bare.Seq > best.Seq {
		best = bare
	}
	return best
}

// ruleAgainst signs VERDICT_FLAG or VERDICT_ABANDON. The verdict sees no more
// of the winner than the loser's next record must, so that the replay can't
// place a late move ahead of it.
func (r *Referee) ruleAgainst(loser protocol.Side, op protocol.Op) {
	var seen [2]protocol.Seq
	seen[loser] = r.game.Held()[loser]
	seen[loser.Other()] = r.seenBy(loser)
	if givenBy := r.game.State().TurnGivenBy; givenBy.Signer != loser {
		seen[loser.Other()] = max(seen[loser.Other()], givenBy.Seq)
	}
	r.sign(op, protocol.AgainstArgs(loser), seen[protocol.White], seen[protocol.Black])
}

// declareResult signs VERDICT_RESULT once for each ending of an online game.
func (r *Referee) declareResult() {
	state := r.game.State()
	if r.terms.Mode != protocol.Online || !r.anchored || state.Phase != game.Ended || state.Forked || state.Closed || state.Outranks {
		return
	}
	for _, verdict := range r.game.Chain(protocol.Arbiter) {
		if verdict.Op == protocol.OpVerdictResult && verdict.Outcome() == state.Outcome {
			return
		}
	}
	held := r.game.Held()
	r.sign(protocol.OpVerdictResult, state.Outcome.VerdictArgs(state.Clocks), held[protocol.White], held[protocol.Black])
}

func (r *Referee) sign(op protocol.Op, args []byte, seenWhite, seenBlack protocol.Seq) {
	at := min(max(r.clock.reading-r.game.ReceiptAt(0).ServerTime, 0), protocol.MaxAt)
	_, err := r.game.Sign(r.cfg.Key, game.Draft{Signer: protocol.Arbiter, Seen: seenWhite, SeenBlack: seenBlack, At: at, Op: op, Args: args})
	r.out.Fault = errors.Join(r.out.Fault, err)
}
