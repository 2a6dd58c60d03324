package game_test

import (
	"errors"
	"strings"
	"testing"

	"pawnterm/clocks"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

func TestVerdicts(t *testing.T) {
	type builder = *gametest.Builder
	against := protocol.AgainstArgs
	draw := protocol.Outcome{Result: protocol.Draw, Termination: protocol.Agreement}
	opened := func(b builder) builder { return b.Move("f3", "e5") }
	mated := func(b builder) builder { return opened(b).Move("g4", "Qh4") }
	suspended := func(b builder) builder {
		opened(b).Put(b.Draft(white, b.Code("g4")))
		b.Now += 60 * clocks.Second
		return b.Act(black, protocol.OpAck)
	}
	for _, c := range []struct {
		name  string
		play  func(builder)
		want  string
		voids int
	}{
		{"flag", func(b builder) { opened(b).Act(arbiter, protocol.OpVerdictFlag, against(white)...) }, "final 0-1 timeout", 0},
		{"abandon", func(b builder) { opened(b).Act(arbiter, protocol.OpVerdictAbandon, against(black)...) }, "final 1-0 abandoned", 0},
		{"before two plies", func(b builder) { b.Move("e4").Act(arbiter, protocol.OpVerdictFlag, against(black)...) }, "canceled * aborted", 0},
		{"result", func(b builder) {
			opened(b).Act(arbiter, protocol.OpVerdictResult, draw.VerdictArgs(b.State().Clocks)...)
		}, "final 1/2-1/2 agreement", 0},
		{"flag after mate", func(b builder) { mated(b).Act(arbiter, protocol.OpVerdictFlag, against(black)...) }, "final 0-1 checkmate", 1},
		{"another result after mate", func(b builder) {
			mated(b).Act(arbiter, protocol.OpVerdictResult, draw.VerdictArgs(b.State().Clocks)...)
		}, "final 0-1 checkmate", 1},
		{"dispute after a verdict", func(b builder) {
			s := mated(b).State()
			b.Act(arbiter, protocol.OpVerdictResult, s.Outcome.VerdictArgs(s.Clocks)...).Act(white, protocol.OpDispute, 1, 1)
		}, "final 0-1 checkmate", 1},
		{"in a suspension", func(b builder) {
			suspended(b).Act(arbiter, protocol.OpVerdictAbandon, against(black)...).Act(white, protocol.OpResume).Act(black, protocol.OpResume)
		}, "final 1-0 abandoned", 2},
		{"a verdict goes before a move that it crosses", func(b builder) {
			verdict := opened(b).Move("g4").Draft(arbiter, protocol.OpVerdictFlag, against(black)...)
			b.Move("Qh4").Put(verdict)
		}, "final 1-0 timeout", 1},
		{"a mate that both sign outranks a flag", func(b builder) {
			verdict := opened(b).Move("g4").Draft(arbiter, protocol.OpVerdictFlag, against(black)...)
			mate := b.Move("Qh4").State().Outcome.Args()
			b.Act(white, protocol.OpEnd, mate...).Act(black, protocol.OpEnd, mate...).Put(verdict)
		}, "final 0-1 checkmate", 1},
		{"a mate after the winner played on outranks leaving", func(b builder) {
			verdict := b.Move("e4", "e5").Draft(arbiter, protocol.OpVerdictAbandon, against(white)...)
			b.Move("Bc4", "Nc6", "Qh5", "Nf6", "Qxf7").Put(verdict)
		}, "final 1-0 checkmate", 1},
		{"but not a flag", func(b builder) {
			verdict := b.Move("e4", "e5").Draft(arbiter, protocol.OpVerdictFlag, against(white)...)
			b.Move("Bc4", "Nc6", "Qh5", "Nf6", "Qxf7").Put(verdict)
		}, "final 0-1 timeout", 5},
		{"nor does a mate that the leaver signs alone", func(b builder) {
			verdict := opened(b).Move("g4").Draft(arbiter, protocol.OpVerdictAbandon, against(black)...)
			b.Move("Qh4").Put(verdict)
		}, "final 1-0 abandoned", 1},
		{"nor playing on with no ending", func(b builder) {
			verdict := b.Move("e4", "e5").Draft(arbiter, protocol.OpVerdictAbandon, against(white)...)
			b.Move("Bc4", "Nc6").Put(verdict)
		}, "final 0-1 abandoned", 2},
		{"leaving loses", func(b builder) { opened(b).Act(white, protocol.OpCancel, protocol.CancelLeave.Args()...) }, "final 0-1 abandoned", 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := gametest.New(gametest.Config{Mode: protocol.Hybrid})
			c.play(b)
			g := replay(t, b.Report(), b.Options)
			wantOutcome(t, g, c.want)
			wantOutcome(t, b.Game, c.want)
			if steps := g.Explain(); steps[len(steps)-1].State.Outcome != g.State().Outcome {
				t.Errorf("explained as %v", steps[len(steps)-1].State.Outcome)
			}
			if v := g.Verdict(); len(v.Void) != c.voids || len(v.Rejected) > 0 {
				t.Errorf("void %+v, rejected %+v", v.Void, v.Rejected)
			}
		})
	}
}

