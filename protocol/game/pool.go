package game

import (
	"fmt"

	"pawnterm/protocol"
)

// A candidate is a record that decodes.
type candidate struct {
	protocol.Record
	wire    []byte
	settled bool // admitted, or the very bytes of a record that is
}

func (c *candidate) slot() slot { return slot{c.Signer, c.Seq} }

// An item is what a rejection is about. Its seq is 0 where that can't be read.
type item struct {
	kind   string
	signer protocol.Side
	seq    protocol.Seq
}

// nobody is the signer of what is too damaged to name one.
const nobody = protocol.Arbiter + 1

type poolKey struct {
	signer protocol.Side
	kind   string
	digest protocol.Hash
}

type refusal struct {
	item
	cause error
}

// The pool keeps what is not admitted. A record that fails to verify stays
// with those that wait, since it may belong to a branch that is yet to come.
type pool struct {
	candidates map[poolKey]*candidate
	waiters    map[slot][]*candidate // by each slot that they name
	news       []*Entry              // admitted, and their waiters not yet woken
	refused    map[poolKey]refusal   // for good
}

var errPoolFull = fmt.Errorf("%w of %d records that are not admitted", ErrLimit, protocol.MaxReportEntries)

func keyOf(c *candidate) poolKey { return poolKey{signer: c.Signer, digest: protocol.Sum(c.wire)} }

func (p *pool) find(c *candidate) *candidate {
	if len(p.candidates) == 0 {
		return nil
	}
	return p.candidates[keyOf(c)]
}

func (p *pool) keep(c candidate) error {
	if len(p.candidates) >= protocol.MaxReportEntries {
		return errPoolFull
	}
	if p.candidates == nil {
		p.candidates, p.waiters = map[poolKey]*candidate{}, map[slot][]*candidate{}
	}
	p.candidates[keyOf(&c)] = &c
	for side, seq := range needs(&c.Record) {
		if s := (slot{protocol.Side(side), seq}); seq > 0 {
			p.waiters[s] = append(p.waiters[s], &c)
		}
	}
	return nil
}

// reject notes a failure for the verdict, and returns it. A nil cause is none.
func (p *pool) reject(what item, data []byte, cause error) error {
	if cause == nil || len(p.refused) >= protocol.MaxReportEntries {
		return cause
	}
	if p.refused == nil {
		p.refused = map[poolKey]refusal{}
	}
	p.refused[poolKey{what.signer, what.kind, protocol.Sum(data)}] = refusal{what, cause}
	return cause
}

func (p *pool) announce(e *Entry) {
	if len(p.waiters[e.slot()]) > 0 {
		p.news = append(p.news, e)
	}
}

// wake tries again the records that name a slot which has a new record.
func (g *Game) wake() {
	p := &g.pool
	for len(p.news) > 0 {
		e := p.news[0]
		p.news = p.news[1:]
		onChain := g.held.at(e.slot()) == e
		for _, c := range p.waiters[e.slot()] {
			if !onChain && !g.branches.spend(1) {
				break
			}
			if !c.settled {
				g.retry(c, e)
			}
		}
	}
}

func (g *Game) retry(c *candidate, given *Entry) {
	// A record that fails again stays in the pool, where the verdict finds it.
	if _, _ = g.consider(c, given); c.settled {
		delete(g.pool.candidates, keyOf(c))
	}
}
