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
		chain := w.rogue.Game().Chain(frame.Signer)
		if int(record.Seq) > len(chain) {
			w.forged = &record
			return
		}
		e, now := chain[record.Seq-1], w.rogue.Time()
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
	chains, branches := l.honest.Table().Chains, l.honest.Table().Branches
	if g := l.ruling(); g != nil && len(branches) == 0 {
		branches = g.Branches()
	}
	for _, other := range branches {
		versions := []*game.Entry{other}
		for _, chain := range [][]*game.Entry{chains[other.Signer], l.rulingChain(other.Signer)} {
			if int(other.Seq) <= len(chain) && chain[other.Seq-1].ID != other.ID {
				versions = append(versions, chain[other.Seq-1])
			}
		}
		if len(versions) > 1 && other.Op.IsMove() && versions[1].Op.IsMove() {
			// ada's device has the say on which came first.
			if ours := chains[other.Signer]; int(other.Seq) <= len(ours) && ours[other.Seq-1].ID == other.ID {
				return Exhibit{Fork: &[2]*game.Entry{other, versions[1]}}
			}
			return Exhibit{Fork: &[2]*game.Entry{versions[1], other}}
		}
	}
	if r.tap.forged != nil {
		return Exhibit{Forgery: r.tap.forged}
	}
	return Exhibit{Lie: r.tap.lie}
}

func (l *lab) rulingChain(signer protocol.Side) []*game.Entry {
	if g := l.ruling(); g != nil {
		return g.Chain(signer)
	}
	return nil
}
