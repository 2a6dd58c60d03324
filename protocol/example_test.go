package protocol_test

import (
	"fmt"
	"log"

	"pawnterm/keys"
	"pawnterm/protocol"
)

// Two devices agree on a game, and Black checks White's first move.
func Example() {
	// Real seeds and nonces come from crypto/rand.
	ada, nonceA := keys.FromSeed([32]byte{1}), protocol.Nonce{1}
	bo, nonceB := keys.FromSeed([32]byte{2}), protocol.Nonce{2}
	const now = 1_800_000_000

	blitz := protocol.TimeControl{Initial: 180_000, Increment: 2000}
	terms := protocol.Terms{Time: blitz, Color: protocol.ColorWhite, Profile: protocol.WhitePawn(blitz, false, protocol.Offline)}
	challenge := protocol.NewChallenge(ada, protocol.SelfIssue(ada, "ada", now), terms, nonceA)
	accept := protocol.NewAccept(bo, protocol.SelfIssue(bo, "bo", now), challenge, nonceB)
	start := protocol.NewGenesis(ada, challenge, accept, nonceA).Start

	genesis, err := protocol.ParseStart(start, challenge, accept)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(genesis.Players[protocol.White].User, "has White in", genesis.Terms.Time)

	// Both sides know the context, so it never travels. Code 13 is e2e4.
	context := protocol.Context{Prev: genesis.Hash, Ply: 1, Legal: 20}
	move := protocol.Record{Signer: protocol.White, Seq: 1, At: 1000, Op: 13}
	move.Sign(ada, genesis.Hash, context)
	wire := move.Wire()

	received, err := protocol.ParseRecord(protocol.White, wire)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(wire), "bytes, valid:", received.Head(context).Verify(genesis.Players[protocol.White].Device, genesis.Hash))
	// Output:
	// ada has White in 3+2
	// 69 bytes, valid: true
}

func ExampleDetect() {
	data, _ := protocol.ParseHex("08 0007 000004d2")
	for _, field := range protocol.Detect(data).Fields {
		fmt.Println(field.Offset, field.Name, "=", field.Value)
	}
	// Output:
	// 0 type = 8 PING
	// 1 id = 7
	// 3 t = 1234 ms
}

func ExampleParseFrame() {
	frame, _ := protocol.ParseFrame(protocol.EncodeFrame(protocol.ChatFrame{Text: "gg\x1b[2J"}))
	if chat, ok := frame.(protocol.ChatFrame); ok {
		fmt.Println(protocol.Printable(chat.Text, 40))
	}
	_, err := protocol.ParseFrame([]byte{byte(protocol.TypePing), 0, 7, 0})
	fmt.Println(err)
	// Output:
	// gg�[2J
	// t at byte 3: needs 4 bytes, and the input has 1 left
}

func ExampleTerms_Differences() {
	rapid, _ := protocol.ParseTimeControl("10+5")
	terms := protocol.Terms{Time: rapid, Profile: protocol.WhitePawn(rapid, false, protocol.Offline)}
	terms.Profile.LeaveOffline = protocol.LeaveLoses
	fmt.Println(terms.Differences())
	// Output: [leave_offline is loss, not cancel]
}
