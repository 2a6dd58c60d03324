package game

import (
	"slices"

	"pawnterm/protocol"
)

// Report is all that the game has admitted, the evidence of forks included.
func (g *Game) Report() protocol.Report {
	r := protocol.Report{Genesis: g.genesis.Bytes}
	for _, e := range slices.Concat(g.Chain(protocol.White), g.Chain(protocol.Black), g.Chain(protocol.Arbiter), g.Branches()) {
		r.Records[e.Signer] = append(r.Records[e.Signer], e.Wire)
	}
	for _, receipt := range g.Receipts() {
		r.Receipts = append(r.Receipts, receipt.Bytes())
	}
	for s, heads := range g.evidence.heads {
		for _, head := range heads {
			if e := g.held.at(s); e == nil || e.ID != head.id {
				r.Heads = append(r.Heads, head.Bytes())
			}
		}
	}
	r.Heads = distinct(r.Heads)
	for _, t := range g.evidence.players {
		for _, beat := range t.beats {
			r.Heartbeats = append(r.Heartbeats, beat.Bytes())
		}
	}
	// A player who floods its opponent with evidence must not make the report unreadable.
	if entryCount(&r) >= protocol.MaxReportEntries-spareEntries {
		r.Heads, r.Heartbeats = g.ForkEvidence()
	}
	if entryCount(&r) >= protocol.MaxReportEntries-spareEntries {
		for _, side := range signers {
			r.Records[side] = r.Records[side][:len(g.Chain(side))]
		}
	}
	return r
}

// spareEntries allows for the punctuation that ParseReport counts as entries.
const spareEntries = 16

func entryCount(r *protocol.Report) int {
	records := len(r.Records[protocol.White]) + len(r.Records[protocol.Black]) + len(r.Records[protocol.Arbiter])
	return records + len(r.Receipts) + len(r.Heads) + len(r.Heartbeats)
}
