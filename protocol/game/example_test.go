package game_test

import (
	"fmt"
	"log"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

func ExampleReplay() {
	file := gametest.Played(gametest.Config{}, "f3", "e5", "g4", "Qh4#").Report().JSON()

	report, err := protocol.ParseReport(file)
	if err != nil {
		log.Fatal(err)
	}
	g, err := game.Replay(report, game.Options{})
	if err != nil {
		log.Fatal(err)
	}
	v := g.Verdict()
	fmt.Println(v.State, v.Result, v.Termination, v.Moves, len(v.Rejected))
	// Output: final 0-1 checkmate [f2f3 e7e5 g2g4 d8h4] 0
}

// Each device keeps its own Game, and sends the wire form of what it signs.
func ExampleGame_Sign() {
	genesis, whiteKey := gametest.New(gametest.Config{White: "ada"}).Genesis(), gametest.Key("ada")
	ours, theirs := game.New(genesis, game.Options{}), game.New(genesis, game.Options{})

	position := ours.State().Position
	move, err := position.Parse("e4")
	if err != nil {
		log.Fatal(err)
	}
	code, _ := position.Code(move)
	entry, err := ours.Sign(whiteKey, game.Draft{Signer: protocol.White, At: 1500, Op: code})
	if err != nil {
		log.Fatal(err)
	}

	fmt.Println(theirs.Offer(protocol.White, entry.Wire))
	fmt.Println(theirs.State().Position.FEN())
	// Output:
	// admitted <nil>
	// rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1
}

func ExampleGame_Try() {
	g := gametest.New(gametest.Config{}).Move("e4", "e5")

	_, void := g.Try(game.Draft{Signer: protocol.White, Seen: 2, At: 3000, Op: protocol.OpAbort})
	fmt.Println(void)
	// Output: both players have moved
}
