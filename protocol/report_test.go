package protocol_test

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"pawnterm/protocol"
)

const cleanReport = `{"genesis":"abcd","records_white":["0a","0b"],"records_black":[],"records_server":["0c"],"receipts":[],"heads":["0d"],"heartbeats":["0e"]}`

func TestAReportAsPeopleSaveIt(t *testing.T) {
	want := protocol.Report{
		Genesis: []byte{0xab, 0xcd}, Records: [3][][]byte{{{10}, {11}}, nil, {{12}}},
		Heads: [][]byte{{13}}, Heartbeats: [][]byte{{14}},
	}
	if got := string(want.JSON()); got != cleanReport {
		t.Errorf("written as %s", got)
	}
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cleanReport)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(cleanReport)
	for name, text := range map[string]string{
		"clean": cleanReport, "BOM": "\ufeff" + cleanReport, "UTF-16LE": little, "UTF-16BE": big,
		"CRLF":          "\r\n" + strings.ReplaceAll(cleanReport, ",", ",\r\n") + "\r\n\r\n",
		"upper case":    strings.ToUpper(cleanReport),
		"spaced hex":    strings.Replace(cleanReport, "abcd", " 0xAB cd ", 1),
		"null lists":    strings.ReplaceAll(cleanReport, "[]", "null"),
		"missing lists": strings.Replace(cleanReport, `"receipts":[],`, "", 1),
		"other members": strings.Replace(cleanReport, "{", `{"app":{"v":[1]},`, 1),
	} {
		if got, err := protocol.ParseReport([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestAnUnreadableReportNamesTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "it is empty",
		"{}":                         `no "genesis"`,
		"null":                       `no "genesis"`,
		"[]":                         "want a JSON object, found a JSON array",
		"{\n\"genesis\":\"ab\",\n}":  "bad JSON on line 3",
		cleanReport[:40]:             "unexpected end",
		`{"genesis":5}`:              "genesis: want a hex string",
		`{"genesis":"abc"}`:          "genesis: an odd number of hex digits",
		`{"genesis":"ab","heads":1}`: "heads: want a list of hex strings, found a JSON number",
		`{"genesis":"ab","records_black":["00","00zz"]}`: `records_black[1]: 'z' at byte 1 is not a hex digit`,
	} {
		wantError(t, errorOf(protocol.ParseReport([]byte(text))), want)
	}
}

func TestReportLimits(t *testing.T) {
	wantError(t, errorOf(protocol.ParseReport(make([]byte, protocol.MaxReportBytes+1))), "limit of 32 MiB")
	crowded := `{"genesis":"ab","heads":[` + strings.Repeat(`"",`, protocol.MaxReportEntries) + `""]}`
	wantError(t, errorOf(protocol.ParseReport([]byte(crowded))), fmt.Sprintf("limit of %d entries", protocol.MaxReportEntries))
}

func TestParseHex(t *testing.T) {
	for _, text := range []string{"0aff10", "0A FF\r\n10\n", "0x0a, 0XFF, 0x10", "0a:ff:10", "0x0af\nf10"} {
		if got, err := protocol.ParseHex(text); err != nil || !bytes.Equal(got, []byte{10, 255, 16}) {
			t.Errorf("%q: got %x, %v", text, got, err)
		}
	}
	// Joined, these would silently read as the one byte a1.
	wantError(t, errorOf(protocol.ParseHex("0xa, 0x1")), "0xa")
}

func BenchmarkParseReport(b *testing.B) {
	_, _, g := shakeHands(blitzTerms())
	report, wire := protocol.Report{Genesis: g.Bytes}, sampleRecords()[0].Wire()
	for i := range 164 {
		report.Records[i%2] = append(report.Records[i%2], wire)
	}
	file := report.JSON()
	b.SetBytes(int64(len(file)))
	for b.Loop() {
		if _, err := protocol.ParseReport(file); err != nil {
			b.Fatal(err)
		}
	}
}
