package game

import (
	"encoding/binary"
	"fmt"
	"iter"
	"slices"

	"pawnterm/protocol"
)

// A Diagnosis is for the author of a record whose signature does not verify.
type Diagnosis struct {
	Record Ref
	// Body and Header are as this game rebuilds them. The signature must be over Header.
	Body, Header []byte
	// Slip is the one change with which the signature does verify, or "" if none was found.
	Slip string
}

// Diagnose tries the usual slips on a record that was rejected with protocol.ErrSignature.
// It checks fewer than 300 signatures, and is false for a record that it can't rebuild.
func (g *Game) Diagnose(signer protocol.Side, wire []byte) (Diagnosis, bool) {
	c, err := g.parse(signer, wire)
	if err != nil || signer == protocol.Arbiter {
		return Diagnosis{}, false
	}
	from, ok := g.held.parentsAt(needs(&c.Record))
	if !ok {
		return Diagnosis{}, false
	}
	e := g.entry(c.Record, from)
	s := suspect{e, e.context(g.genesis.Hash), g.genesis}
	d := Diagnosis{Record: e.Ref(), Body: s.body(), Header: s.header(s.body())}
	for _, slips := range []slips{s.wrongMessages(), s.wrongHashes(), s.wrongCounts()} {
		for slip, signed := range slips {
			if g.keys[signer].Verify(signed, e.Sig) {
				d.Slip = slip
				return d, true
			}
		}
	}
	return d, true
}

// slips yields each mistake in words, with the bytes that its maker would have signed.
type slips = iter.Seq2[string, []byte]

// A suspect is a record with what it should have been signed over.
type suspect struct {
	*Entry
	rebuilt protocol.Context
	genesis *protocol.Genesis
}

func (s suspect) body() []byte { return s.AppendBody(nil, s.rebuilt) }

func (s suspect) header(body []byte) []byte {
	header := protocol.Head{Signer: s.Signer, Seq: s.Seq, BodyHash: protocol.Sum(body)}.Header(s.genesis.Hash)
	return header[:]
}

func (s suspect) signed() []byte { return s.header(s.body()) }

func (s suspect) wrongMessages() slips {
	const hash, tag = len(protocol.Hash{}), len("PSREC001")
	body, header := s.body(), s.signed()
	bodyHash, id := protocol.Sum(body), protocol.Sum(header)
	withSigner := func(signer protocol.Side) []byte {
		return slices.Concat(header[:tag+hash], []byte{byte(signer)}, header[tag+hash+1:])
	}
	littleBody, littleHeader := slices.Clone(body), slices.Clone(header)
	slices.Reverse(littleBody[hash:][:4])
	slices.Reverse(littleBody[2*hash+4:][:4])
	otherMove := "`ply` and `legal` were signed as zeros, and belong only to a move"
	otherBody := append(slices.Clone(body), 0, 0, 0)
	if s.Op.IsMove() {
		otherMove, otherBody = "`ply` and `legal` were left out of the body", body[:len(body)-3]
		slices.Reverse(littleBody[len(body)-3:][:2])
	}
	copy(littleHeader, s.header(littleBody))
	binary.LittleEndian.PutUint32(littleHeader[tag+hash+1:], uint32(s.Seq))

	return func(yield func(string, []byte) bool) {
		signerIs := func(wrong protocol.Side) bool {
			return yield(fmt.Sprintf("`signer` was signed as %d, and must be %d", uint8(wrong), uint8(s.Signer)), withSigner(wrong))
		}
		_ = yield("the body was signed, and the header must be", body) &&
			yield("H(body) was signed, and the header must be", bodyHash[:]) &&
			yield("H(header) was signed, and the header itself must be", id[:]) &&
			yield("the wire form was signed, and the header must be", withoutSig(s.Record.Wire())) &&
			yield("the header was signed with the body in it, and must hold H(body)", slices.Concat(header[:len(header)-hash], body)) &&
			yield("`genesis_hash` was signed as the game_id, and must be all 32 bytes", slices.Concat(header[:tag], s.genesis.ID[:], header[tag+hash:])) &&
			yield("the integers were signed little-endian, and must be big-endian", littleHeader) &&
			yield(otherMove, s.header(otherBody)) &&
			signerIs(s.Signer.Other()) && signerIs(protocol.Arbiter)
	}
}

