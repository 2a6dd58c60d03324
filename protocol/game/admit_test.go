package game_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

func wantOutcome(t *testing.T, g *game.Game, want string) {
	t.Helper()
	v := g.Verdict()
	if got := strings.TrimSpace(string(v.State) + " " + v.Result + " " + v.Termination); got != want {
		t.Errorf("the game is %q, want %q; void: %+v", got, want, v.Void)
	}
}

func forged(wire []byte) []byte {
	wire = bytes.Clone(wire)
	wire[len(wire)-40] ^= 1
	return wire
}

func TestOfferKeepsNothingThatItDoesNotAdmit(t *testing.T) {
	b := gametest.New(gametest.Config{}).Move("e4")
	move, ack := b.Chain(white)[0].Wire, b.Chain(black)[0].Wire
	g := game.New(b.Genesis(), game.Options{})
	for i, step := range []struct {
		signer protocol.Side
		wire   []byte
		want   string
	}{
		{black, ack, "waiting"},
		{white, forged(move), "rejected"},
		{white, []byte{1, 2}, "rejected"},
		{7, move, "rejected"},
		{white, move, "admitted"},
		{white, move, "duplicate"},
		{white, forged(move), "duplicate"},
	} {
		if got, err := g.Offer(step.signer, step.wire); got.String() != step.want || (err != nil) != (step.want == "rejected") {
			t.Errorf("step %d: %s, %v; want %s", i, got, err, step.want)
		}
	}
	if g.Held() != [3]protocol.Seq{1} || len(g.Rejected()) > 0 {
		t.Errorf("holds %v, rejected %+v", g.Held(), g.Rejected())
	}
}

func TestAForgedCopyIsADuplicateInEitherOrder(t *testing.T) {
	b := gametest.New(gametest.Config{}).Move("e4")
	g, move := game.New(b.Genesis(), game.Options{}), b.Chain(white)[0].Wire
	if _, err := g.Add(white, forged(move)); !errors.Is(err, protocol.ErrSignature) || len(g.Rejected()) != 1 {
		t.Fatalf("got %v, rejected %+v", err, g.Rejected())
	}
	if got, _ := g.Add(white, move); got != game.Admitted || len(g.Rejected()) != 0 {
		t.Errorf("got %s, rejected %+v", got, g.Rejected())
	}
}

func TestReplayFindsEachBadSignatureInABatch(t *testing.T) {
	b := gametest.Played(gametest.Config{}, "e4", "e5")
	for side := range 2 {
		for i := range b.Chain(protocol.Side(side)) {
			report := b.Report()
			report.Records[side][i] = forged(report.Records[side][i])
			if g := replay(t, report, game.Options{}); int(g.Held()[side]) != i || len(g.Rejected()) == 0 {
				t.Errorf("side %d, record %d forged: holds %v", side, i+1, g.Held())
			}
		}
	}
}

func TestSignRefusesWhatNoPeerWouldAdmit(t *testing.T) {
	b := gametest.New(gametest.Config{})
	for name, d := range map[string]game.Draft{
		"another's key":  {Signer: black, Op: protocol.OpAck},
		"unknown seen":   {Seen: 1, Op: protocol.OpAck},
		"negative at":    {At: -1, Op: protocol.OpAck},
		"missing args":   {Op: protocol.OpEnd},
		"verdict":        {Op: protocol.OpVerdictFlag, Args: []byte{1}},
		"no arbiter":     {Signer: arbiter, Op: protocol.OpVerdictFlag, Args: []byte{1}},
		"no such signer": {Signer: 3},
	} {
		if _, err := b.Sign(b.Keys[white], d); err == nil || b.Held() != [3]protocol.Seq{} {
			t.Errorf("%s: signed", name)
		}
	}
}

func TestForks(t *testing.T) {
	b := gametest.New(gametest.Config{}).Move("e4", "e5")
	other := b.Branch()
	second := other.Put(other.Draft(white, other.Code("d4")))
	b.Move("Nf3", "Nc6")
	if got, _ := b.Offer(white, second.Wire); got != game.Forked || len(b.Branches()) != 1 {
		t.Fatalf("got %s and %d on branches", got, len(b.Branches()))
	}
	wantOutcome(t, b.Game, "final 0-1 fork")
	if got := replay(t, b.Report(), b.Options); got.Held() != b.Held() {
		t.Errorf("a replay holds %v, not the branch that Black played on: %v", got.Held(), b.Held())
	}

	bystander := game.New(b.Genesis(), game.Options{})
	heads, _ := b.ForkEvidence()
	for _, data := range heads {
		head, err := protocol.ParseHead(data)
		check(t, errors.Join(err, bystander.AddHead(head)))
	}
	wantOutcome(t, bystander, "final 0-1 fork")

	check(t, b.AddHeartbeat(protocol.NewHeartbeat(b.Keys[black], b.Genesis().Hash, black, 1, b.Now)))
	wantOutcome(t, b.Game, "disputed * disputed")
}

func TestAHeartbeatAtARecordsOwnTimeIsNoFork(t *testing.T) {
	b := gametest.New(gametest.Config{}).Move("e4")
	at := b.Chain(white)[0].At
	check(t, b.AddHeartbeat(protocol.NewHeartbeat(b.Keys[white], b.Genesis().Hash, white, 0, at)))
	wantOutcome(t, b.Game, "pending *")
	check(t, b.AddHeartbeat(protocol.NewHeartbeat(b.Keys[white], b.Genesis().Hash, white, 0, at+1)))
	wantOutcome(t, b.Game, "final 0-1 fork")
}

func TestClaimableAtIsExact(t *testing.T) {
	for _, claimer := range []protocol.Side{white, black} {
		b := gametest.New(gametest.Config{}).Move("e4", "e5")
		b.Put(b.Draft(white, b.Code("Nf3")))
		b.Now -= 2 // makes the floors' difference odd
		b.Put(b.Draft(black, protocol.OpAck))
		if claimer == black {
			b.Move("Nc6")
		}
		at, ok := b.ClaimableAt(claimer)
		if _, own := b.ClaimableAt(claimer.Other()); !ok || own {
			t.Fatalf("%s can claim: %t; the mover can: %t", claimer, ok, own)
		}
		s, sign := b.State(), 1-2*int64(claimer)
		passes := func(at int64) bool {
			return 2*(at-int64(s.TurnStart))+sign*int64(s.Floors[white]-s.Floors[black]) > 2*int64(s.Clocks[claimer.Other()]+s.J)
		}
		if !passes(int64(at)) || passes(int64(at)-1) {
			t.Errorf("%s: %d is not the first time that passes step 3", claimer, at)
		}
	}
}

func TestACopyOfARecordOnABranchIsADuplicate(t *testing.T) {
	b := gametest.New(gametest.Config{})
	other := b.Branch()
	second := other.Put(other.Draft(white, other.Code("d4")))
	b.Move("e4")
	for i, step := range []struct {
		wire []byte
		want game.Admission
	}{{second.Wire, game.Forked}, {second.Wire, game.Duplicate}, {forged(second.Wire), game.Duplicate}} {
		if got, err := b.Add(white, step.wire); got != step.want {
			t.Errorf("step %d: %s, %v; want %s", i, got, err, step.want)
		}
	}
	if _, err := b.Add(black, second.Wire); err == nil || len(b.Branches()) != 1 || len(b.Rejected()) != 1 {
		t.Errorf("as Black's: %v, %d on branches, rejected %+v", err, len(b.Branches()), b.Rejected())
	}
}
