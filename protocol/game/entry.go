package game

import (
	"pawnterm/clocks"
	"pawnterm/keys"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

var (
	players = [...]protocol.Side{protocol.White, protocol.Black}
	signers = [...]protocol.Side{protocol.White, protocol.Black, protocol.Arbiter}
)

// A cut is a number of records from each signer.
type cut = [3]protocol.Seq

// A slot is a place in a chain. Only a fork puts two records in one.
type slot struct {
	signer protocol.Side
	seq    protocol.Seq
}

// parents are the records that a record's body names, by signer: its signer's
// previous one, and those it had seen. Nil is none.
type parents [3]*Entry

// Entry is an admitted record. It never changes.
type Entry struct {
	protocol.Record
	ID   protocol.Hash
	Wire []byte

	bodyHash protocol.Hash
	parents  parents
	// Within a chain, at and seen count as the highest so far.
	latest clocks.Millis
	saw    [2]*Entry
	view   *line // for a move: the board in its signer's view
}

func newEntry(rec protocol.Record, from parents) *Entry {
	e := &Entry{Record: rec, parents: from, latest: rec.At}
	if prev := from[rec.Signer]; prev != nil {
		e.latest, e.saw = max(rec.At, prev.latest), prev.saw
	}
	for _, side := range players {
		if side != rec.Signer && from[side].seq() >= e.saw[side].seq() {
			e.saw[side] = from[side]
		}
	}
	return e
}

// Head is the record's signed header.
func (e *Entry) Head() protocol.Head {
	return protocol.Head{Signer: e.Signer, Seq: e.Seq, BodyHash: e.bodyHash, Sig: e.Sig}
}

// Ref names the record.
func (e *Entry) Ref() Ref { return Ref{e.Signer, e.Seq, e.Op} }

// Played is the move that a record makes on its signer's own board, and the position after it.
func (e *Entry) Played() (san string, after *board.Position, ok bool) {
	if e.view == nil {
		return "", nil, false
	}
	if after, ok = e.view.position.Play(e.Op); !ok {
		return "", nil, false
	}
	move, _ := after.LastMove()
	return e.view.position.SAN(move), after, true
}

// Unsigned reports whether the record came from a compact game, with zeros for
// a signature. A later record of its chain vouches for it.
func (e *Entry) Unsigned() bool { return unsigned(&e.Record) }

func unsigned(rec *protocol.Record) bool { return rec.Sig == keys.Signature{} }

func (e *Entry) slot() slot { return slot{e.Signer, e.Seq} }

func (e *Entry) seq() protocol.Seq {
	if e == nil {
		return 0
	}
	return e.Seq
}

func (e *Entry) id() protocol.Hash {
	if e == nil {
		return protocol.Hash{}
	}
	return e.ID
}

// context is the part of the body that the receiver rebuilds.
func (e *Entry) context(genesis protocol.Hash) protocol.Context {
	c := protocol.Context{Prev: genesis}
	if prev := e.parents[e.Signer]; prev != nil {
		c.Prev = prev.ID
	}
	if e.Signer == protocol.Arbiter {
		c.SeenID, c.SeenBlackID = e.parents[protocol.White].id(), e.parents[protocol.Black].id()
	} else {
		c.SeenID = e.parents[e.Signer.Other()].id()
	}
	if e.view != nil {
		c.Ply, c.Legal = e.view.position.Ply()+1, len(e.view.position.Legal())
	}
	return c
}

// needs is where a record's parents are.
func needs(rec *protocol.Record) (c cut) {
	if rec.Signer == protocol.Arbiter {
		c[protocol.White], c[protocol.Black] = rec.Seen, rec.SeenBlack
	} else {
		c[rec.Signer.Other()] = rec.Seen
	}
	c[rec.Signer] = rec.Seq - 1
	return c
}
