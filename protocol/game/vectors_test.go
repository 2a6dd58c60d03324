package game_test

import (
	"bytes"
	"crypto/ed25519"
	"encoding/hex"
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pawnterm/clocks"
	"pawnterm/keys"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const linkVectorsFile = "../../docs/link-vectors.json"

var writeVectors = flag.Bool("write-vectors", false, "write docs/link-vectors.json anew")

type linkVectors struct {
	About   string               `json:"about"`
	Keys    map[string]vectorKey `json:"keys"`
	Hello   []vector             `json:"hello"`
	Game    []vector             `json:"game"`
	Others  []vector             `json:"others"`
	Invalid []vector             `json:"invalid"`
}

type vectorKey struct {
	Seed   protocol.HexBytes `json:"seed"`
	Public protocol.HexBytes `json:"public"`
}

type vector struct {
	Name   string            `json:"name"`
	From   string            `json:"from,omitempty"`
	Hex    protocol.HexBytes `json:"hex"`
	Fields []string          `json:"fields,omitempty"`
	Body   protocol.HexBytes `json:"body,omitempty"`
	Signer string            `json:"signer,omitempty"`
	Signed protocol.HexBytes `json:"signed,omitempty"`
}

// exampleNames are those of the worked example, by side.
var exampleNames = [...]string{"ada", "bo", "arbiter"}

func exampleKey(side protocol.Side) *keys.Private { return keys.FromSeed([32]byte{byte(side) + 1}) }

func frameVector(name string, from protocol.Side, frame protocol.Frame) vector {
	v := vector{Name: name, From: exampleNames[from], Hex: protocol.EncodeFrame(frame)}
	for _, f := range protocol.Inspect(protocol.KindFrame, v.Hex).Fields {
		v.Fields = append(v.Fields, f.Name+" "+hex.EncodeToString(v.Hex[f.Offset:][:f.Length]))
	}
	return v
}

func (v vector) signedBy(signer protocol.Side, signed []byte) vector {
	v.Signer, v.Signed = exampleNames[signer], signed
	return v
}

// selfSigned is for a frame whose message, after so many bytes, signs all of itself.
func (v vector) selfSigned(signer protocol.Side, after int) vector {
	return v.signedBy(signer, v.Hex[after:len(v.Hex)-ed25519.SignatureSize])
}

func helloVectors() (all []vector) {
	greeting := func(side protocol.Side) []byte {
		public := exampleKey(side).Public()
		return slices.Concat([]byte{1}, public[:], bytes.Repeat([]byte{0xa0 + byte(side)}, 16))
	}
	for _, side := range []protocol.Side{protocol.White, protocol.Black} {
		signed := slices.Concat([]byte("pawnterm/pipe/1"), greeting(side), greeting(side.Other()))
		proof := exampleKey(side).Sign(signed)
		all = append(all, vector{Name: "greeting", From: exampleNames[side], Hex: greeting(side)},
			vector{Name: "proof", From: exampleNames[side], Hex: proof[:]}.signedBy(side, signed))
	}
	return all
}

func makeLinkVectors(t *testing.T) linkVectors {
	const ada, bo, today = protocol.White, protocol.Black, 1_800_000_000
	certs := [2]protocol.Cert{protocol.SelfIssue(exampleKey(ada), "ada", today), protocol.SelfIssue(exampleKey(bo), "bo", today)}
	control := protocol.TimeControl{Initial: 180_000, Increment: 2000}
	terms := protocol.Terms{Time: control, Color: protocol.ColorWhite, Profile: protocol.WhitePawn(control, false, protocol.Offline)}
	challenge := protocol.NewChallenge(exampleKey(ada), certs[ada], terms, protocol.Nonce{1})
	accept := protocol.NewAccept(exampleKey(bo), certs[bo], challenge, protocol.Nonce{2})
	genesis := protocol.NewGenesis(exampleKey(ada), challenge, accept, protocol.Nonce{1})
	g := game.New(genesis, game.Options{})

	record := func(name string, side protocol.Side, at clocks.Millis, op protocol.Op, args ...byte) vector {
		context := protocol.Context{Prev: genesis.Hash, Ply: 1, Legal: 20} // the game has one move
		if own := g.Chain(side); len(own) > 0 {
			context.Prev = own[len(own)-1].ID
		}
		if other := g.Chain(side.Other()); len(other) > 0 {
			context.SeenID = other[len(other)-1].ID
		}
		e, err := g.Sign(exampleKey(side), game.Draft{Signer: side, Seen: g.Held()[side.Other()], At: at, Op: op, Args: args})
		if err != nil {
			t.Fatal(err)
		}
		header, v := e.Head().Header(genesis.Hash), frameVector(name, side, protocol.RecordFrame{Signer: side, Wire: e.Wire})
		v.Body = e.AppendBody(nil, context)
		return v.signedBy(side, header[:])
	}
	beat := protocol.NewHeartbeat(exampleKey(ada), genesis.Hash, ada, 1, 1250)
	end := protocol.Outcome{Result: protocol.WhiteWins, Termination: protocol.Resignation}.Args()
	v := linkVectors{About: "Frames of the link pawnterm/1. docs/protocol.md, under Vectors, explains this file.", Keys: map[string]vectorKey{}, Hello: helloVectors()}
	for side, name := range exampleNames {
		key := exampleKey(protocol.Side(side)).Ed25519()
		v.Keys[name] = vectorKey{key.Seed(), protocol.HexBytes(key[ed25519.SeedSize:])}
	}
	v.Game = []vector{
		frameVector("ada's HELLO", ada, protocol.HelloFrame{Version: protocol.Version, Cert: certs[ada]}).selfSigned(ada, 2),
		frameVector("bo's HELLO", bo, protocol.HelloFrame{Version: protocol.Version, Cert: certs[bo]}).selfSigned(bo, 2),
		frameVector("ECHO", ada, protocol.EchoFrame{Token: 2}),
		frameVector("ECHO_REPLY", bo, protocol.EchoReplyFrame{Token: 2}),
		frameVector("CHALLENGE", ada, protocol.ChallengeFrame{Bytes: challenge.Bytes}).selfSigned(ada, 1),
		frameVector("ACCEPT", bo, protocol.AcceptFrame{Bytes: accept.Bytes}).selfSigned(bo, 1),
		frameVector("START", ada, protocol.StartFrame{Bytes: genesis.Start}).selfSigned(ada, 1),
		frameVector("ada's HAVE", ada, protocol.HaveFrame{Game: genesis.ID, Side: ada}),
		frameVector("bo's HAVE", bo, protocol.HaveFrame{Game: genesis.ID, Side: bo}),
		record("e2e4", ada, 1000, 13),
		record("the ACK of e2e4", bo, 1002, protocol.OpAck),
		frameVector("PING", ada, protocol.PingFrame{ID: 7, T: 1250}),
		frameVector("heartbeat", ada, protocol.HeartbeatFrame{Heartbeat: beat}).signedBy(ada, beat.Signed(genesis.Hash)),
		frameVector("PONG", bo, protocol.PongFrame{ID: 7, Echo: 1250, Received: 1252, Sent: 1253}),
		frameVector("CHAT", bo, protocol.ChatFrame{Text: "gg ♞"}),
		record("bo's RESIGN", bo, 2000, protocol.OpResign),
		record("ada's ACK", ada, 2002, protocol.OpAck),
		record("ada's END", ada, 2002, protocol.OpEnd, end...),
		record("the ACK of ada's END", bo, 2004, protocol.OpAck),
		record("bo's END", bo, 2004, protocol.OpEnd, end...),
		record("the ACK of bo's END", ada, 2006, protocol.OpAck),
		{Name: "GOODBYE", From: "ada", Hex: []byte("\x00bye"), Fields: []string{"type 00", "text 627965"}},
	}
	if verdict := g.Verdict(); !verdict.Closed || len(verdict.Void) > 0 {
		t.Fatalf("the game is %+v", verdict)
	}
	v.Others, v.Invalid = otherVectors(g), invalidVectors(g)
	return v
}

func otherVectors(g *game.Game) []vector {
	const ada, bo, arbiter = protocol.White, protocol.Black, protocol.Arbiter
	genesis, move, ack, nonce := g.Genesis(), g.Chain(ada)[0], g.Chain(bo)[0], protocol.Nonce{3}
	head := move.Head()
	header := head.Header(genesis.Hash)
	receipt := protocol.Receipt{
		KeyID: 1, Genesis: genesis.Hash, Heads: [2]protocol.Anchored{{Seq: 1, ID: move.ID}, {Seq: 1, ID: ack.ID}}, ServerTime: 1_800_000_001_100, Number: 1,
	}.SignedBy(exampleKey(arbiter))
	answered := slices.Concat([]byte(protocol.CheckpointTag), genesis.Hash[:], []byte{byte(bo), 0, 0, 0, 1}, nonce[:])
	checkpoint := protocol.Checkpoint{Signer: bo, Seen: 1, Nonce: nonce, Sig: exampleKey(bo).Sign(answered)}
	return []vector{
		frameVector("DECLINE", bo, protocol.DeclineFrame{Reason: protocol.DeclinedTerms, Text: "too fast"}),
		frameVector("DECLINE with no text", bo, protocol.DeclineFrame{Reason: protocol.DeclinedBusy}),
		frameVector("a later HAVE", bo, protocol.HaveFrame{Game: genesis.ID, Side: bo, Held: [3]protocol.Seq{1, 1}, Public: true, Yours: &head}).signedBy(ada, header[:]),
		frameVector("HEAD", bo, protocol.HeadFrame{Head: head}).signedBy(ada, header[:]),
		frameVector("RECEIPT", ada, protocol.ReceiptFrame{Bytes: receipt.Bytes()}).selfSigned(arbiter, 1),
		frameVector("WATCH", bo, protocol.WatchFrame{}),
		frameVector("GENESIS", ada, protocol.GenesisFrame{Bytes: genesis.Bytes}),
		frameVector("NONCE", ada, protocol.NonceFrame{Bytes: nonce[:]}),
		frameVector("CHECKPOINT", bo, protocol.CheckpointFrame{Bytes: checkpoint.Bytes()}).signedBy(bo, answered),
		frameVector("FAULT", ada, protocol.FaultFrame{Text: "pong: no PING has been answered."}),
		frameVector("an extension, to be ignored", ada, protocol.UnknownFrame{Code: 200, Payload: []byte{1}}),
	}
}

func invalidVectors(g *game.Game) []vector {
	wire, id := g.Chain(protocol.White)[0].Wire, g.Genesis().ID
	return []vector{
		{Name: "no frame has type 20", Hex: []byte{20}},
		{Name: "a PING that is a byte short", Hex: []byte{8, 0, 7, 0, 0, 4}},
		{Name: "a byte after the end of WATCH", Hex: []byte{16, 0}},
		{Name: "CHAT that is not UTF-8", Hex: []byte{13, 0xff}},
		{Name: "a HAVE from side 2", Hex: slices.Concat([]byte{6}, id[:], []byte{2, 0, 0, 0, 0})},
		{Name: "a RECORD without its signer", Hex: slices.Concat([]byte{7}, wire)},
		{Name: "a RECORD whose seq is not in its shortest form", Hex: slices.Concat([]byte{7, 0, 0x81, 0}, wire[1:])},
	}
}

func TestLinkVectorsAreWhatWeSend(t *testing.T) {
	made, err := json.MarshalIndent(makeLinkVectors(t), "", " ")
	if made = append(made, '\n'); err == nil && *writeVectors {
		err = os.WriteFile(linkVectorsFile, made, 0o600)
	}
	if stored, _ := os.ReadFile(linkVectorsFile); err != nil || !bytes.Equal(bytes.ReplaceAll(stored, []byte("\r"), nil), made) {
		t.Errorf("the file differs (%v); the link is released, so only add to it, with -write-vectors", err)
	}
}

func readLinkVectors(t *testing.T) (v linkVectors) {
	file, err := os.ReadFile(linkVectorsFile)
	if err == nil {
		err = json.Unmarshal(file, &v)
	}
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// A stranger has the file and a plain Ed25519 library.
func TestLinkVectorsHoldTogether(t *testing.T) {
	v, types := readLinkVectors(t), map[protocol.FrameType]bool{}
	for _, frame := range slices.Concat(v.Hello, v.Game, v.Others) {
		if frame.Signer != "" && !bytes.HasSuffix(frame.Hex, ed25519.Sign(ed25519.NewKeyFromSeed(v.Keys[frame.Signer].Seed), frame.Signed)) {
			t.Errorf("%s does not end in its signature", frame.Name)
		}
		if hash := protocol.Sum(frame.Body); frame.Body != nil && !bytes.HasSuffix(frame.Signed, hash[:]) {
			t.Errorf("the header of %s does not end in H(body)", frame.Name)
		}
	}
	for _, frame := range slices.Concat(v.Game, v.Others) {
		types[protocol.FrameType(frame.Hex[0])] = true
		var joined string
		for _, field := range frame.Fields {
			joined += field[strings.LastIndex(field, " ")+1:]
		}
		if in := protocol.Inspect(protocol.KindFrame, frame.Hex); joined != hex.EncodeToString(frame.Hex) || in.Err != nil && frame.Name != "GOODBYE" {
			t.Errorf("%s is not the sum of its fields (%v)", frame.Name, in.Err)
		}
	}
	for code := range 256 {
		if name := protocol.FrameType(code).String(); !strings.HasPrefix(name, "unknown") && !types[protocol.FrameType(code)] {
			t.Errorf("there is no vector for %s", name)
		}
	}
	for _, frame := range v.Invalid {
		if protocol.Inspect(protocol.KindFrame, frame.Hex).Err == nil {
			t.Errorf("%s decodes", frame.Name)
		}
	}
}

func TestTheWorkedExampleEndsAsTheVectorsDo(t *testing.T) {
	page, err := os.ReadFile("../../docs/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	v, dense := readLinkVectors(t), func(text string) string { return strings.Join(strings.Fields(text), "") }
	all := slices.Concat(v.Game, v.Others)
	for _, name := range []string{"ada's HAVE", "a later HAVE", "heartbeat", "bo's RESIGN", "ada's ACK", "ada's END"} {
		frame := all[slices.IndexFunc(all, func(v vector) bool { return v.Name == name })]
		if want := name + " " + hex.EncodeToString(frame.Hex); !strings.Contains(dense(string(page)), dense(want)) {
			t.Errorf("docs/protocol.md lacks %s", want)
		}
	}
}
