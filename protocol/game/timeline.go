package game

import (
	"pawnterm/protocol"
)

// markEvery is the number of steps between snapshots, and so the most that a
// rewind goes back further than it must.
const markEvery = 32

// A timeline is the replay of a history's records up to some bounds.
type timeline struct {
	table
	rules   *rules
	history *history
	bounds  cut
	// withoutVerdicts makes every record of the arbiter void.
	withoutVerdicts bool

	marks []table // the first is the start of the game
	voids []voided
	peeks []peek

	work      int // steps and peeks so far, repeats included
	onTransit func(Transit)
}

type voided struct {
	Ref
	why void
}

func newTimeline(r *rules, h *history) *timeline {
	first := firstTable(r)
	return &timeline{table: first, rules: r, history: h, marks: []table{first}}
}

// seek makes the timeline the replay of the records within bounds.
func (t *timeline) seek(bounds cut) {
	if bounds != t.bounds {
		peeks := t.peeksThatHold(&bounds)
		t.rewind(func(s *table) bool { return s.peekCount <= peeks && t.leadsTo(s, &bounds) })
		t.bounds = bounds
	}
	for k := t.next(); k != nil; k = t.next() {
		t.place(k)
	}
}

// rewind goes back to the newest snapshot that is still true.
func (t *timeline) rewind(holds func(*table) bool) {
	if holds(&t.table) {
		return
	}
	newest := len(t.marks) - 1
	for newest > 0 && !holds(&t.marks[newest]) {
		newest--
	}
	t.table, t.marks = t.marks[newest], t.marks[:newest+1]
	t.voids, t.peeks = t.voids[:t.voidCount], t.peeks[:t.peekCount]
}

// leadsTo reports whether the order under new bounds passes through a snapshot.
// It does if the snapshot lies within them, and no record that they add was
// ready to compete for any step before it.
func (t *timeline) leadsTo(s *table, bounds *cut) bool {
	if s.steps == 0 {
		return true
	}
	before := s.placed
	before[s.lastSigner]--
	for side, old := range t.bounds {
		if s.placed[side] > bounds[side] {
			return false
		}
		if bounds[side] > old && before[side] == old && t.history.chains[side].nodes[old+1].readyAt(&before) {
			return false
		}
	}
	return true
}

// next is the record that the canonical order places now, or nil at the end.
func (t *timeline) next() (first *node) {
	for side := range t.bounds {
		if t.placed[side] == t.bounds[side] {
			continue
		}
		k := &t.history.chains[side].nodes[t.placed[side]+1]
		if k.readyAt(&t.placed) && (first == nil || k.rank < first.rank) {
			first = k
		}
	}
	return first
}

func (t *timeline) place(k *node) void {
	t.placed[k.Signer], t.lastSigner = k.Seq, k.Signer
	if k.Signer != protocol.Arbiter {
		t.acknowledge(k)
	}
	why := t.apply(k)
	if why != valid {
		t.voids = append(t.voids, voided{k.Ref, why})
		t.voidCount++
	}
	t.work++
	if t.steps++; t.steps%markEvery == 0 {
		t.marks = appendTightly(t.marks, t.table)
	}
	return why
}

func (t *timeline) acknowledge(k *node) {
	if !t.started && k.Signer == t.mover && k.sawOpponent() >= t.awaited {
		t.started, t.start = true, k.at
	}
	if t.rules.online() {
		return
	}
	sender := k.Signer.Other()
	for i := t.history.chains[k.Signer].nodes[k.Seq-1].acknowledged; i < k.acknowledged; i++ {
		t.takeSample(sender, int(i))
	}
}

func (t *timeline) takeSample(sender protocol.Side, i int) {
	seq := t.history.chains[sender].payloads[i]
	charged := t.phase == Running || t.endedByMoveOf(sender) && t.endedBy.Seq == seq && !t.closed()
	excess := t.transit.Take(&t.history.samples, int(sender), charged)
	if charged && t.transit.Overdrawn() {
		t.suspend()
	}
	if t.onTransit != nil {
		t.onTransit(Transit{
			Of: t.history.chains[sender].nodes[seq].Ref, Sample: t.history.samples.At(int(sender), i),
			Floor: t.transit.Floors()[sender], Excess: excess, Collected: t.transit.Settling(),
		})
	}
}
