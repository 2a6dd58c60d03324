package game

import (
	"bytes"
	"errors"
	"fmt"

	"pawnterm/protocol"
)

// Admission is what became of a record that was not rejected.
type Admission uint8

// The admissions.
const (
	Admitted  Admission = iota + 1
	Duplicate           // the game has it already
	Waiting             // a record that it names is missing
	Forked              // admitted, and it proves a fork or belongs to another branch of one
)

func (a Admission) String() string {
	return [...]string{"rejected", "admitted", "duplicate", "waiting", "forked"}[a]
}

// ErrLimit is the cause when something is refused only because there is too much of it.
var ErrLimit = errors.New("over the limit")

var errChainFull = fmt.Errorf("%w of %d records in a chain", ErrLimit, protocol.MaxRecords)

// Add takes a record in any order, and admits those that waited for it. An
// error means that the record is rejected; the verdict will list it.
func (g *Game) Add(signer protocol.Side, wire []byte) (Admission, error) {
	defer g.catchUp()
	c, err := g.candidate(signer, bytes.Clone(wire))
	if err != nil {
		return 0, err
	}
	return g.add(&c)
}

// Offer is Add for a live link: it keeps nothing of a record that waits or is rejected.
func (g *Game) Offer(signer protocol.Side, wire []byte) (Admission, error) {
	defer g.catchUp()
	c, err := g.parse(signer, bytes.Clone(wire))
	if err != nil {
		return 0, err
	}
	admission, err := g.consider(&c, nil)
	g.wake()
	return admission, err
}

func (g *Game) parse(signer protocol.Side, wire []byte) (candidate, error) {
	rec, err := protocol.ParseRecord(signer, wire)
	switch {
	case err != nil:
		return candidate{}, fmt.Errorf("it does not decode: %w", err)
	case rec.Seq > protocol.MaxRecords:
		return candidate{}, errChainFull
	}
	return candidate{Record: rec, wire: wire}, g.keyless[signer]
}

// candidate is parse that remembers a failure.
func (g *Game) candidate(signer protocol.Side, wire []byte) (candidate, error) {
	c, err := g.parse(signer, wire)
	return c, g.pool.reject(item{"record", signer, c.Seq}, wire, err)
}

func (g *Game) add(c *candidate) (Admission, error) {
	if known := g.pool.find(c); known != nil {
		return g.standing(known)
	}
	admission, err := g.consider(c, nil)
	if !c.settled {
		if full := g.pool.keep(*c); full != nil {
			return 0, full
		}
	}
	g.wake()
	return admission, err
}

// consider tries to admit a record. With a fork in the game it may have several
// sets of parents to choose from; given one, only the sets with it are tried.
func (g *Game) consider(c *candidate, given *Entry) (Admission, error) {
	if c.settled = g.hasWire(c.slot(), c.wire); c.settled {
		return Duplicate, nil
	}
	if from, ok := g.held.parentsAt(needs(&c.Record)); ok && (given == nil || from[given.Signer] == given) {
		if admission := g.attempt(c, from); c.settled {
			return admission, nil
		}
	}
	for from := range g.parentsOnBranches(c, given) {
		if admission := g.attempt(c, from); c.settled {
			return admission, nil
		}
	}
	return g.standing(c)
}

// standing is what a record that is not admitted amounts to for now.
func (g *Game) standing(c *candidate) (Admission, error) {
	if g.hasWire(c.slot(), withoutSig(c.wire)) {
		return Duplicate, nil
	}
	if _, waits := g.missing(c); waits {
		return Waiting, nil
	}
	if g.branches.exhausted() {
		return 0, errTooManyBranches
	}
	return 0, protocol.ErrSignature
}

func withoutSig(wire []byte) []byte { return wire[:len(wire)-len(protocol.Record{}.Sig)] }

// missing is a slot that a record waits for.
func (g *Game) missing(c *candidate) (slot, bool) {
	for side, seq := range needs(&c.Record) {
		if s := (slot{protocol.Side(side), seq}); seq > 0 && g.held.at(s) == nil && len(g.branches.at[s]) == 0 {
			return s, true
		}
	}
	return slot{}, false
}

// attempt admits a record, and settles it, if its signature fits these parents.
func (g *Game) attempt(c *candidate, from parents) Admission {
	e := g.entry(c.Record, from)
	head := e.Record.Head(e.context(g.genesis.Hash))
	header := head.Header(g.genesis.Hash)
	e.ID, e.Wire, e.bodyHash = header.ID(), c.wire, head.BodyHash
	if g.hasID(e) {
		return Duplicate
	}
	vouched := g.vouching && e.Unsigned() && g.held.extendedBy(e)
	if c.settled = vouched || g.verify(e.Signer, header[:], e.Sig) == nil; !c.settled {
		return 0
	}
	return g.admit(e)
}

// entry is an Entry that is not hashed yet.
func (g *Game) entry(rec protocol.Record, from parents) *Entry {
	e := newEntry(rec, from)
	if rec.Op.IsMove() {
		e.view = g.viewOf(e)
	}
	return e
}

// viewOf replays what the signer of a move knew.
func (g *Game) viewOf(e *Entry) *line {
	var known parents
	known[e.Signer], known[e.Signer.Other()] = e.parents[e.Signer], e.saw[e.Signer.Other()]
	t := g.views[e.Signer]
	if !g.held.holds(known) {
		return g.viewOnBranch(known)
	}
	t.seek(cut{known[protocol.White].seq(), known[protocol.Black].seq()})
	return t.line
}

func (g *Game) admit(e *Entry) Admission {
	before := g.evidence.forked()
	g.witnessRecord(e)
	onChain := g.held.extendedBy(e)
	if onChain {
		g.held.push(e)
	} else {
		g.branches.add(e)
	}
	g.recheckReceipts(e.slot())
	g.pool.announce(e)
	if !onChain || g.evidence.forked() != before {
		return Forked
	}
	return Admitted
}
