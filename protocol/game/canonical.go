package game

import (
	"slices"

	"pawnterm/protocol"
)

// The history held follows the branch that came first, which is the one that a
// live device played. A verdict may not depend on that, so it shows the
// canonical branch: for each player the longest that the opponent had seen.

// shown is the replay of the canonical branch.
func (g *Game) shown() *timeline {
	if len(g.branches.at) == 0 {
		return g.main
	}
	h := g.canonical(g.admitted())
	return (&replays{ruled: newTimeline(g.rules, h)}).seek(h.length())
}

// adoptCanonical makes the canonical branch the one held.
func (g *Game) adoptCanonical() {
	all := g.admitted()
	g.hold(g.canonical(all))
	g.branches = branches{spent: g.branches.spent}
	for _, e := range all {
		if g.held.at(e.slot()) != e {
			g.branches.add(e)
		}
	}
}

// admitted lists every record by signer, seq and id.
func (g *Game) admitted() []*Entry {
	all := slices.Concat(g.Chain(protocol.White), g.Chain(protocol.Black), g.Chain(protocol.Arbiter), g.Branches())
	slices.SortFunc(all, compareEntries)
	return all
}

func (g *Game) canonical(all []*Entry) *history {
	white := furthest(all, protocol.White, furthest(all, protocol.Black, nil))
	tips := parents{white, furthest(all, protocol.Black, white), furthest(all, protocol.Arbiter, nil)}
	return weave(g.rules, tips, (*history).extendedBy)
}

// furthest is a signer's highest record, among those that continue what the witness had seen.
func furthest(all []*Entry, signer protocol.Side, witness *Entry) (tip *Entry) {
	if witness != nil {
		tip = witness.saw[signer]
	}
	continues := map[*Entry]bool{tip: true}
	for _, e := range all {
		if e.Signer != signer || !continues[e.parents[signer]] {
			continue
		}
		if continues[e] = true; e.Seq > tip.seq() {
			tip = e
		}
	}
	return tip
}
