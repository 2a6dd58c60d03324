package view_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

// FuzzConversation puts any frame after the start of a game.
func FuzzConversation(f *testing.F) {
	g := gametest.New(gametest.Config{}).Move("e4")
	genesis := g.Genesis()
	rest := string(genesis.Bytes[:len(genesis.Bytes)-len(genesis.Start)])
	accept := strings.Index(rest, "PSACPT01")
	move := protocol.EncodeFrame(protocol.RecordFrame{Wire: g.Chain(protocol.White)[0].Wire})
	var opening [][]byte
	for _, frame := range []protocol.Frame{
		protocol.ChallengeFrame{Bytes: []byte(rest[:accept])}, protocol.AcceptFrame{Bytes: []byte(rest[accept:])},
		protocol.StartFrame{Bytes: genesis.Start}, protocol.HaveFrame{Game: genesis.ID},
	} {
		opening = append(opening, protocol.EncodeFrame(frame))
		f.Add(opening[len(opening)-1])
	}
	f.Add(move)
	f.Add([]byte("\xfa\x1b[2J\xff"))
	f.Fuzz(func(t *testing.T, frame []byte) {
		c := view.NewConversation()
		for _, earlier := range opening {
			c.Hear(1, earlier, true)
		}
		said := c.Hear(1, frame, true)
		if !utf8.ValidString(said.Summary) || strings.ContainsFunc(said.Summary, unicode.IsControl) {
			t.Errorf("%q is not safe to print", said.Summary)
		}
		if string(frame) == string(move) && (!said.Valid || !strings.Contains(said.Summary, "MOVE 13 e4")) {
			t.Errorf("the move is %+v", said)
		}
	})
}
