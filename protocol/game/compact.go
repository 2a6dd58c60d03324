package game

import (
	"errors"
	"slices"

	"pawnterm/protocol"
)

// Compact is the game in its smallest form that gives the same verdict. Read it
// with protocol.ParseCompact and Options.Compact.
func (g *Game) Compact() []byte {
	c := protocol.Compact{Report: g.Report()}
	// Without its signature, nothing says which branch of a fork a record builds on.
	if len(g.branches.at) == 0 || g.Unsigned() {
		for _, side := range players {
			for _, e := range g.Chain(side) {
				c.Chains[side] = append(c.Chains[side], e.Record)
			}
			c.Report.Records[side] = c.Report.Records[side][len(c.Chains[side]):]
		}
	}
	c.Report.Heads, c.Report.Heartbeats = g.ForkEvidence()
	// An online game's clocks come from all its receipts, until the arbiter states them.
	if n := len(c.Report.Receipts); n > 1 && (!g.rules.online() || g.main.endedBy.Op == protocol.OpVerdictResult) {
		c.Report.Receipts = c.Report.Receipts[n-1:]
	}
	return c.Bytes()
}

// Union is the game with all that two copies of it have admitted. Where one has
// a record's signature and the other does not, the union has it.
func Union(a, b *Game, issuers protocol.Issuers) (*Game, error) {
	if a.genesis.Hash != b.genesis.Hash {
		return nil, errors.New("these are two different games")
	}
	ours, theirs := a.Report(), b.Report()
	both := protocol.Report{
		Genesis:    ours.Genesis,
		Receipts:   slices.Concat(ours.Receipts, theirs.Receipts),
		Heads:      slices.Concat(ours.Heads, theirs.Heads),
		Heartbeats: slices.Concat(ours.Heartbeats, theirs.Heartbeats),
	}
	best := map[protocol.Hash]*Entry{}
	for _, e := range slices.Concat(a.admitted(), b.admitted()) {
		if held := best[e.ID]; held == nil || held.Unsigned() {
			best[e.ID] = e
		}
	}
	for _, e := range best {
		both.Records[e.Signer] = append(both.Records[e.Signer], e.Wire)
	}
	g, err := Replay(both, Options{Issuers: issuers, Compact: a.Unsigned() || b.Unsigned()})
	if err == nil && len(g.admitted()) < len(best) && (a.Unsigned() || b.Unsigned()) {
		return nil, errors.New("the two compact games are different branches of a fork; only a full report of one can be merged with the other")
	}
	return g, err
}
