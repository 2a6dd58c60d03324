package game

import (
	"sort"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

// A peek is a question about records that are not placed yet. A timeline keeps
// those it asked, because other bounds may change the answers.
type peek struct {
	question question
	answer   answer
	by       Ref          // the claim or the CANCEL
	subject  protocol.Seq // askIgnored: the opponent's record. askDefence: the one that gave the turn.
	deadline clocks.Millis
}

type question uint8

const (
	askIgnored question = iota // does the signer never acknowledge the subject?
	askDefence                 // steps 4 and 5 of a claim
)

type answer uint8

const (
	nothingFound answer = iota
	ignored
	crossedInTime
	thoughtItOver
)

func (t *timeline) peek(p peek) answer {
	p.answer = t.history.answer(&p, &t.bounds)
	t.peeks = append(t.peeks, p)
	t.peekCount++
	return p.answer
}

// peeksThatHold counts the peeks, from the first, whose answers stay the same under new bounds.
func (t *timeline) peeksThatHold(bounds *cut) int {
	for i := range t.peeks {
		t.work++
		if p := &t.peeks[i]; p.by.Seq > bounds[p.by.Signer] || t.history.answer(p, bounds) != p.answer {
			return i
		}
	}
	return len(t.peeks)
}

func (h *history) answer(p *peek, bounds *cut) answer {
	k := &h.chains[p.by.Signer].nodes[p.by.Seq]
	if p.question == askDefence {
		return h.defence(k, p, bounds)
	}
	if h.everAcknowledged(k, bounds) < p.subject {
		return ignored
	}
	return nothingFound
}

// everAcknowledged is the seen of the next END after k or, with none, of the chain's last record.
func (h *history) everAcknowledged(k *node, bounds *cut) protocol.Seq {
	c, last := &h.chains[k.Signer], bounds[k.Signer]
	if int(k.ends) < len(c.ends) {
		last = min(last, c.ends[k.ends])
	}
	return c.nodes[last].sawOpponent()
}

// defence looks through the accused's records. Neither at nor seen falls along
// a chain, so of each kind only the first that is late enough can matter.
func (h *history) defence(claim *node, p *peek, bounds *cut) answer {
	accused := claim.Signer.Other()
	c, last := &h.chains[accused], bounds[accused]
	crossesInTime := func(seq protocol.Seq) bool {
		return seq <= last && c.nodes[seq].sawOpponent() < claim.Seq && c.nodes[seq].at <= p.deadline
	}
	if crossesInTime(claim.sawOpponent() + 1) {
		unseen := c.moves[c.nodes[h.everAcknowledged(claim, bounds)].moves:]
		if len(unseen) > 0 && crossesInTime(unseen[0]) {
			return ignored
		}
		return crossedInTime
	}
	ends := c.ends[:c.nodes[last].ends]
	i := sort.Search(len(ends), func(i int) bool { return c.nodes[ends[i]].sawOpponent() >= p.subject })
	if i < len(ends) && c.nodes[ends[i]].sawOpponent() < claim.Seq {
		return thoughtItOver
	}
	return nothingFound
}
