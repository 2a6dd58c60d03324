package protocol_test

import (
	"encoding/hex"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"pawnterm/protocol"
)

func readPage(t *testing.T, name string) string {
	page, err := os.ReadFile("../docs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestTheWorkedExampleIsRight(t *testing.T) {
	c, a, g := shakeHands(blitzTerms())
	move := protocol.Record{Signer: protocol.White, Seq: 1, At: 1000, Op: 13}
	context := protocol.Context{Prev: g.Hash, Ply: 1, Legal: 20}
	header := move.Sign(adaKey, g.Hash, context).Header(g.Hash)
	id := header.ID()
	ack := protocol.Record{Signer: protocol.Black, Seq: 1, Seen: 1, At: 1002, Op: protocol.OpAck}
	ack.Sign(boKey, g.Hash, protocol.Context{Prev: g.Hash, SeenID: id})

	page := strings.Join(strings.Fields(readPage(t, "protocol.md")), "")
	for label, data := range map[string][]byte{
		"ada's cert": adaCert.Bytes(), "H(CHALLENGE)": hashOf(c.Bytes), "H(ACCEPT)": hashOf(a.Bytes), "genesis_hash": g.Hash[:],
		"profile": c.Terms.Profile.Bytes(), "body": move.AppendBody(nil, context), "header": header[:], "id": id[:],
		"ada's frame": protocol.EncodeFrame(protocol.RecordFrame{Signer: protocol.White, Wire: move.Wire()}),
		"bo's frame":  protocol.EncodeFrame(protocol.RecordFrame{Signer: protocol.Black, Wire: ack.Wire()}),
	} {
		if digits := hex.EncodeToString(data); !strings.Contains(page, strings.ReplaceAll(label, " ", "")+digits) {
			t.Errorf("docs/protocol.md lacks |%s|%s|", label, digits)
		}
	}
}

func hashOf(data []byte) []byte {
	sum := protocol.Sum(data)
	return sum[:]
}

func TestTheDocsListEveryCode(t *testing.T) {
	page := readPage(t, "protocol.md")
	for v := range 256 {
		op, frame, termination := protocol.Op(v), protocol.FrameType(v), protocol.Termination(v)
		for _, name := range []string{op.String(), frame.String(), termination.String()} {
			if name == "" || name == "MOVE" || strings.HasPrefix(name, "unknown") {
				continue
			}
			if row := "| " + strconv.Itoa(v) + " | `" + name + "`"; !strings.Contains(page, row) {
				t.Errorf("docs/protocol.md lacks the row %s", row)
			}
		}
	}
}

func TestTheDocsStateTheLimits(t *testing.T) {
	page := strings.ReplaceAll(readPage(t, "protocol.md"), ",", "")
	for format, limit := range map[string]int{
		"| A frame | %d bytes": protocol.MaxFrame, "DECLINE | %d bytes": protocol.MaxChat, "name | %d bytes": protocol.MaxName,
		"records in a game | %d |": protocol.MaxRecords, "| %d MiB": protocol.MaxReportBytes >> 20, "and %d entries": protocol.MaxReportEntries,
	} {
		if row := fmt.Sprintf(format, limit); !strings.Contains(page, row) {
			t.Errorf("docs/protocol.md lacks %q", row)
		}
	}
}
