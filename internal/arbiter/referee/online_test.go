package referee

import (
	"math/rand/v2"
	"testing"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

func TestFlagFallsAfterClockAndGrace(t *testing.T) {
	c := opened(t, protocol.Online, 60*second)
	grace := clocks.Grace(c.replayed().Quota[white])
	c.wait(60*second + grace)
	c.wantRunning()
	c.wait(1)
	c.wantOutcome(protocol.BlackWins, protocol.Timeout)
	if held := c.last(black).Held[protocol.Arbiter]; held != 2 {
		t.Errorf("Black was told of %d verdicts, want the flag and the result", held)
	}
}

func TestLateMateDoesNotUndoTheFlag(t *testing.T) {
	c := opened(t, protocol.Online, 60*second)
	for _, move := range []string{"Bc4", "Nc6", "Qh5", "Nf6"} {
		c.move(move)
	}
	// A record that the mate crosses would let the replay place the mate first.
	mate := c.Draft(white, c.Code("Qxf7"))
	c.sign(black, protocol.OpDrawOffer)
	c.anchor(black)
	c.wait(70 * second)
	c.Put(mate)
	c.anchor(white)
	c.wantOutcome(protocol.BlackWins, protocol.Timeout)
}

func TestAbandonCountsOnlyOnTheAbsentPlayersTurn(t *testing.T) {
	c := opened(t, protocol.Online, 300*second)
	away := c.Genesis().Terms.Profile.AwayAfter
	c.disconnect(black)
	c.wait(2 * away)
	c.move("Nf3")
	if c.last(white).OpponentPresent {
		t.Error("White is told that Black is there")
	}
	c.wait(away - 1)
	c.wantRunning()
	c.wait(1)
	c.wantOutcome(protocol.WhiteWins, protocol.Abandoned)
}

func TestComingBackInTimeSavesTheGame(t *testing.T) {
	c := opened(t, protocol.Online, 300*second)
	c.disconnect(white)
	c.wait(29 * second)
	c.connect(white)
	c.wait(100 * second)
	c.wantRunning()
}

func TestLeavingBeforeTwoPliesAborts(t *testing.T) {
	c := newCourt(t, protocol.Online, 60*second)
	c.connect(black)
	c.wait(20 * second)
	c.wantOutcome(protocol.NoResult, protocol.Aborted)
}

func TestDowntimeIsChargedToNobody(t *testing.T) {
	const hour = 3600 * second
	for name, outage := range map[string]func(*court){
		"crash": func(c *court) {
			c.crash(hour)
			c.connect(black)
			c.wait(hour)
			c.connect(white)
		},
		"stall": func(c *court) {
			c.now += hour
			c.step(Stalled{For: hour})
		},
		"cut off": func(c *court) {
			c.mute = [2]bool{true, true}
			c.wait(SilenceLimit)
			c.step(Disconnected{white, SilenceLimit})
			c.step(Disconnected{black, SilenceLimit})
			c.wait(hour)
			c.mute = [2]bool{}
			c.connect(black, white)
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := opened(t, protocol.Online, 60*second)
			c.wait(20 * second)
			outage(c)
			c.wait(5 * second)
			c.move("Nf3")
			c.wantRunning()
			if got := c.replayed().Clocks; got != [2]clocks.Millis{35 * second, 60 * second} {
				t.Errorf("clocks %v: White thought for 25 s while the arbiter ran", got)
			}
		})
	}
}

func TestNoVerdictFromAnArbiterThatHearsNobody(t *testing.T) {
	c := opened(t, protocol.Online, 60*second)
	c.wait(59 * second)
	c.mute = [2]bool{true, true}
	c.wait(600 * second)
	c.wantRunning()
	c.mute = [2]bool{}
	c.connect(black)
	c.move("Nf3")
	c.wantRunning()
}

func TestAfterARestartAPlayerWhoWasPresentIsAwaited(t *testing.T) {
	c := opened(t, protocol.Online, 300*second)
	c.crash(second)
	c.connect(black)
	if !c.last(black).Paused {
		t.Error("Black is not told that the clock waits")
	}
	c.wait(600 * second)
	c.wantRunning()
	c.disconnect(black)
	c.crash(second)
	if got := c.disk.Attendance; !got[white].Absent() || got[black].Absent() {
		t.Errorf("attendance %v: the game must count against White alone", got)
	}
	// Black has put the game aside, so White gains nothing by returning alone.
	c.connect(white)
	c.move("Nf3")
	c.wait(600 * second)
	c.wantRunning()
	c.connect(black)
	c.disconnect(black)
	c.wait(c.Genesis().Terms.Profile.AwayAfter)
	c.wantOutcome(protocol.WhiteWins, protocol.Abandoned)
}

