package protocol_test

import (
	"reflect"
	"strings"
	"testing"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

var finalClocks = [2]clocks.Millis{1800, 10_000}

func TestRecordsReadBack(t *testing.T) {
	for _, want := range sampleRecords() {
		got, err := protocol.ParseRecord(want.Signer, want.Wire())
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
}

func TestArgs(t *testing.T) {
	records := sampleRecords()
	move, end, dispute, cancel, flag, result := records[0], records[2], records[3], records[4], records[5], records[6]
	mate := protocol.Outcome{Result: protocol.WhiteWins, Termination: protocol.Checkmate}
	if end.Outcome() != mate || result.Outcome() != mate || result.FinalClocks() != finalClocks || move.Outcome() != (protocol.Outcome{}) {
		t.Errorf("outcomes: %v, %v, %v, %v", end.Outcome(), result.Outcome(), result.FinalClocks(), move.Outcome())
	}
	if reason, subject := dispute.Dispute(); reason != protocol.Future || subject != 129 {
		t.Errorf("dispute: %s, %d", reason, subject)
	}
	if cancel.CancelReason() != protocol.CancelLeave || flag.Against() != protocol.Black || flag.Args[0] != 2 {
		t.Errorf("cancel %s, flag %s", cancel.CancelReason(), flag.Against())
	}
}

func TestWhichRecordsDecode(t *testing.T) {
	for _, c := range []struct {
		signer     protocol.Side
		start, err string
	}{
		{protocol.White, "01 00 05 d9", ""},
		{protocol.White, "01 00 05 ea", ""},
		{protocol.White, "01 00 05 e5 ffff", ""},
		{protocol.White, "01 00 05 e7 ff ffffffffffffffffff01", ""},
		{protocol.White, "00 00 05 e6", "seq at byte 0: records count from 1"},
		{protocol.White, "8100 00 05 e6", "seq at byte 0: the varint is not in its shortest form"},
		{protocol.White, "01 00 8080808010 e6", "at at byte 2: the value does not fit 32 bits"},
		{protocol.White, "01 ffffffffffffffffff02 05 e6", "seen at byte 1: the varint does not fit 64 bits"},
		{protocol.White, "01 00 05 e4", "op at byte 3: no record has this op"},
		{protocol.White, "01 00 05 eb", "no record has this op"},
		{protocol.White, "01 00 05 e6 00", "1 byte after the end"},
		{protocol.White, "01 00 05 e5 01", "sig at byte 6: needs 64 bytes, and the input has 63 left"},
		{protocol.White, "01 00 05 e9 00", "reason at byte 4: must be from 1 to 2, found 0"},
		{protocol.Black, "01 00 05 e9 03", "found 3"},
		{protocol.Black, "01 00 05 f0 01", "only the arbiter signs verdicts"},
		{protocol.Arbiter, "01 00 00 05 f1 02", ""},
		{protocol.Arbiter, "01 00 00 05 f1 00", "color at byte 5"},
		{protocol.Arbiter, "01 00 00 05 e6", "the arbiter signs only verdicts"},
		{protocol.Arbiter, "01 00 00 05 f3", "no record has this op"},
		{3, "01 00 05 e6", "signer 3"},
	} {
		_, err := protocol.ParseRecord(c.signer, fromHex(t, c.start+strings.Repeat("11", 64)))
		if c.err == "" {
			wantCause(t, err, nil)
		} else {
			wantError(t, err, c.err)
		}
	}
}

func TestASignatureBindsTheWholeContext(t *testing.T) {
	move, genesis := sampleRecords()[0], protocol.Hash{9}
	if !move.Head(sampleContext).Verify(adaKey.Public(), genesis) {
		t.Fatal("the record does not verify")
	}
	for name, change := range map[string]func(*protocol.Record, *protocol.Context, *protocol.Hash){
		"signer":  func(r *protocol.Record, _ *protocol.Context, _ *protocol.Hash) { r.Signer++ },
		"seq":     func(r *protocol.Record, _ *protocol.Context, _ *protocol.Hash) { r.Seq++ },
		"seen":    func(r *protocol.Record, _ *protocol.Context, _ *protocol.Hash) { r.Seen++ },
		"at":      func(r *protocol.Record, _ *protocol.Context, _ *protocol.Hash) { r.At++ },
		"op":      func(r *protocol.Record, _ *protocol.Context, _ *protocol.Hash) { r.Op++ },
		"prev":    func(_ *protocol.Record, c *protocol.Context, _ *protocol.Hash) { c.Prev[31]++ },
		"seen id": func(_ *protocol.Record, c *protocol.Context, _ *protocol.Hash) { c.SeenID[31]++ },
		"ply":     func(_ *protocol.Record, c *protocol.Context, _ *protocol.Hash) { c.Ply += 256 },
		"legal":   func(_ *protocol.Record, c *protocol.Context, _ *protocol.Hash) { c.Legal++ },
		"game":    func(_ *protocol.Record, _ *protocol.Context, g *protocol.Hash) { g[31]++ },
	} {
		rec, context, game := move, sampleContext, genesis
		if change(&rec, &context, &game); rec.Head(context).Verify(adaKey.Public(), game) {
			t.Errorf("the %s is not signed", name)
		}
	}
}

func TestHeartbeat(t *testing.T) {
	beat := protocol.NewHeartbeat(boKey, protocol.Hash{9}, protocol.Black, 300, 1000)
	signed := fromHex(t, "5054424541543031 09"+strings.Repeat("00", 31)+"01 0000012c 000003e8")
	if !boKey.Public().Verify(signed, beat.Sig) || !beat.Verify(boKey.Public(), protocol.Hash{9}) || beat.Verify(boKey.Public(), protocol.Hash{8}) {
		t.Error("the signature is not over the documented bytes")
	}
	wire := append(fromHex(t, "01 ac02 e807"), beat.Sig[:]...)
	if got, err := protocol.ParseHeartbeat(wire); err != nil || got != beat {
		t.Errorf("got %+v, %v", got, err)
	}
	wire[0] = byte(protocol.Arbiter)
	wantError(t, errorOf(protocol.ParseHeartbeat(wire)), "signer at byte 0")
}

func TestReceipt(t *testing.T) {
	want := sampleReceipt()
	got, err := protocol.ParseReceipt(want.Bytes())
	if err != nil || got != want || len(want.Bytes()) != 254 || !got.Verify(issuerKey.Public()) {
		t.Fatalf("got %+v, %v", got, err)
	}
	for offset := range want.Bytes() {
		if got, err := protocol.ParseReceipt(flipped(want.Bytes(), offset)); err == nil && got.Verify(issuerKey.Public()) {
			t.Errorf("byte %d can change", offset)
		}
	}
	want.ServerTime = -1
	wantError(t, errorOf(protocol.ParseReceipt(want.Bytes())), "server_ms")
}

var idSink protocol.Hash

func parseAndHash(signer protocol.Side, wire []byte) {
	rec, _ := protocol.ParseRecord(signer, wire)
	idSink = rec.Head(sampleContext).ID(protocol.Hash{byte(rec.Outcome().Result)})
}

func TestParsingAndHashingARecordAllocatesNothing(t *testing.T) {
	for _, rec := range sampleRecords() {
		wire := rec.Wire()
		if allocs := testing.AllocsPerRun(10, func() { parseAndHash(rec.Signer, wire) }); allocs > 0 {
			t.Errorf("%s: %v allocations", rec.Op, allocs)
		}
	}
}

func BenchmarkParseAndHashRecord(b *testing.B) {
	wire := sampleRecords()[0].Wire()
	b.ReportAllocs()
	for b.Loop() {
		parseAndHash(protocol.White, wire)
	}
}

func BenchmarkParseGenesis(b *testing.B) {
	_, _, g := shakeHands(blitzTerms())
	for b.Loop() {
		if _, err := protocol.ParseGenesis(g.Bytes); err != nil {
			b.Fatal(err)
		}
	}
}
