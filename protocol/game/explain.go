package game

import (
	"pawnterm/clocks"
	"pawnterm/protocol"
)

// Step is one record's turn in a replay.
type Step struct {
	Entry    *Entry
	Transits []Transit // of the records that it acknowledges
	Void     string    // why it has no effect; "" if it is valid
	State    State     // after it, leaving forks aside
}

// Transit is one sample of how long a record was on its way.
type Transit struct {
	Of        Ref
	Sample    clocks.Millis // includes the offset between the two clocks
	Floor     clocks.Millis
	Excess    clocks.Millis // for the sample that closes a settle, that of all it collected
	Collected bool          // by an open settle, and not charged yet
}

// Played is the move that the step put on the board, if it did.
func (s Step) Played() (Ply, bool) {
	if last := s.State.last; last == nil || last.by != s.Entry {
		return Ply{}, false
	}
	return s.State.LastPly()
}

// Explain replays the game from the start, and tells every step.
func (g *Game) Explain() []Step {
	shown := g.shown()
	t := newTimeline(g.rules, shown.history)
	t.bounds, t.withoutVerdicts = shown.history.length(), shown.withoutVerdicts
	var transits []Transit
	t.onTransit = func(transit Transit) { transits = append(transits, transit) }

	steps := make([]Step, 0, t.bounds[protocol.White]+t.bounds[protocol.Black]+t.bounds[protocol.Arbiter])
	for k := t.next(); k != nil; k = t.next() {
		transits = nil
		why := t.place(k)
		steps = append(steps, Step{Entry: k.entry, Transits: transits, Void: why.String(), State: t.state()})
	}
	return steps
}

// Order puts chains in the canonical order, and checks nothing else about them.
// It leaves out the records that have seen one which is not there.
func Order(chains [3][]protocol.Record) (order []protocol.Record) {
	var tips parents
	for side, records := range chains {
		for i, rec := range records {
			var from parents
			rec.Signer, rec.Seq = protocol.Side(side), protocol.Seq(i+1)
			for other, seq := range needs(&rec) {
				from[other] = &Entry{Record: protocol.Record{Seq: seq}}
			}
			from[side] = tips[side]
			tips[side] = newEntry(rec, from)
		}
	}
	r := newRules(protocol.Terms{Profile: protocol.Profile{SampleWindow: 1}})
	t := newTimeline(r, weave(r, tips, (*history).reaches))
	t.bounds = t.history.length()
	for k := t.next(); k != nil; k = t.next() {
		t.placed[k.Signer]++
		order = append(order, k.entry.Record)
	}
	return order
}
