package game

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"pawnterm/keys"
	"pawnterm/protocol"
)

// Replay judges a report. It fails only for a bad genesis or certificate; the
// verdict lists whatever else is rejected. The game keeps the report's bytes.
func Replay(report protocol.Report, options Options) (*Game, error) {
	genesis, err := protocol.ParseGenesis(report.Genesis)
	if err != nil {
		return nil, fmt.Errorf("genesis: %w", err)
	}
	g := New(genesis, options)
	if err := g.checkCertificates(options.Issuers); err != nil {
		return nil, err
	}
	// Nearly every report is sound, so the first reading trusts each signature
	// and checks them all at its end. The next, if need be, finds the bad ones.
	// The last is for a compact game whose final signatures vouch for nothing.
	if g.read(report, &keys.Batch{}, options.Compact) {
		return g, nil
	}
	if g = New(genesis, options); g.read(report, nil, options.Compact) {
		return g, nil
	}
	g = New(genesis, options)
	g.read(report, nil, false)
	return g, nil
}

func (g *Game) checkCertificates(issuers protocol.Issuers) error {
	if g.keys[protocol.Arbiter] != nil {
		return nil // it is the issuer of both
	}
	for _, side := range players {
		if err := issuers.Verify(g.genesis.Players[side]); errors.Is(err, protocol.ErrSignature) {
			return fmt.Errorf("genesis: %s: %w; if another arbiter issued it, name that one's key with --trust", side, err)
		}
	}
	return nil
}

// read adds a report to a new game, and reports whether the trust that it
// placed in the batch and in unsigned records was justified.
func (g *Game) read(report protocol.Report, batch *keys.Batch, vouching bool) bool {
	var lists [3][]*candidate
	var room cut
	for _, side := range signers {
		lists[side] = g.candidates(side, report.Records[side])
		room[side] = protocol.Seq(len(lists[side]))
		if batch != nil && contested(lists[side]) {
			batch = nil // one of the two is likely to be bad, and would make it all be read twice
		}
	}
	g.hold(newHistory(g.rules, room))
	g.batch, g.vouching = batch, vouching
	g.readRecords(lists)
	g.readEvidence(report)
	g.batch, g.vouching = nil, false

	for _, side := range signers {
		if last := g.held.at(slot{side, g.held.length()[side]}); last != nil && last.Unsigned() {
			return false
		}
	}
	if batch != nil && !batch.Verify() {
		return false
	}
	if len(g.branches.at) > 0 && !g.Unsigned() {
		g.adoptCanonical()
	}
	g.catchUp()
	return true
}

// candidates decodes a list and sorts it, so that its order has no effect even at the limits.
func (g *Game) candidates(signer protocol.Side, wires [][]byte) []*candidate {
	store, list := make([]candidate, 0, len(wires)), make([]*candidate, 0, len(wires))
	for _, wire := range wires {
		if c, err := g.candidate(signer, wire); err == nil {
			store = append(store, c)
			list = append(list, &store[len(store)-1])
		}
	}
	slices.SortFunc(list, func(a, b *candidate) int {
		if order := cmp.Or(cmp.Compare(a.Seq, b.Seq), cmp.Compare(a.Seen, b.Seen)); order != 0 {
			return order
		}
		return bytes.Compare(a.wire, b.wire)
	})
	return slices.CompactFunc(list, func(a, b *candidate) bool { return bytes.Equal(a.wire, b.wire) })
}

func contested(sorted []*candidate) bool {
	for i := 1; i < len(sorted); i++ {
		if sorted[i].Seq == sorted[i-1].Seq {
			return true
		}
	}
	return false
}

func (g *Game) readRecords(lists [3][]*candidate) {
	var rivals [3][]*candidate
	if g.vouching {
		for side, list := range lists {
			lists[side], rivals[side] = splitRivals(list)
		}
	}
	g.interleave(lists)
	g.interleave(rivals)
}

// splitRivals sets aside the signed records that share a seq with an unsigned
// one, which can be admitted only as the next of its chain.
func splitRivals(list []*candidate) (first, rivals []*candidate) {
	if !contested(list) {
		return list, nil
	}
	taken := map[protocol.Seq]bool{}
	for _, c := range list {
		taken[c.Seq] = taken[c.Seq] || unsigned(&c.Record)
	}
	for _, c := range list {
		if taken[c.Seq] && !unsigned(&c.Record) {
			rivals = append(rivals, c)
		} else {
			first = append(first, c)
		}
	}
	return first, rivals
}

// interleave adds the records so that, in a sound report, none has to wait.
func (g *Game) interleave(lists [3][]*candidate) {
	for {
		next := -1
		for side, list := range lists {
			if len(list) == 0 {
				continue
			}
			next = side
			if _, waits := g.missing(list[0]); !waits {
				break
			}
		}
		if next < 0 {
			return
		}
		c := lists[next][0]
		lists[next] = lists[next][1:]
		if _, err := g.add(c); errors.Is(err, errPoolFull) {
			_ = g.pool.reject(item{"record", c.Signer, c.Seq}, c.wire, err)
		}
	}
}

// readEvidence drops the errors of what it adds, since the verdict lists them.
func (g *Game) readEvidence(report protocol.Report) {
	readEach(g, "head", report.Heads, protocol.ParseHead, g.addHead)
	readEach(g, "heartbeat", report.Heartbeats, protocol.ParseHeartbeat, g.AddHeartbeat)
	var checked []*receipt
	for _, data := range distinct(report.Receipts) {
		if r, err := g.checkReceipt(data); err == nil {
			checked = append(checked, r)
		}
	}
	slices.SortFunc(checked, compareReceipts)
	for _, r := range checked {
		_ = g.addReceipt(r)
	}
}

func readEach[T protocol.Head | protocol.Heartbeat](g *Game, kind string, list [][]byte, parse func([]byte) (T, error), add func(T) error) {
	for _, data := range distinct(list) {
		parsed, err := parse(data)
		if err == nil {
			_ = add(parsed)
			continue
		}
		signer := nobody
		if len(data) > 0 {
			signer = protocol.Side(data[0])
		}
		_ = g.pool.reject(item{kind: kind, signer: signer}, data, fmt.Errorf("it does not decode: %w", err))
	}
}

func distinct(list [][]byte) [][]byte {
	list = slices.Clone(list)
	slices.SortFunc(list, bytes.Compare)
	return slices.CompactFunc(list, bytes.Equal)
}
