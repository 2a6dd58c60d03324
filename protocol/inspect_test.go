package protocol_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

// checkInspection holds for any bytes: the fields follow one another, cover a
// good message exactly, and are safe to print.
func checkInspection(t *testing.T, in protocol.Inspection, data []byte) {
	t.Helper()
	end := 0
	for _, f := range in.Fields {
		if f.Offset != end || protocol.Printable(f.Value, 10_000) != f.Value {
			t.Fatalf("%s %x: field %+v after byte %d", in.Kind, data, f, end)
		}
		end += f.Length
	}
	if end > len(data) || in.Err == nil && end != len(data) || in.Err != nil && in.Err.Offset > end {
		t.Fatalf("%s %x: fields end at %d, error %v", in.Kind, data, end, in.Err)
	}
}

func TestEveryKindIsDetected(t *testing.T) {
	missing := protocol.Kinds()
	for _, s := range sampleMessages() {
		in := protocol.Detect(s.data)
		if checkInspection(t, in, s.data); in.Kind != s.kind || in.Err != nil {
			t.Errorf("a %s is taken for a %s, error %v: %x", s.kind, in.Kind, in.Err, s.data)
		}
		missing = slices.DeleteFunc(missing, func(k protocol.Kind) bool { return k == s.kind })
	}
	if len(missing) > 0 {
		t.Errorf("no sample of %v", missing)
	}
}

func TestRecordsAreRarelyTakenForAnythingElse(t *testing.T) {
	const rounds = 2000
	source, mistaken := rand.NewChaCha8([32]byte{1}), 0
	random := rand.New(source)
	for range rounds {
		seq := protocol.Seq(1 + random.IntN(200))
		rec := protocol.Record{Seq: seq, Seen: seq - protocol.Seq(random.IntN(2)), At: clocks.Millis(random.IntN(3000 * int(seq))), Op: protocol.Op(random.IntN(40))}
		_, _ = source.Read(rec.Sig[:])
		if in := protocol.Detect(rec.Wire()); in.Kind != protocol.KindRecord {
			if mistaken++; !slices.Contains(in.Also, protocol.KindRecord) {
				t.Fatalf("%x is taken for a %s alone", rec.Wire(), in.Kind)
			}
		}
	}
	if mistaken > rounds/200 {
		t.Errorf("%d of %d are mistaken", mistaken, rounds)
	}
}

func TestACutOrPaddedMessageFailsAtTheRightField(t *testing.T) {
	for _, s := range sampleMessages() {
		if s.kind == protocol.KindFrame || s.kind == protocol.KindCompact { // these run to the end, or state their size
			continue
		}
		for _, f := range protocol.Inspect(s.kind, s.data).Fields {
			cut := s.data[:f.Offset+f.Length-1]
			in := protocol.Inspect(s.kind, cut)
			if checkInspection(t, in, cut); in.Err == nil || in.Err.Field != f.Name || in.Err.Offset != f.Offset {
				t.Errorf("%s cut in %s at %d: %v", s.kind, f.Name, f.Offset, in.Err)
			}
		}
		if err := protocol.Inspect(s.kind, append(bytes.Clone(s.data), 0)).Err; err == nil || err.Offset != len(s.data) {
			t.Errorf("%s with a byte added: %v", s.kind, err)
		}
	}
}

func TestTheKindOfADamagedMessage(t *testing.T) {
	c, _, g := shakeHands(blitzTerms())
	move := sampleRecords()[0]
	for _, s := range []sample{
		{protocol.KindCert, flipped(adaCert.Bytes(), 7)},
		{protocol.KindChallenge, c.Bytes[:100]},
		{protocol.KindGenesis, g.Bytes[:len(g.Bytes)-1]},
		{protocol.KindRecord, move.Wire()[:60]},
		{protocol.KindHead, move.Head(sampleContext).Bytes()[:95]},
		{protocol.KindFrame, protocol.EncodeFrame(protocol.RecordFrame{Wire: move.Wire()[:60]})},
		{protocol.KindFrame, protocol.EncodeFrame(protocol.ChallengeFrame{Bytes: flipped(c.Bytes, 20)})},
		{protocol.KindFrame, nil},
		{protocol.KindCompact, protocol.Compact{Report: protocol.Report{Genesis: flipped(g.Bytes, 300)}}.Bytes()},
		{protocol.KindFrame, protocol.EncodeFrame(protocol.PingFrame{ID: 7})[:6]},
		{protocol.KindRecord, sampleRecords()[3].Wire()[:60]},
	} {
		if in := protocol.Detect(s.data); in.Kind != s.kind || in.Err == nil {
			t.Errorf("a damaged %s is taken for a %s, error %v", s.kind, in.Kind, in.Err)
		}
	}
}
