package game_test

import (
	"testing"

	"pawnterm/clocks"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
)

// These tests pin the table "Where the rules are open" in docs/replay.md.

const pastTheClock = 400 * clocks.Second

func TestARepeatedBadEntryIsRejectedOnce(t *testing.T) {
	b := gametest.New(gametest.Config{}).Move("e4")
	report := b.Report()
	report.Records[white] = append(report.Records[white], []byte{1}, []byte{1})
	if got := replay(t, report, b.Options).Rejected(); len(got) != 1 {
		t.Errorf("rejected %+v, want one", got)
	}
}

func TestAForgedHeadOfAKnownRecordIsRejected(t *testing.T) {
	b := gametest.New(gametest.Config{}).Move("e4")
	head := b.Chain(white)[0].Head()
	head.Sig[0] ^= 1
	if err := b.AddHead(head); err == nil {
		t.Error("it was taken")
	}
}

func TestCancelDoesNotUndoALateMove(t *testing.T) {
	b := gametest.New(gametest.Config{}).Move("e4", "e5")
	b.Now += pastTheClock
	cancel := b.Draft(black, protocol.OpCancel, protocol.CancelOpponentGone.Args()...)
	b.Put(b.Draft(white, b.Code("Nf3")))
	b.Put(cancel)
	wantOutcome(t, b.Game, "final 0-1 timeout")
}

func TestALateAckOfMateDoesNotUndoADispute(t *testing.T) {
	b := gametest.New(gametest.Config{}).Move("f3", "e5", "g4")
	b.Put(b.Draft(black, b.Code("Qh4")))
	dispute := b.Draft(white, protocol.OpDispute, protocol.LateAck.Args(1)...)
	dispute.Seen--
	b.Put(dispute)
	b.Now += pastTheClock
	b.Put(b.Draft(white, protocol.OpAck))
	wantOutcome(t, b.Game, "disputed * disputed")
}

func TestAnEndBeforeASuspensionStillVoidsAClaim(t *testing.T) {
	b := gametest.New(gametest.Config{}).Move("e4", "e5", "Nf3")
	b.Act(black, protocol.OpEnd, protocol.Outcome{}.Args()...)
	b.Put(b.Draft(white, protocol.OpDrawOffer))
	b.Now += pastTheClock
	b.Put(b.Draft(black, protocol.OpAck))
	wantOutcome(t, b.Game, "canceled * outage")
	b.Act(white, protocol.OpResume).Act(black, protocol.OpResume)
	var ok bool
	if b.Now, ok = b.ClaimableAt(white); !ok {
		t.Fatal("Black's clock is not running")
	}
	b.Act(white, protocol.OpFlagClaim)
	wantOutcome(t, b.Game, "pending *")
}
