package protocol

import (
	"encoding/binary"

	"pawnterm/keys"
)

const headerTag = "PSREC001"

// maxBody is the size of the longest body, that of a VERDICT_RESULT.
const maxBody = 32 + 2*(4+32) + 4 + 1 + 2 + 2*binary.MaxVarintLen64

// Context is the part of a record's body that never travels, because the
// receiver knows it. That the signature still verifies proves that both agree on it.
type Context struct {
	Prev        Hash // the id of the signer's previous record, or the genesis hash
	SeenID      Hash // the id of record Seen, or zeros
	SeenBlackID Hash // the id of record SeenBlack, or zeros
	Ply         int  // for a move: the ply that it makes, from 1,
	Legal       int  // and the number of legal moves before it
}

// AppendBody appends the bytes whose hash the record's header holds.
func (rec Record) AppendBody(b []byte, c Context) []byte {
	b = append(b, c.Prev[:]...)
	b = append(appendU32(b, rec.Seen), c.SeenID[:]...)
	if rec.Signer == Arbiter {
		b = append(appendU32(b, rec.SeenBlack), c.SeenBlackID[:]...)
	}
	b = append(append(appendU32(b, rec.At), byte(rec.Op)), rec.Args...)
	if rec.Op.IsMove() {
		b = append(binary.BigEndian.AppendUint16(b, uint16(c.Ply)), byte(c.Legal))
	}
	return b
}

// Head hashes the record's body, and allocates nothing.
func (rec Record) Head(c Context) Head {
	var body [maxBody]byte
	return Head{rec.Signer, rec.Seq, Sum(rec.AppendBody(body[:0], c)), rec.Sig}
}

// Sign sets Sig and returns the record's head.
func (rec *Record) Sign(key *keys.Private, genesis Hash, c Context) Head {
	head := rec.Head(c)
	header := head.Header(genesis)
	head.Sig = key.Sign(header[:])
	rec.Sig = head.Sig
	return head
}

// body reads what AppendBody writes, for Inspect.
func (r *reader) body(signer Side) {
	r.hash("prev")
	if signer == Arbiter {
		r.u32("seen_white")
		r.hash("seen_white_hash")
		r.u32("seen_black")
		r.hash("seen_black_hash")
	} else {
		r.u32("seen")
		r.hash("seen_hash")
	}
	r.millis(r.u32("at"))
	if op, _ := r.opAndArgs(signer); op.IsMove() {
		r.u16("ply")
		r.u8("legal")
	}
}

// Header is the bytes that a record's signature covers.
type Header [77]byte

// ID is the id of the record.
func (h Header) ID() Hash { return Sum(h[:]) }

// header reads what Head.Header writes, for Inspect.
func (r *reader) header() {
	r.tag(headerTag)
	r.hash("genesis_hash")
	readCodeIn(r, "signer", White, Arbiter)
	r.ownSeq(r.u32("seq"))
	r.hash("body_hash")
}