func TestAResultLeavesTheEndingToItsRecord(t *testing.T) {
	b := gametest.New(gametest.Config{Mode: protocol.Hybrid}).Move("f3", "e5", "g4", "Qh4")
	mated := b.State()
	if ruled := b.Act(arbiter, protocol.OpVerdictResult, mated.Outcome.VerdictArgs(mated.Clocks)...).State(); ruled.EndedBy != mated.EndedBy || !ruled.Ruled {
		t.Errorf("ended by %+v, ruled %t", ruled.EndedBy, ruled.Ruled)
	}
}

func TestAnOfflineGameTakesNoVerdict(t *testing.T) {
	b := gametest.New(gametest.Config{Rated: true}).Move("e4", "e5").Act(arbiter, protocol.OpVerdictFlag, protocol.AgainstArgs(white)...)
	wantOutcome(t, b.Game, "pending *")
}

func TestTrust(t *testing.T) {
	b := gametest.Played(gametest.Config{Mode: protocol.Online}, "e4", "e5")
	v := replay(t, b.Report(), game.Options{}).Verdict()
	if v.Certified || len(v.Rejected) != len(b.Receipts())+1 {
		t.Errorf("without the key: certified %t, rejected %+v", v.Certified, v.Rejected)
	}
	for _, r := range v.Rejected {
		if !strings.Contains(r.Reason, "--trust 1:") {
			t.Errorf("%q does not name the flag", r.Reason)
		}
	}
	impostor := game.Options{Issuers: protocol.Issuers{gametest.ArbiterID: gametest.Key("impostor").Public()}}
	if _, err := game.Replay(b.Report(), impostor); !errors.Is(err, protocol.ErrSignature) {
		t.Errorf("with another key: %v", err)
	}
}

