package bot

import (
	"strings"
	"testing"

	"pawnterm/internal/device/player"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
)

func TestHostTakesADrawOnlyWhenLosing(t *testing.T) {
	const whiteLostTheQueen = "e4 e5 Qh5 Nc6 Qxe5 Nxe5"
	for _, c := range []struct {
		moves string
		side  protocol.Side
		want  player.Action
	}{
		{"e4 e5", protocol.Black, player.Decline},
		{whiteLostTheQueen, protocol.Black, player.Decline},
		{whiteLostTheQueen, protocol.White, player.Accept},
	} {
		view := player.ViewOf(gametest.New(gametest.Config{}).Move(strings.Fields(c.moves)...).Game, c.side)
		if got := (Bot{}).answerDraw(t.Context(), &view); got != c.want {
			t.Errorf("%s as %s: got action %d, want %d", c.moves, c.side, got, c.want)
		}
	}
}
