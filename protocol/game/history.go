package game

import (
	"pawnterm/clocks"
	"pawnterm/protocol"
)

// A node is a record in a history, with all that a step of replay reads.
type node struct {
	entry *Entry
	at    clocks.Millis
	seen  [2]protocol.Seq // by side; 0 for a player's own
	Ref
	rank rank
	// Counts over the chain, up to and including this record.
	acknowledged, payloads, moves, ends int32
}

// rank orders the records that are ready: the lowest goes first.
type rank uint8

const (
	rankVerdict rank = iota
	rankMove
	rankEnd
	rankOther
)

// sawOpponent is the seen of a player's record.
func (n *node) sawOpponent() protocol.Seq { return n.seen[n.Signer.Other()] }

func (n *node) readyAt(placed *cut) bool {
	return n.seen[protocol.White] <= placed[protocol.White] && n.seen[protocol.Black] <= placed[protocol.Black]
}

type chain struct {
	entries []*Entry
	nodes   []node // by seq; nodes[0] is the zero node
	// The seqs of three kinds of record. A payload is anything but an ACK.
	payloads, moves, ends []protocol.Seq
}

// A history is one chain for each signer, holding all that its records had seen.
type history struct {
	chains  [3]chain
	samples clocks.Samples
}

func newHistory(r *rules, room cut) *history {
	h := &history{samples: clocks.Samples{Rules: r.transit}}
	for side, n := range room {
		h.chains[side] = chain{entries: make([]*Entry, 0, n), nodes: make([]node, 1, n+1)}
	}
	return h
}

func (h *history) length() (c cut) {
	for side := range h.chains {
		c[side] = protocol.Seq(len(h.chains[side].entries))
	}
	return c
}

// at is the record in a slot, or nil.
func (h *history) at(s slot) *Entry {
	if entries := h.chains[s.signer].entries; s.seq > 0 && uint64(s.seq) <= uint64(len(entries)) {
		return entries[s.seq-1]
	}
	return nil
}

// parentsAt returns the records at a cut, if the history reaches that far.
func (h *history) parentsAt(c cut) (p parents, ok bool) {
	for _, side := range signers {
		if p[side] = h.at(slot{side, c[side]}); p[side].seq() != c[side] {
			return p, false
		}
	}
	return p, true
}

func (h *history) holds(p parents) bool {
	for _, e := range p {
		if e != nil && h.at(e.slot()) != e {
			return false
		}
	}
	return true
}

// extendedBy reports whether e follows its chain's last record, and names only records held.
func (h *history) extendedBy(e *Entry) bool {
	return e.Seq == h.length()[e.Signer]+1 && h.holds(e.parents)
}

// reaches reports whether the history has as many records as e had seen, of whatever branch.
func (h *history) reaches(e *Entry) bool {
	held := h.length()
	return e.saw[protocol.White].seq() <= held[protocol.White] && e.saw[protocol.Black].seq() <= held[protocol.Black]
}

func (h *history) push(e *Entry) {
	c := &h.chains[e.Signer]
	n := c.nodes[len(c.nodes)-1]
	n.entry, n.at, n.Ref, n.rank = e, e.latest, e.Ref(), rankOther
	n.seen = [2]protocol.Seq{e.saw[protocol.White].seq(), e.saw[protocol.Black].seq()}
	switch {
	case e.Signer == protocol.Arbiter:
		n.rank = rankVerdict
	case e.Op.IsMove():
		n.rank, n.moves, c.moves = rankMove, n.moves+1, append(c.moves, e.Seq)
	case e.Op == protocol.OpEnd:
		n.rank, n.ends, c.ends = rankEnd, n.ends+1, append(c.ends, e.Seq)
	}
	if e.Op != protocol.OpAck {
		n.payloads, c.payloads = n.payloads+1, append(c.payloads, e.Seq)
	}
	if e.Signer != protocol.Arbiter {
		h.sample(&n)
	}
	c.entries, c.nodes = append(c.entries, e), appendTightly(c.nodes, n)
}

// appendTightly grows a list by a quarter, not to twice its size: an arbiter holds a thousand games.
func appendTightly[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = append(make([]T, 0, len(list)+len(list)/4+1), list...)
	}
	return append(list, item)
}

// sample takes a transit sample for each record that n acknowledges.
func (h *history) sample(n *node) {
	sender := n.Signer.Other()
	sent := &h.chains[sender]
	for covered := sent.nodes[n.seen[sender]].payloads; n.acknowledged < covered; n.acknowledged++ {
		h.samples.Append(int(sender), n.at-sent.nodes[sent.payloads[n.acknowledged]].at)
	}
}

// pop undoes the last push, which was of this signer.
func (h *history) pop(signer protocol.Side) {
	c := &h.chains[signer]
	c.entries, c.nodes = c.entries[:len(c.entries)-1], c.nodes[:len(c.nodes)-1]
	n := &c.nodes[len(c.nodes)-1]
	c.payloads, c.moves, c.ends = c.payloads[:n.payloads], c.moves[:n.moves], c.ends[:n.ends]
	if signer != protocol.Arbiter {
		h.samples.Truncate(int(signer.Other()), int(n.acknowledged))
	}
}
