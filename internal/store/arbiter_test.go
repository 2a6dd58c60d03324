package store

import (
	"testing"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

func TestAbandonmentOfAFinishedGameIsDisputed(t *testing.T) {
	for name, c := range map[string]struct {
		withheld []string
		want     game.Status
	}{
		"nothing":     {nil, game.Final},
		"a late move": {[]string{"Qh5"}, game.Final},
		"a mate":      {[]string{"Qh5", "Nf6", "Qxf7"}, game.Disputed},
	} {
		b := gametest.New(gametest.Config{Mode: protocol.Online})
		play := func(moves ...string) {
			for _, move := range moves {
				mover := b.State().Position.Turn()
				b.Put(b.Draft(mover, b.Code(move)))
				b.Put(b.Draft(mover.Other(), protocol.OpAck))
			}
		}
		play("e4", "e5", "Bc4", "Nc6")
		held := b.Held()
		play(c.withheld...)
		b.Put(game.Draft{
			Signer: protocol.Arbiter, Seen: held[protocol.White], SeenBlack: held[protocol.Black],
			Op: protocol.OpVerdictAbandon, Args: protocol.AgainstArgs(protocol.White),
		})
		if outcome := b.State().Outcome; outcome.Result != protocol.BlackWins {
			t.Fatalf("%s: the verdict gave %v", name, outcome)
		}
		if got := Rule(b.Game).Status; got != c.want {
			t.Errorf("with %s withheld the game is %s, want %s", name, got, c.want)
		}
	}
}
