package engine

import (
	"flag"
	"fmt"
	"testing"

	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

var matchGames = flag.Int("games", 0, "play that many games between each level and the one below it")

// match returns the stronger level's wins, draws and losses. Colours alternate, and the games are played to their end.
func match(t *testing.T, stronger, weaker Level, games int) (wins, draws, losses int) {
	for game := range uint64(games) {
		side := protocol.Side(game % 2)
		var players [2]mover
		players[side], players[side.Other()] = moverOf(t, AtLevel(Builtin(2*game), stronger), ample), moverOf(t, AtLevel(Builtin(2*game+1), weaker), ample)
		switch end := playOut(t, board.Start(), 1000, players); {
		case end.Ending() != protocol.Checkmate:
			draws++
		case end.Turn() == side:
			losses++
		default:
			wins++
		}
	}
	return wins, draws, losses
}

// The whole match takes minutes: go test ./internal/engine -run EachLevel -v -games 40
func TestEachLevelBeatsTheOneBelow(t *testing.T) {
	games, highest := 6, Level(4)
	if *matchGames > 0 {
		games, highest = *matchGames, MaxLevel
	}
	for level := Level(2); level <= highest; level++ {
		t.Run(fmt.Sprint(int(level)), func(t *testing.T) {
			t.Parallel()
			wins, draws, losses := match(t, level, level-1, games)
			if t.Logf("%v: %d wins, %d draws, %d losses", level, wins, draws, losses); wins <= losses {
				t.Fail()
			}
		})
	}
}

func TestHigherLevelsSeeFurther(t *testing.T) {
	const fork = "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/4K3 w - - 0 1"
	for level := Level(5); level <= MaxLevel; level++ {
		p := fen(t, fork)
		if got := p.SAN(moverOf(t, AtLevel(Builtin(1), level), ample)(p)); got != "Nc7+" {
			t.Errorf("%v played %s", level, got)
		}
	}
}
