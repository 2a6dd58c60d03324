package game_test

import (
	"errors"
	"testing"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// thirdPly is a game after 1. e4 e5, and White's next move with what it must be signed over.
func thirdPly() (*gametest.Builder, protocol.Record, protocol.Context) {
	b := gametest.New(gametest.Config{}).Move("e4", "e5")
	white, black := b.Chain(protocol.White), b.Chain(protocol.Black)
	record := protocol.Record{Seq: protocol.Seq(len(white)) + 1, Seen: protocol.Seq(len(black)), At: b.Now}
	return b, record, protocol.Context{Prev: white[len(white)-1].ID, SeenID: black[len(black)-1].ID, Ply: 3, Legal: 29}
}

func TestADiagnosisNamesTheSlip(t *testing.T) {
	b, right, context := thirdPly()
	hash, white, black := b.Genesis().Hash, b.Chain(protocol.White), b.Chain(protocol.Black)
	body, header := right.AppendBody(nil, context), right.Head(context).Header(hash)
	over := func(body []byte) []byte {
		header := protocol.Head{Seq: right.Seq, BodyHash: protocol.Sum(body)}.Header(hash)
		return header[:]
	}
	with := func(change func(*protocol.Context)) []byte {
		changed := context
		change(&changed)
		return over(right.AppendBody(nil, changed))
	}
	id := header.ID()
	for want, signed := range map[string][]byte{
		"`ply` was signed as 2, and must be 3":                                                          with(func(c *protocol.Context) { c.Ply = 2 }),
		"`legal` was signed as 218, and must be 29":                                                     with(func(c *protocol.Context) { c.Legal = 218 }),
		"`ply` and `legal` were left out of the body":                                                   over(body[:len(body)-3]),
		"H(header) was signed, and the header itself must be":                                           id[:],
		"`prev` was signed as the id of white's record 1, and must be the id of white's record 2":       with(func(c *protocol.Context) { c.Prev = white[0].ID }),
		"`seen_hash` was signed as H(wire) of black's record 2, and must be the id of black's record 2": with(func(c *protocol.Context) { c.SeenID = protocol.Sum(black[1].Wire) }),
		"": with(func(c *protocol.Context) { c.Ply, c.Legal = 2, 20 }), // two slips at once
	} {
		record := right
		record.Sig = b.Keys[protocol.White].Sign(signed)
		if _, err := b.Offer(protocol.White, record.Wire()); !errors.Is(err, protocol.ErrSignature) {
			t.Fatalf("%s: the record got %v", want, err)
		}
		if d, ok := b.Diagnose(protocol.White, record.Wire()); !ok || d.Slip != want || string(d.Body) != string(body) || string(d.Header) != string(header[:]) {
			t.Errorf("got %+v, want the slip %q", d, want)
		}
	}
	right.Sign(b.Keys[protocol.White], hash, context)
	if admission, err := b.Offer(protocol.White, right.Wire()); admission != game.Admitted {
		t.Errorf("after the diagnoses the right record is %s (%v)", admission, err)
	}
}

func TestOnlyARecordThatItsSignerCouldSeeToBeVoidIsFutile(t *testing.T) {
	for _, sawTheOffer := range []bool{false, true} {
		b := gametest.New(gametest.Config{})
		if _, err := b.Sign(b.Keys[protocol.White], game.Draft{Signer: protocol.White, Op: protocol.OpDrawOffer}); err != nil {
			t.Fatal(err)
		}
		draft, want := game.Draft{Signer: protocol.Black, Op: protocol.OpDrawOffer}, ""
		if sawTheOffer {
			draft.Seen, want = 1, "such an offer already stands"
		}
		e, err := b.Sign(b.Keys[protocol.Black], draft)
		if err != nil || len(b.Verdict().Void) != 1 {
			t.Fatalf("the second offer is not void: %v", err)
		}
		if why, _ := b.Futile(e); why != want {
			t.Errorf("got %q, want %q", why, want)
		}
	}
}

// BenchmarkDiagnose is the worst case: a move that no slip explains.
func BenchmarkDiagnose(b *testing.B) {
	g, record, _ := thirdPly()
	record.Sig = g.Keys[protocol.White].Sign(nil)
	for wire := record.Wire(); b.Loop(); {
		g.Diagnose(protocol.White, wire)
	}
}
