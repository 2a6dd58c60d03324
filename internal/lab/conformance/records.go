package conformance

import (
	"fmt"
	"reflect"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/protocol/game"
)

// chain is a list of records from the vectors, hashed and signed anew.
type chain struct {
	cast
	genesis protocol.Hash
	listed  []*link
	links   map[place]*link
}

type place struct {
	signer protocol.Side
	seq    protocol.Seq
}

type link struct {
	at      value
	record  protocol.Record
	context protocol.Context
	head    protocol.Head
	begun   bool
}

func chainOf(root value, section string) *chain {
	c := &chain{cast: castOf(root), genesis: protocol.Hash(root.get("chain.genesis_hash").exactly(32)), links: map[place]*link{}}
	for _, v := range root.get(section + ".records").items() {
		l := linkOf(v)
		key := place{l.record.Signer, l.record.Seq}
		v.require(c.links[key] == nil, "a second record with this signer and seq")
		c.listed, c.links[key] = append(c.listed, l), l
	}
	return c
}

func linkOf(v value) *link {
	signer := protocol.Side(v.get("signer").number(8))
	v.get("signer").require(signer <= protocol.Arbiter, "want 0, 1 or 2")
	l := &link{at: v, record: protocol.Record{
		Signer: min(signer, protocol.Arbiter),
		Seq:    protocol.Seq(v.get("seq").number(32)),
		Seen:   protocol.Seq(v.get("seen").number(32)),
		At:     clocks.Millis(v.get("at").number(32)),
		Op:     protocol.Op(v.get("op").number(8)),
	}}
	if args := v.get("args").bytes(); len(args) > 0 {
		l.record.Args = args
	}
	if signer == protocol.Arbiter {
		l.record.SeenBlack = protocol.Seq(v.get("seen_b").number(32))
	}
	if l.record.Op.IsMove() {
		l.context.Ply, l.context.Legal = int(v.get("ply").number(16)), int(v.get("legal").number(8))
	}
	return l
}

// id is the id of the record that the value `from` refers to; zeros for seq 0.
func (c *chain) id(from value, signer protocol.Side, seq protocol.Seq) protocol.Hash {
	l := c.links[place{signer, seq}]
	if l == nil {
		from.require(seq == 0, fmt.Sprintf("it refers to %s's record %d, which is not listed", signer, seq))
		return protocol.Hash{}
	}
	c.sign(l)
	return l.head.ID(c.genesis)
}

// sign first signs the records that l refers to, since a list may be in any
// order. Records that refer to each other in a ring get ids that match nothing.
func (c *chain) sign(l *link) {
	if l.begun {
		return
	}
	l.begun = true
	rec := &l.record
	if l.context.Prev = c.genesis; rec.Seq > 1 {
		l.context.Prev = c.id(l.at.get("seq"), rec.Signer, rec.Seq-1)
	}
	if rec.Signer == protocol.Arbiter {
		l.context.SeenID = c.id(l.at.get("seen"), protocol.White, rec.Seen)
		l.context.SeenBlackID = c.id(l.at.get("seen_b"), protocol.Black, rec.SeenBlack)
	} else {
		l.context.SeenID = c.id(l.at.get("seen"), rec.Signer.Other(), rec.Seen)
	}
	l.head = rec.Sign(c.keys[rec.Signer], c.genesis, l.context)
}

func (c *chain) check() {
	for _, l := range c.listed {
		c.sign(l)
		v, header := l.at, l.head.Header(c.genesis)
		id := header.ID()
		v.get("body").mustBeBytes(l.record.AppendBody(nil, l.context))
		v.get("body_hash").mustBeBytes(l.head.BodyHash[:])
		v.get("header").mustBeBytes(header[:])
		v.get("id").mustBeBytes(id[:])
		v.get("sig").mustBeBytes(l.record.Sig[:])
		v.get("wire").mustBeBytes(l.record.Wire())
		v.get("head").mustBeBytes(l.head.Bytes())

		if parsed, err := protocol.ParseRecord(l.record.Signer, v.get("wire").bytes()); v.get("wire").ok(err) {
			v.get("wire").require(reflect.DeepEqual(parsed, l.record), "it parses to other fields than those given")
		}
		if parsed, err := protocol.ParseHead(v.get("head").bytes()); v.get("head").ok(err) {
			v.get("head").require(parsed.Verify(c.keys[l.record.Signer].Public(), c.genesis), protocol.ErrSignature.Error())
		}
	}
}

// ordered puts the records in the order of a replay.
func (c *chain) ordered() []protocol.Record {
	var chains [3][]protocol.Record
	for signer := range chains {
		for next := (place{protocol.Side(signer), 1}); c.links[next] != nil; next.seq++ {
			chains[signer] = append(chains[signer], c.links[next].record)
		}
	}
	return game.Order(chains)
}

func checkChain(root value) {
	v := root.get("chain")
	color, err := protocol.ParseColorChoice(v.get("genesis_color").text())
	if h, ok := handshakeOf(root); v.get("genesis_color").ok(err) && ok {
		_, _, g := h.rebuild(color)
		v.get("genesis_hash").mustBeBytes(g.Hash[:])
	}
	c := chainOf(root, "chain")
	c.check()
	c.checkMoves()
}

// checkMoves plays the moves, to compute the ply and legal that each states.
func (c *chain) checkMoves() {
	position := board.Start()
	for _, rec := range c.ordered() {
		if !rec.Op.IsMove() {
			continue
		}
		v := c.links[place{rec.Signer, rec.Seq}].at
		v.get("legal").mustBeNumber(uint64(len(position.Legal())))
		next, legal := position.Play(rec.Op)
		if !legal {
			v.get("op").fail("no legal move has this code")
			return
		}
		position = next
		v.get("ply").mustBeNumber(uint64(position.Ply()))
	}
}

// checkOrder takes ply and legal as given, as these records are no legal game.
func checkOrder(root value) {
	c := chainOf(root, "order")
	c.check()
	canonical, ours := root.get("order.canonical"), c.ordered()
	canonical.require(len(canonical.items()) == len(ours), fmt.Sprintf("pawnterm places %d records", len(ours)))
	for i, rec := range ours {
		canonical.item(i).item(0).mustBeNumber(uint64(rec.Signer))
		canonical.item(i).item(1).mustBeNumber(uint64(rec.Seq))
	}
}

func checkMoveCodes(root value) {
	for _, v := range root.get("positions").items() {
		position, err := board.FromFEN(v.get("fen").text())
		if !v.get("fen").ok(err) {
			continue
		}
		listed, ours := v.get("legal"), position.Legal()
		count, found := v.doc.lengths[listed.path]
		listed.require(found, "missing")
		listed.require(count == len(ours), fmt.Sprintf("the vectors have %d moves, pawnterm has %d", count, len(ours)))
		for code, move := range ours[:min(count, len(ours))] {
			listed.item(code).mustBe(move.UCI())
			back, _ := position.Code(move)
			listed.item(code).require(int(back) == code, fmt.Sprintf("pawnterm writes this move as code %d", back))
		}
	}
}
