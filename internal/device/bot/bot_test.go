package bot

import (
	"strings"
	"testing"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

func TestHostTakesADrawOnlyWhenLosing(t *testing.T) {
	const whiteLostTheQueen = "e4 e5 Qh5 Nc6 Qxe5 Nxe5"
	for _, c := range []struct {
		moves string
		side  protocol.Side
		want  view.Action
	}{
		{"e4 e5", protocol.Black, view.Decline},
		{whiteLostTheQueen, protocol.Black, view.Decline},
		{whiteLostTheQueen, protocol.White, view.Accept},
	} {
		shown := view.GameOf(gametest.New(gametest.Config{}).Move(strings.Fields(c.moves)...).Game, c.side)
		if got := (Bot{}).answerDraw(t.Context(), &shown); got != c.want {
			t.Errorf("%s as %s: got action %d, want %d", c.moves, c.side, got, c.want)
		}
	}
}
