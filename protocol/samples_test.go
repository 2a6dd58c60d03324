package protocol_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"pawnterm/keys"
	"pawnterm/protocol"
)

const today protocol.UnixSeconds = 1_800_000_000

var (
	adaKey, boKey, issuerKey = keys.FromSeed([32]byte{1}), keys.FromSeed([32]byte{2}), keys.FromSeed([32]byte{3})
	adaCert, boCert          = protocol.SelfIssue(adaKey, "ada", today), protocol.SelfIssue(boKey, "bo", today)
	adaNonce, boNonce        = protocol.Nonce{1}, protocol.Nonce{2}
)

func blitzTerms() protocol.Terms {
	tc := protocol.TimeControl{Initial: 180_000, Increment: 2000}
	return protocol.Terms{Time: tc, Color: protocol.ColorWhite, Profile: protocol.WhitePawn(tc, false, protocol.Offline)}
}

func shakeHands(terms protocol.Terms) (*protocol.Challenge, *protocol.Accept, *protocol.Genesis) {
	c := protocol.NewChallenge(adaKey, adaCert, terms, adaNonce)
	a := protocol.NewAccept(boKey, boCert, c, boNonce)
	return c, a, protocol.NewGenesis(adaKey, c, a, adaNonce)
}

// sampleRecords has a record of each shape.
func sampleRecords() []protocol.Record {
	mate := protocol.Outcome{Result: protocol.WhiteWins, Termination: protocol.Checkmate}
	records := []protocol.Record{
		{Seq: 1, At: 1000, Op: 13},
		{Signer: protocol.Black, Seq: 1, Seen: 1, At: 74_239, Op: protocol.OpAck},
		{Seq: 8, Seen: 7, At: 9000, Op: protocol.OpEnd, Args: mate.Args()},
		{Seq: 130, Seen: 129, At: 500_000, Op: protocol.OpDispute, Args: protocol.Future.Args(129)},
		{Seq: 1<<32 - 1, Seen: 1<<32 - 1, At: protocol.MaxAt, Op: protocol.OpCancel, Args: protocol.CancelLeave.Args()},
		{Signer: protocol.Arbiter, Seq: 1, Seen: 4, SeenBlack: 3, At: 5000, Op: protocol.OpVerdictFlag, Args: protocol.AgainstArgs(protocol.Black)},
		{Signer: protocol.Arbiter, Seq: 2, Seen: 4, SeenBlack: 3, At: 5001, Op: protocol.OpVerdictResult, Args: mate.VerdictArgs(finalClocks)},
	}
	for i := range records {
		records[i].Sign(adaKey, protocol.Hash{9}, sampleContext)
	}
	return records
}

var sampleContext = protocol.Context{Prev: protocol.Sum([]byte("prev")), SeenID: protocol.Sum([]byte("seen")), Ply: 1, Legal: 20}

var sampleCheckpoint = protocol.Checkpoint{Signer: protocol.Black, Seen: 5, Nonce: boNonce, Sig: boKey.Sign(nil)}

func sampleReceipt() protocol.Receipt {
	return protocol.Receipt{
		KeyID: 1, Genesis: protocol.Hash{9}, Heads: [2]protocol.Anchored{{2, protocol.Hash{4}}, {3, protocol.Hash{5}}},
		StateHash: protocol.Hash{6}, StateVerified: true, ServerTime: 1_800_000_000_123, Number: 3, Prev: protocol.Hash{7},
	}.SignedBy(issuerKey)
}

