package referee

import (
	"testing"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

// ignoredMove has White's second move anchored, and Black signing nothing.
func ignoredMove(t *testing.T, before func(*court)) *court {
	c := opened(t, protocol.Hybrid, 300*second)
	before(c)
	c.sign(white, c.Code("Nf3"))
	c.anchor(white)
	return c
}

func TestCheckingInWithoutAcknowledgingAbandons(t *testing.T) {
	c := ignoredMove(t, func(*court) {})
	c.wait(c.Genesis().Terms.Profile.AwayAfter - 1)
	c.wantRunning()
	if !c.last(white).OpponentPresent {
		t.Error("White is not told to hold back its CANCEL")
	}
	c.wait(1)
	c.wantOutcome(protocol.WhiteWins, protocol.Abandoned)
}

func TestSilenceProvesNothing(t *testing.T) {
	for name, vanish := range map[string]func(*court){
		"disconnected": func(c *court) { c.disconnect(black) },
		"half dead":    func(c *court) { c.mute[black] = true },
	} {
		t.Run(name, func(t *testing.T) {
			c := ignoredMove(t, vanish)
			c.wait(600 * second)
			c.wantRunning()
			if c.last(white).OpponentPresent {
				t.Error("White still holds back its CANCEL")
			}
		})
	}
}

// carry has White take each nonce to Black, and bring back only the checkpoint.
func (c *court) carry(rounds int) {
	for range rounds {
		c.heard[white] = nil
		c.wait(c.Genesis().Terms.Profile.CheckpointInterval)
		for _, m := range c.heard[white] {
			if m.CarryNonce != nil {
				c.say(white, protocol.ToArbiter{Checkpoints: [][]byte{c.checkpoint(black, c.seen(black), m.CarryNonce)}})
			}
		}
	}
}

func TestCarrierWhoHoldsBackTheMoveGainsNothing(t *testing.T) {
	c := ignoredMove(t, func(c *court) { c.disconnect(black) })
	c.carry(2)
	if !c.last(white).OpponentPresent {
		t.Error("a carried checkpoint does not count as checking in")
	}
	c.carry(20)
	c.wantRunning()
	if c.last(white).OpponentPresent {
		t.Error("White would wait for ever")
	}
}

func TestCarrierWhoHoldsBackTheAckGainsNothing(t *testing.T) {
	c := ignoredMove(t, func(*court) {})
	c.disconnect(black)
	c.sign(black, protocol.OpAck)
	c.carry(20)
	c.wantRunning()
}

func TestCarriedCheckpointsCompleteAProof(t *testing.T) {
	c := ignoredMove(t, func(*court) {})
	c.disconnect(black)
	c.carry(4)
	c.wantOutcome(protocol.WhiteWins, protocol.Abandoned)
}

func TestOldOrForgedCheckpointsProveNothing(t *testing.T) {
	c := ignoredMove(t, func(c *court) { c.mute[black] = true })
	nonce := c.last(black).Nonce
	honest := c.checkpoint(black, c.seen(black), nonce)
	c.say(black, protocol.ToArbiter{Checkpoints: [][]byte{honest}})
	c.wait(60 * second)
	forged, _ := protocol.NewCheckpoint(c.Keys[white], c.Genesis().Hash, black, 0, c.last(black).Nonce)
	out := c.say(white, protocol.ToArbiter{Checkpoints: [][]byte{honest, forged.Bytes()}})
	c.wantRunning()
	if out.Send[white] == nil || out.Send[white].Error == "" {
		t.Error("the forgery is not named")
	}
}

func TestHybridGameIsCarriedAndNeverFlagged(t *testing.T) {
	c := opened(t, protocol.Hybrid, 10*second)
	c.wait(600 * second)
	c.wantRunning()
	var pushed int
	for _, m := range c.heard[black] {
		pushed += len(m.Records[white])
	}
	if pushed != len(c.Chain(white)) {
		t.Errorf("Black was pushed %d of White's %d records", pushed, len(c.Chain(white)))
	}
}

func TestOnlookersClockSurvivesAnOutage(t *testing.T) {
	c := opened(t, protocol.Hybrid, 300*second)
	want := func(elapsed clocks.Millis) {
		t.Helper()
		if got, runs := c.referee.Elapsed(c.now); got != elapsed || !runs {
			t.Errorf("the turn has lasted %d ms (running: %v), want %d", got, runs, elapsed)
		}
	}
	c.wait(40 * second)
	c.crash(10 * second)
	c.connect(white, black)
	want(50 * second)

	// The arbiter hears of this move only 20 s after it was made.
	c.sign(white, c.Code("Nf3"))
	c.sign(black, protocol.OpAck)
	c.crash(20 * second)
	c.anchor(white)
	want(20 * second)
}
