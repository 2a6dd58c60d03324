package game

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"

	"pawnterm/protocol"
)

// A record does not say which branch of a fork it builds on, so each has to be
// tried, and a forker could ask for any number of tries. They are rationed, in
// steps of replay. Nothing is spent until a fork is proven, and the records
// that name only the chains held never draw on the ration.
const (
	branchRation = 12_000_000
	attemptCost  = 500
	// Finding a window's floor takes about a step for this many samples.
	samplesPerStep = 32
)

var errTooManyBranches = fmt.Errorf("%w on the work of following a fork's branches", ErrLimit)

// branches holds the admitted records that are not in the history held.
type branches struct {
	at map[slot][]*Entry
	// A forker can fill one slot with thousands, so duplicates are looked up.
	ids   map[protocol.Hash]bool
	wires map[signersWire]bool // each with and without its signature
	spent int
}

type signersWire struct {
	signer protocol.Side
	wire   string
}

func (b *branches) add(e *Entry) {
	if b.at == nil {
		b.at, b.ids, b.wires = map[slot][]*Entry{}, map[protocol.Hash]bool{}, map[signersWire]bool{}
	}
	b.at[e.slot()] = append(b.at[e.slot()], e)
	b.ids[e.ID] = true
	b.wires[signersWire{e.Signer, string(e.Wire)}] = true
	b.wires[signersWire{e.Signer, string(withoutSig(e.Wire))}] = true
}

// hasID reports whether a record with e's id is admitted.
func (g *Game) hasID(e *Entry) bool {
	return g.held.at(e.slot()).id() == e.ID || g.branches.ids[e.ID]
}

// hasWire reports whether a record is admitted with these bytes, which may lack the signature.
func (g *Game) hasWire(s slot, wire []byte) bool {
	if e := g.held.at(s); e != nil && bytes.HasPrefix(e.Wire, wire) {
		return true
	}
	return len(g.branches.at[s]) > 0 && g.branches.wires[signersWire{s.signer, string(wire)}]
}

func (b *branches) exhausted() bool { return b.spent > branchRation }

func (b *branches) spend(steps int) bool {
	b.spent = min(b.spent+steps, branchRation+1)
	return !b.exhausted()
}

// Branches lists the admitted records that are on no Chain, by signer and seq.
// Only a fork makes any.
func (g *Game) Branches() []*Entry {
	all := slices.Concat(slices.Collect(maps.Values(g.branches.at))...)
	slices.SortFunc(all, compareEntries)
	return all
}

func compareEntries(a, b *Entry) int {
	return cmp.Or(cmp.Compare(a.Signer, b.Signer), cmp.Compare(a.Seq, b.Seq), bytes.Compare(a.ID[:], b.ID[:]))
}

// versions yields every admitted record in a slot.
func (g *Game) versions(s slot) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		if e := g.held.at(s); e != nil && !yield(e) {
			return
		}
		for _, e := range g.branches.at[s] {
			if !yield(e) {
				return
			}
		}
	}
}

// parentsOnBranches lists the sets of parents that a record could have outside
// the history held, as far as the ration goes.
func (g *Game) parentsOnBranches(c *candidate, given *Entry) iter.Seq[parents] {
	return func(yield func(parents) bool) {
		if len(g.branches.at) == 0 || g.branches.exhausted() {
			return
		}
		choices := g.parentChoices(c, given)
		white, black, arbiter := choices[protocol.White], choices[protocol.Black], choices[protocol.Arbiter]
		for i := range int64(len(white)) * int64(len(black)) * int64(len(arbiter)) {
			w, b := int64(len(white)), int64(len(black))
			from := parents{white[i%w], black[i/w%b], arbiter[i/w/b]}
			if !g.held.holds(from) && (!g.branches.spend(attemptCost) || !yield(from)) {
				return
			}
		}
	}
}

func (g *Game) parentChoices(c *candidate, given *Entry) (choices [3][]*Entry) {
	for side, seq := range needs(&c.Record) {
		switch s := (slot{protocol.Side(side), seq}); {
		case seq == 0:
			choices[side] = []*Entry{nil}
		case given != nil && given.slot() == s:
			choices[side] = []*Entry{given}
		default:
			choices[side] = slices.Collect(g.versions(s))
		}
		g.branches.spend(len(choices[side]))
	}
	return choices
}

// viewOnBranch replays the chains that end in these records from the start.
func (g *Game) viewOnBranch(tips parents) *line {
	h := weave(g.rules, tips, (*history).reaches)
	t := newTimeline(g.rules, h)
	t.seek(h.length())
	perRecord := 2 + g.rules.transit.Window/samplesPerStep
	g.branches.spend(perRecord * int(tips[protocol.White].seq()+tips[protocol.Black].seq()))
	return t.line
}

// weave makes a history of the chains that end in tips, as far as they fit together.
func weave(r *rules, tips parents, fits func(*history, *Entry) bool) *history {
	var room cut
	var chains [3][]*Entry
	for side, tip := range tips {
		room[side], chains[side] = tip.seq(), make([]*Entry, tip.seq())
		for e := tip; e != nil; e = e.parents[side] {
			chains[side][e.Seq-1] = e
		}
	}
	h := newHistory(r, room)
	for grew := true; grew; {
		grew = false
		for side := range chains {
			for ; len(chains[side]) > 0 && fits(h, chains[side][0]); chains[side] = chains[side][1:] {
				h.push(chains[side][0])
				grew = true
			}
		}
	}
	return h
}