func (s suspect) wrongHashes() slips {
	type guess struct {
		name string
		hash protocol.Hash
	}
	guesses := []guess{{"zeros", protocol.Hash{}}, {"genesis_hash", s.genesis.Hash}}
	for _, parent := range s.parents {
		if parent == nil {
			continue
		}
		name := func(e *Entry) string { return fmt.Sprintf("%s's record %d", e.Signer, e.Seq) }
		guesses = append(guesses, guess{"the id of " + name(parent), parent.ID},
			guess{"H(body) of " + name(parent), parent.bodyHash}, guess{"H(wire) of " + name(parent), protocol.Sum(parent.Wire)})
		if earlier := parent.parents[parent.Signer]; earlier != nil { // as when ACKs are not counted
			guesses = append(guesses, guess{"the id of " + name(earlier), earlier.ID})
		}
	}
	nameOf := func(hash protocol.Hash) string {
		return guesses[slices.IndexFunc(guesses, func(g guess) bool { return g.hash == hash })].name
	}
	return func(yield func(string, []byte) bool) {
		for _, wrong := range guesses {
			prev, seen := s, s
			prev.rebuilt.Prev, seen.rebuilt.SeenID = wrong.hash, wrong.hash
			if !yield("`prev` was signed as "+wrong.name+", and must be "+nameOf(s.rebuilt.Prev), prev.signed()) ||
				!yield("`seen_hash` was signed as "+wrong.name+", and must be "+nameOf(s.rebuilt.SeenID), seen.signed()) {
				return
			}
		}
	}
}

func (s suspect) wrongCounts() slips {
	return func(yield func(string, []byte) bool) {
		if !s.Op.IsMove() {
			return
		}
		ply := s.rebuilt.Ply
		for _, wrong := range []int{ply - 1, ply + 1, 0, (ply + 1) / 2, int(s.Seq)} {
			other := s
			if other.rebuilt.Ply = wrong; !yield(fmt.Sprintf("`ply` was signed as %d, and must be %d", wrong, ply), other.signed()) {
				return
			}
		}
		for wrong := range int(protocol.OpResign) + 1 { // as many as there are move codes
			other := s
			if other.rebuilt.Legal = wrong; !yield(fmt.Sprintf("`legal` was signed as %d, and must be %d", wrong, s.rebuilt.Legal), other.signed()) {
				return
			}
		}
	}
}

// Futile says why a player's record is void both in the game and among just the records that its
// signer had seen, and gives the game as those leave it. A record that is void only because it
// crossed another is no mistake, and gives "". Nor is an END that answers a verdict, so the game
// must hold every verdict that is older than the END.
func (g *Game) Futile(e *Entry) (why string, seen State) {
	if g.evidence.anyFork() || g.main.voidOf(e.Ref()) == valid {
		return "", State{}
	}
	var known cut
	opponent := e.Signer.Other()
	known[e.Signer], known[opponent] = e.Seq, e.saw[opponent].seq()
	t := g.views[e.Signer]
	t.seek(known)
	// No record says which verdicts its signer held, so an END is tried after each that had not seen it.
	for _, verdict := range g.held.chains[protocol.Arbiter].nodes[1:] {
		if e.Op != protocol.OpEnd || t.voidOf(e.Ref()) == valid || verdict.seen[e.Signer] >= e.Seq {
			break
		}
		known[protocol.Arbiter], known[opponent] = verdict.Seq, max(known[opponent], verdict.seen[opponent])
		t = newTimeline(g.rules, g.held)
		t.seek(known)
	}
	return t.voidOf(e.Ref()).String(), t.state()
}