func TestWhatIsNoOutage(t *testing.T) {
	for name, after := range map[string]func(*court){
		"a restart after the player was seen to go": func(c *court) {
			c.crash(second)
			c.connect(black)
		},
		"the other hanging up": func(c *court) {
			c.disconnect(black)
			c.wait(600 * second)
			c.connect(black)
		},
		"a short stall": func(c *court) { c.step(Stalled{For: second}) },
	} {
		t.Run(name, func(t *testing.T) {
			c := opened(t, protocol.Online, 300*second)
			c.disconnect(white)
			after(c)
			c.wait(c.Genesis().Terms.Profile.AwayAfter + second)
			c.wantOutcome(protocol.BlackWins, protocol.Abandoned)
		})
	}
}

func TestAnOutageInWhichOnePlayerComesBack(t *testing.T) {
	for name, outage := range map[string]func(*court){
		"both fall silent": func(c *court) {
			c.wait(SilenceLimit)
			c.step(Disconnected{white, SilenceLimit})
			c.wait(2 * second)
			c.step(Disconnected{black, SilenceLimit})
		},
		"both are reset": func(c *court) {
			c.disconnect(white)
			c.disconnect(black)
		},
		"both hang up during a stall, and one is back before that is noticed": func(c *court) {
			c.now += 20 * second
			c.step(Stalled{For: 20 * second})
			c.say(white, protocol.ToArbiter{})
			c.mute[black] = false
			c.connect(black)
			c.disconnect(white)
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := opened(t, protocol.Online, 300*second)
			c.mute = [2]bool{true, true}
			outage(c)
			c.mute[black] = false
			c.connect(black)
			c.wait(600 * second)
			c.wantRunning()
		})
	}
}

func TestAGameThatBeganWithoutTheArbiterWaitsForBoth(t *testing.T) {
	c := newCourt(t, protocol.Online, 300*second)
	for _, move := range []string{"e4", "e5"} {
		c.sign(c.State().Position.Turn(), c.Code(move))
		c.sign(c.State().Position.Turn(), protocol.OpAck)
	}
	c.anchor(black)
	c.wait(600 * second)
	c.wantRunning()
}

func TestBareHeadStopsNoOnlineClock(t *testing.T) {
	c := opened(t, protocol.Online, 60*second)
	receipts := len(c.disk.Report.Receipts)
	move := c.Put(c.Draft(white, c.Code("Nf3")))
	c.say(white, protocol.ToArbiter{Heads: [][]byte{move.Head().Bytes()}})
	if len(c.disk.Report.Receipts) != receipts {
		t.Error("a bare head got a receipt")
	}
	c.wait(70 * second)
	c.wantOutcome(protocol.BlackWins, protocol.Timeout)
}

func TestOneResultForAnEnding(t *testing.T) {
	c := opened(t, protocol.Online, 60*second)
	c.sign(white, protocol.OpResign)
	c.anchor(white)
	c.crash(second)
	c.connect(white, black)
	c.wantOutcome(protocol.BlackWins, protocol.Resignation)
	if verdicts := c.referee.Game().Chain(protocol.Arbiter); len(verdicts) != 1 || verdicts[0].Op != protocol.OpVerdictResult {
		t.Errorf("%d verdicts, want one VERDICT_RESULT", len(verdicts))
	}
}

func TestFloodingAGameLosesIt(t *testing.T) {
	c := opened(t, protocol.Online, 60*second)
	for range MaxActions {
		c.sign(black, protocol.OpDrawDecline)
		c.sign(white, protocol.OpAck)
	}
	c.anchor(white)
	if got := c.referee.Game().State().Outcome; got.Result != protocol.WhiteWins {
		t.Errorf("outcome %v, want a win for White", got)
	}
}

// Whatever befalls the arbiter, a player is charged no more than it thought
// while the arbiter ran.
func TestRandomOutagesCostNoTime(t *testing.T) {
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 0))
		c := opened(t, protocol.Online, 120*second)
		left := [2]clocks.Millis{120 * second, 120 * second}
		for range 16 {
			position := c.State().Position
			for range rng.IntN(3) {
				think, down := clocks.Millis(rng.IntN(6000)), clocks.Millis(rng.IntN(200_000))
				c.wait(think)
				left[position.Turn()] -= think
				if first := protocol.Side(rng.IntN(2)); rng.IntN(2) == 0 {
					c.crash(down)
					c.connect(first)
					if first != position.Turn() {
						c.wait(down)
					}
					c.connect(first.Other())
				} else {
					c.now += down
					c.step(Stalled{For: down})
				}
			}
			c.move(position.Legal()[rng.IntN(len(position.Legal()))].UCI())
			if got := c.replayed().Clocks; got[white] < left[white] || got[black] < left[black] {
				t.Fatalf("seed %d: clocks %v, and the players had %v", seed, got, left)
			}
		}
		c.wantRunning()
	}
}
