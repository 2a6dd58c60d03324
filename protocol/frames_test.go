package protocol_test

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"pawnterm/protocol"
)

func TestFramesReadBack(t *testing.T) {
	types := map[protocol.FrameType]bool{}
	for _, want := range sampleFrames() {
		types[want.Type()] = true
		if got, err := protocol.ParseFrame(protocol.EncodeFrame(want)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
	for code := protocol.TypeHello; code <= protocol.TypeCheckpoint; code++ {
		if !types[code] {
			t.Errorf("no sample of %s", code)
		}
	}
}

func TestFramesHaveTheDocumentedBytes(t *testing.T) {
	for want, frame := range map[string]protocol.Frame{
		"05 02 6e6f": protocol.DeclineFrame{Reason: protocol.DeclinedBusy, Text: "no"},
		"06 ab" + strings.Repeat("00", 15) + "01 ac02 02 00 01": protocol.HaveFrame{
			Game: protocol.GameID{0xab}, Side: protocol.Black, Held: [3]protocol.Seq{300, 2}, Public: true,
		},
		"07 01 aabb":                         protocol.RecordFrame{Signer: protocol.Black, Wire: []byte{0xaa, 0xbb}},
		"08 0007 000004d2":                   protocol.PingFrame{ID: 7, T: 1234},
		"09 0007 000004d2 00000001 00000002": protocol.PongFrame{ID: 7, Echo: 1234, Received: 1, Sent: 2},
		"0d 6767":                            protocol.ChatFrame{Text: "gg"},
		"0e 00000005":                        protocol.EchoFrame{Token: 5},
		"0f 00000005":                        protocol.EchoReplyFrame{Token: 5},
		"10":                                 protocol.WatchFrame{},
	} {
		if got := protocol.EncodeFrame(frame); !bytes.Equal(got, fromHex(t, want)) {
			t.Errorf("%s: got %x, want %s", frame.Type(), got, want)
		}
	}
}

func TestBadFrames(t *testing.T) {
	for text, want := range map[string]string{
		"":                                "type at byte 0: needs 1 byte",
		"00":                              "no frame has this type",
		"7f":                              "no frame has this type",
		"01 02":                           "the peer speaks version 2",
		"07 03 00":                        "signer at byte 1",
		"08 0007 0000":                    "t at byte 3",
		"10 00":                           "1 byte after the end",
		"0d ff":                           "not UTF-8",
		"0d" + strings.Repeat("61", 501):  "over the limit of 500",
		"80" + strings.Repeat("00", 2048): "over the limit of 2048",
	} {
		wantError(t, errorOf(protocol.ParseFrame(fromHex(t, text))), want)
	}
}

func TestOurOwnTextNeverClosesALink(t *testing.T) {
	got, err := protocol.ParseFrame(protocol.EncodeFrame(protocol.ChatFrame{Text: "\xff" + strings.Repeat("♞", 1000)}))
	if want := (protocol.ChatFrame{Text: strings.Repeat("♞", 166)}); err != nil || got != want {
		t.Errorf("got %v, %v", got, err)
	}
}