func TestOnlineClocks(t *testing.T) {
	// At 1+0 the gain is 150 + 4*60 = 390, so each quota starts at 1170.
	b := gametest.New(gametest.Config{Mode: protocol.Online, Time: protocol.TimeControl{Initial: 60_000}}).Move("e4")
	if _, runs := b.State().FlagAt(); runs {
		t.Error("a free turn has a deadline")
	}
	server := b.Move("e5").State().TurnSince
	for _, move := range []struct {
		san                           string
		think, interval, clock, quota clocks.Millis
	}{
		{"Nf3", 1000, 1200, 59_000, 1360},  // all the lag is refunded
		{"Nc6", 0, 5000, 56_170, 390},      // no more than the quota is
		{"Bb5", 90_000, 700, 58_300, 1750}, // the signed time never costs more, or flags
	} {
		s := b.State()
		mover := s.Position.Turn()
		if at, _ := s.FlagAt(); at != server+s.Clocks[mover]+s.Quota[mover] {
			t.Errorf("before %s: flags at %d", move.san, at)
		}
		b.Now += move.think
		b.Put(b.Draft(mover, b.Code(move.san)))
		if got := b.State(); got.Clocks[mover] != s.Clocks[mover]-move.think || got.TurnStamped {
			t.Errorf("%s without a receipt: clock %d", move.san, got.Clocks[mover])
		}
		server += move.interval
		b.Anchor(server)
		b.Put(b.Draft(mover.Other(), protocol.OpAck))
		b.Anchor(server + 50) // only the first receipt counts
		if got := b.State(); got.Clocks[mover] != move.clock || got.Quota[mover] != move.quota {
			t.Errorf("%s: clock %d and quota %d, want %d and %d", move.san, got.Clocks[mover], got.Quota[mover], move.clock, move.quota)
		}
	}
	b.Now += 1000 * clocks.Second
	b.Act(white, protocol.OpFlagClaim).Act(white, protocol.OpDispute, 1, 1).Act(white, protocol.OpLink).
		Act(white, protocol.OpResume).Act(white, protocol.OpCancel, protocol.CancelOpponentGone.Args()...)
	if v := b.Verdict(); v.State != game.Pending || len(v.Void) != 5 {
		t.Errorf("%s, void %+v; want all five void", v.State, v.Void)
	}
}

func TestWhitesFirstOnlineTurnRunsFromTheGenesis(t *testing.T) {
	b := gametest.New(gametest.Config{
		Mode: protocol.Online, Time: protocol.TimeControl{Initial: 60_000},
		Profile: func(p *protocol.Profile) { p.FreeFirstMoves = false },
	})
	b.Anchor(7000)
	b.Put(b.Draft(white, b.Code("e4")))
	b.Anchor(10_000)
	if got := b.State().Clocks[white]; got != 60_000-3000+1170 {
		t.Errorf("White has %d", got)
	}
}

func TestTheChainOfReceipts(t *testing.T) {
	b := gametest.New(gametest.Config{Mode: protocol.Hybrid}).Move("e4")
	g := b.Branch()
	first, second := b.Anchor(1), b.Anchor(2)
	if err := g.AddReceipt(second.Bytes()); !errors.Is(err, game.ErrReceiptGap) || len(g.Verdict().Warnings) != 1 {
		t.Errorf("a gap: %v", err)
	}
	if err := g.AddReceipt(first.Bytes()); err != nil || g.ReceiptFaults() != nil || g.Receipts()[0] != first {
		t.Errorf("the gap filled: %v, %v", err, g.ReceiptFaults())
	}
	rival := second
	rival.ServerTime++
	if err := g.AddReceipt(rival.SignedBy(b.Keys[arbiter]).Bytes()); !errors.Is(err, game.ErrReceiptBranch) {
		t.Errorf("a branch: %v", err)
	}
	if err := g.AddReceipt(rival.Bytes()); !errors.Is(err, protocol.ErrSignature) {
		t.Errorf("a forgery: %v", err)
	}
}

func TestAReceiptsHeadMustLieOnTheChain(t *testing.T) {
	b := gametest.New(gametest.Config{Mode: protocol.Online})
	other := b.Branch().Move("d4")
	check(t, b.AddReceipt(other.Receipts()[0].Bytes()))
	check(t, b.AddReceipt(other.Receipts()[1].Bytes()))
	b.Put(b.Draft(white, b.Code("e4")))
	if _, stamped := b.Stamp(white, 1); stamped || len(b.Rejected()) != 1 || b.State().Forked {
		t.Errorf("stamped %t, rejected %+v", stamped, b.Rejected())
	}
	// With the player's own signature on that head, the fault is the player's.
	check(t, b.AddHead(other.Chain(white)[0].Head()))
	if len(b.Rejected()) != 0 || !b.State().Forked {
		t.Errorf("rejected %+v, forked %t", b.Rejected(), b.State().Forked)
	}
}
