package drill

import (
	"slices"

	"pawnterm/clocks"
	"pawnterm/internal/lab/sim"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Exhibit is what the cheat has done so far, in a form that a stage can show. At most one part is set.
type Exhibit struct {
	Fork    *[2]*game.Entry  // two moves under one number, the one on the chain first
	Forgery *protocol.Record // sent, and on no chain
	Lie     *Lie
}

// Lie is a record with a false date. Its instants are on the cheat's clock.
type Lie struct {
	Record      *game.Entry
	Dated, Sent clocks.Millis
	Pings       []clocks.Millis // the cheat's own, sent after the date and ahead of the record
}

// wiretap listens to what the cheat sends in one game.
type wiretap struct {
	rogue  *sim.Rogue
	pings  []clocks.Millis
	newest protocol.Seq
	lie    *Lie
	forged *protocol.Record
}

func (w *wiretap) note(raw []byte) {
	switch frame, _ := protocol.ParseFrame(raw); frame := frame.(type) {
	case protocol.PingFrame:
		w.pings = append(w.pings, frame.T)
	case protocol.RecordFrame:
		record, err := protocol.ParseRecord(frame.Signer, frame.Wire)
		if err != nil {
			return
		}
		e, now := recordAt(w.rogue.Game().Chain(frame.Signer), record.Seq), w.rogue.Time()
		if e == nil {
			w.forged = &record
			return
		}
		if e.Seq > w.newest && (e.Op.IsMove() && e.At < now || e.Op == protocol.OpFlagClaim && e.At > now) {
			w.lie = &Lie{Record: e, Dated: e.At, Sent: now, Pings: slices.DeleteFunc(slices.Clone(w.pings), func(at clocks.Millis) bool { return at <= e.At })}
		}
		w.newest = max(w.newest, e.Seq)
	}
}

// Exhibit is the cheat in the present game.
func (r *Run) Exhibit() Exhibit {
	l := r.stage.lab
	if l.honest == nil || l.honest.Table() == nil {
		return Exhibit{}
	}
	table, ruling := l.honest.Table(), l.ruling()
	branches := table.Branches
	if ruling != nil && len(branches) == 0 {
		branches = ruling.Branches()
	}
	for _, branch := range branches {
		// ada's device has the say on which came first.
		first, second := recordAt(table.Chains[branch.Signer], branch.Seq), branch
		switch {
		case ruling == nil:
		case first == nil:
			first = recordAt(ruling.Chain(branch.Signer), branch.Seq)
		case first.ID == branch.ID:
			second = recordAt(ruling.Chain(branch.Signer), branch.Seq)
		}
		if first != nil && second != nil && first.ID != second.ID && first.Op.IsMove() && second.Op.IsMove() {
			return Exhibit{Fork: &[2]*game.Entry{first, second}}
		}
	}
	if r.tap.forged != nil {
		return Exhibit{Forgery: r.tap.forged}
	}
	return Exhibit{Lie: r.tap.lie}
}

func recordAt(chain []*game.Entry, seq protocol.Seq) *game.Entry {
	if int(seq) > len(chain) {
		return nil
	}
	return chain[seq-1]
}
