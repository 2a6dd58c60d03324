package protocol_test

import (
	"bytes"
	"reflect"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"

	"pawnterm/protocol"
)

// fuzzParser checks that a parser agrees with Inspect, and that what it accepts
// has just one encoding.
func fuzzParser[T any](f *testing.F, kind protocol.Kind, parse func([]byte) (T, error), encode func(T) []byte) {
	addSamples(f, kind)
	f.Fuzz(func(t *testing.T, data []byte) {
		message, err := parse(data)
		in := protocol.Inspect(kind, data)
		if checkInspection(t, in, data); (err == nil) != (in.Err == nil) || err != nil && err.Error() != in.Err.Error() {
			t.Fatalf("the parser says %v, Inspect %v", err, in.Err)
		}
		if err == nil && !bytes.Equal(encode(message), data) {
			t.Fatalf("%x is written back as %x", data, encode(message))
		}
	})
}

func addSamples(f *testing.F, kind protocol.Kind) {
	for _, s := range sampleMessages() {
		if s.kind == kind {
			f.Add(s.data)
		}
	}
}

func recordOf(signer protocol.Side) func([]byte) (protocol.Record, error) {
	return func(wire []byte) (protocol.Record, error) { return protocol.ParseRecord(signer, wire) }
}

func FuzzCert(f *testing.F) {
	fuzzParser(f, protocol.KindCert, protocol.ParseCert, protocol.Cert.Bytes)
}
func FuzzHead(f *testing.F) {
	fuzzParser(f, protocol.KindHead, protocol.ParseHead, protocol.Head.Bytes)
}

func FuzzRecord(f *testing.F) {
	fuzzParser(f, protocol.KindRecord, recordOf(protocol.Black), protocol.Record.Wire)
}

func FuzzArbiterRecord(f *testing.F) {
	fuzzParser(f, protocol.KindArbiterRecord, recordOf(protocol.Arbiter), protocol.Record.Wire)
}

func FuzzHeartbeat(f *testing.F) {
	fuzzParser(f, protocol.KindHeartbeat, protocol.ParseHeartbeat, protocol.Heartbeat.Bytes)
}

func FuzzReceipt(f *testing.F) {
	fuzzParser(f, protocol.KindReceipt, protocol.ParseReceipt, protocol.Receipt.Bytes)
}

func FuzzChallenge(f *testing.F) {
	fuzzParser(f, protocol.KindChallenge, protocol.ParseChallenge, func(c *protocol.Challenge) []byte { return c.Bytes })
}

func FuzzGenesis(f *testing.F) {
	fuzzParser(f, protocol.KindGenesis, protocol.ParseGenesis, func(g *protocol.Genesis) []byte { return g.Bytes })
}

// fuzzMeaning is for what has several encodings: it must keep its meaning.
func fuzzMeaning[T any](f *testing.F, parse func([]byte) (T, error), encode func(T) []byte) {
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := parse(data)
		if err != nil {
			return
		}
		if second, err := parse(encode(first)); err != nil || !reflect.DeepEqual(first, second) {
			t.Fatalf("%+v reads back as %+v, %v", first, second, err)
		}
	})
}

func FuzzFrame(f *testing.F) {
	addSamples(f, protocol.KindFrame)
	fuzzMeaning(f, protocol.ParseFrame, protocol.EncodeFrame)
}

func FuzzProfile(f *testing.F) {
	addSamples(f, protocol.KindProfile)
	fuzzMeaning(f, protocol.ParseProfile, protocol.Profile.Bytes)
}

func FuzzReport(f *testing.F) {
	f.Add([]byte(cleanReport))
	f.Add([]byte("\ufeff{\"genesis\":\"0xAB cd\",\"heads\":[null,\" \"]}"))
	fuzzMeaning(f, protocol.ParseReport, protocol.Report.JSON)
}

func FuzzTimeControl(f *testing.F) {
	f.Add([]byte("5+3"))
	f.Add([]byte("10.5s + 100ms"))
	fuzzMeaning(f,
		func(text []byte) (protocol.TimeControl, error) { return protocol.ParseTimeControl(string(text)) },
		func(tc protocol.TimeControl) []byte { return []byte(tc.String()) })
}

// FuzzDetect reaches the parsers of every kind, ACCEPT and START among them.
func FuzzDetect(f *testing.F) {
	for _, s := range sampleMessages() {
		f.Add(s.data)
	}
	f.Fuzz(func(t *testing.T, data []byte) { checkInspection(t, protocol.Detect(data), data) })
}

func FuzzPrintable(f *testing.F) {
	f.Add("a\x1b[31m\u202e棋e\u0301\u0301🇩🇪", uint8(5))
	f.Fuzz(func(t *testing.T, text string, cells uint8) {
		got := protocol.Printable(text, int(cells))
		unsafe := strings.ContainsFunc(got, func(c rune) bool { return unicode.In(c, unicode.C, unicode.Zl, unicode.Zp) })
		if unsafe || !utf8.ValidString(got) || displaywidth.String(got) > int(cells) || protocol.Printable(got, int(cells)) != got {
			t.Fatalf("%+q in %d cells is %+q", text, cells, got)
		}
	})
}