func sampleFrames() []protocol.Frame {
	c, a, g := shakeHands(blitzTerms())
	move := sampleRecords()[0]
	head := move.Head(sampleContext)
	return []protocol.Frame{
		protocol.HelloFrame{Version: protocol.Version, Cert: adaCert},
		protocol.ChallengeFrame{Bytes: c.Bytes},
		protocol.AcceptFrame{Bytes: a.Bytes},
		protocol.StartFrame{Bytes: g.Start},
		protocol.DeclineFrame{Reason: protocol.DeclinedBusy, Text: "in a game"},
		protocol.DeclineFrame{Reason: 200},
		protocol.HaveFrame{Game: g.ID, Side: protocol.Black, Held: [3]protocol.Seq{300, 2, 1}, Public: true, Yours: &head},
		protocol.HaveFrame{Game: g.ID},
		protocol.RecordFrame{Signer: protocol.Black, Wire: move.Wire()},
		protocol.PingFrame{ID: 7, T: 1234},
		protocol.PongFrame{ID: 7, Echo: 1234, Received: 1300, Sent: 1301},
		protocol.HeartbeatFrame{Heartbeat: protocol.NewHeartbeat(adaKey, g.Hash, protocol.White, 0, 250)},
		protocol.HeadFrame{Head: head},
		protocol.ReceiptFrame{Bytes: sampleReceipt().Bytes()},
		protocol.ChatFrame{Text: "gg ♞"},
		protocol.EchoFrame{Token: 5},
		protocol.EchoReplyFrame{Token: 5},
		protocol.WatchFrame{},
		protocol.GenesisFrame{Bytes: g.Bytes},
		protocol.NonceFrame{Bytes: adaNonce[:]},
		protocol.CheckpointFrame{Bytes: sampleCheckpoint.Bytes()},
		protocol.FaultFrame{Text: "pong: none came."},
		protocol.UnknownFrame{Code: 200, Payload: []byte{1}},
	}
}

type sample struct {
	kind protocol.Kind
	data []byte
}

// sampleMessages has good messages of every kind.
func sampleMessages() []sample {
	c, a, g := shakeHands(blitzTerms())
	head := sampleRecords()[0].Head(sampleContext)
	header := head.Header(g.Hash)
	samples := []sample{
		{protocol.KindCert, adaCert.Bytes()},
		{protocol.KindCert, protocol.Issue(issuerKey, 1, "bo", boKey.Public(), today).Bytes()},
		{protocol.KindChallenge, c.Bytes},
		{protocol.KindAccept, a.Bytes},
		{protocol.KindStart, g.Start},
		{protocol.KindGenesis, g.Bytes},
		{protocol.KindProfile, c.Terms.Profile.Bytes()},
		{protocol.KindHeader, header[:]},
		{protocol.KindHead, head.Bytes()},
		{protocol.KindHeartbeat, protocol.NewHeartbeat(boKey, g.Hash, protocol.Black, 5, 70_000).Bytes()},
		{protocol.KindCheckpoint, sampleCheckpoint.Bytes()},
		{protocol.KindCompact, protocol.Compact{Chains: [2][]protocol.Record{sampleRecords()[:1]}, Report: protocol.Report{Genesis: g.Bytes}}.Bytes()},
		{protocol.KindReceipt, sampleReceipt().Bytes()},
		{protocol.KindPing, protocol.EncodeFrame(protocol.PingFrame{ID: 7, T: 1234})[1:]},
		{protocol.KindPong, protocol.EncodeFrame(protocol.PongFrame{ID: 7, Echo: 1234})[1:]},
	}
	for _, rec := range sampleRecords() {
		wire, body := protocol.KindRecord, protocol.KindBody
		if rec.Signer == protocol.Arbiter {
			wire, body = protocol.KindArbiterRecord, protocol.KindArbiterBody
		}
		samples = append(samples, sample{wire, rec.Wire()}, sample{body, rec.AppendBody(nil, sampleContext)})
	}
	for _, frame := range sampleFrames() {
		samples = append(samples, sample{protocol.KindFrame, protocol.EncodeFrame(frame)})
	}
	return samples
}

func fromHex(t testing.TB, text string) []byte {
	t.Helper()
	data, err := protocol.ParseHex(text)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func flipped(data []byte, offset int) []byte {
	data = bytes.Clone(data)
	data[offset] ^= 1
	return data
}

func errorOf[T any](_ T, err error) error { return err }

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

func wantCause(t *testing.T, err, cause error) {
	t.Helper()
	if !errors.Is(err, cause) {
		t.Errorf("got the error %v, want %v", err, cause)
	}
}
