package game

import "pawnterm/protocol"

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
	// An online game's clocks come from all its receipts, until the arbiter states
	// them. And only a game with unsigned records is excused the gap.
	clocksKnown := !g.rules.online() || g.main.clocksRuled
	unsigned := len(c.Chains[protocol.White]) > 1 || len(c.Chains[protocol.Black]) > 1
	if n := len(c.Report.Receipts); n > 1 && clocksKnown && unsigned {
		c.Report.Receipts = c.Report.Receipts[n-1:]
	}
	return c.Bytes()
}
