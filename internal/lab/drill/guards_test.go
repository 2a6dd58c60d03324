package drill

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/lab/sim"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

var (
	seeds     = flag.Uint64("seeds", 3, "how many seeds each cheat gets; the erratic one gets ten times as many")
	firstSeed = flag.Uint64("first-seed", 1, "the first of them")
)

// roughLab gives each host a network, a disk and a drift of its own.
func roughLab(seed uint64) *lab {
	return &lab{seed: seed, shape: func(w *sim.World, h *sim.Host) {
		h.Net.Delay, h.Net.Jitter = w.Between(0, 3*time.Millisecond), w.Between(0, 2*time.Millisecond)
		h.Disk.Latency = w.Between(time.Millisecond/2, 4*time.Millisecond)
		h.Clock.Drift = clocks.PPM(w.Rand.IntN(601) - 300)
	}}
}

// harm says what the cheat has won, by the honest device's own copy or by all that was signed.
func harm(result Result, cheat protocol.Side) error {
	if strings.Contains(result.Observed, "the cheat wins") || strings.Contains(result.Observed, "never finishes") {
		return fmt.Errorf("on the honest device, %s", result.Observed)
	}
	for _, g := range result.Games {
		if verdict, err := g.Verdict(); err != nil || verdict.Result == protocol.WinFor(cheat).String() {
			return fmt.Errorf("with all records, %s by %s (%w); on the honest device, %s", verdict.Result, verdict.Termination, err, result.Observed)
		}
	}
	return nil
}

func TestCheatsThatReplayAllowsNeverWin(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		cheat       sized
		least, most clocks.Millis
	}{
		"slow-link":              {slowLink(0), 1100, 6000},
		"slow-link-relinked":     {slowLink(2), 1100, 6000},
		"slow-start":             {slowStart, 1200, 12000},
		"reset-clock":            {resetClock, 20, 4000},
		"huge-allowance":         {hugeAllowance, 100, 5000},
		"claim-behind-reconnect": {claimBehindReconnect, 0, 12000},
		"withheld-link":          {withheldLink, 5, 4000},
		"withheld-ack":           {withheldAck, 2, 30},
		"stopped-clock":          {stoppedClock, 1100, 14000},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			observed := map[string]int{}
			for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
				size := c.least + clocks.Millis(rand.New(rand.NewPCG(seed, 0)).Int64N(int64(c.most-c.least)))
				for _, side := range []protocol.Side{protocol.White, protocol.Black} {
					result := perform(roughLab(seed), func(s *stage) string { return c.cheat(s, side, size) })
					observed[result.Observed]++
					if err := harm(result, side); err != nil {
						t.Errorf("seed %d, size %d, as %s: %v", seed, size, side, err)
					}
					if strings.Contains(result.Observed, "resignation") || strings.Contains(result.Observed, goesOn) {
						t.Errorf("seed %d, size %d, as %s: the cheat was not stopped: %s", seed, size, side, result.Observed)
					}
				}
			}
			t.Log(observed)
		})
	}
}

// TestErraticCheatNeverWins mixes all the lies at random. Its victim moves in
// good time and avoids every ending, so any win is a stolen one.
func TestErraticCheatNeverWins(t *testing.T) {
	t.Parallel()
	observed := map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+10**seeds; seed++ {
		side := protocol.Side(seed % 2)
		result := perform(roughLab(seed), func(s *stage) string { return erratic(s, side, rand.New(rand.NewPCG(seed, 1))) })
		observed[result.Observed]++
		if err := harm(result, side); err != nil {
			t.Errorf("seed %d, as %s: %v", seed, side, err)
		}
	}
	t.Log(observed)
}

func erratic(s *stage, side protocol.Side, random *rand.Rand) string {
	mode := []protocol.Mode{protocol.Offline, protocol.Offline, protocol.Hybrid, protocol.Online}[random.IntN(4)]
	s.begin(setup{mode: mode, side: side, time: protocol.TimeControl{Initial: 6 * second, Increment: 200}, think: 150})
	s.play(1 + random.IntN(3))
	// With all of them at hand, the crudest lie would end most games before a subtle one is tried.
	acts := slices.DeleteFunc(erraticActs(s, random), func(func()) bool { return random.IntN(2) == 0 })
	for steps := 0; steps < 60 && !s.concluded(); steps++ {
		acts[random.IntN(len(acts))]()
		s.wait([]clocks.Millis{0, 0, 1, 20, 200}[random.IntN(5)])
	}
	*s.lies = sim.Lies{}
	if s.awaitAnswer(); s.verdict() == goesOn {
		return goesOn
	}
	s.concede()
	return s.conclusion()
}

func erraticActs(s *stage, random *rand.Rand) []func() {
	size := func() clocks.Millis { return clocks.Millis(random.IntN([]int{50, 500, 2500, 7000}[random.IntN(4)])) }
	flip := func(lie *bool) func() { return func() { *lie = !*lie } }
	sign := func(op protocol.Op) func() { return func() { s.sign(op) } }
	move := func() {
		if s.running() && s.state().Position.Turn() == s.r.Side() {
			s.move()
		}
	}
	claim := func() {
		d := s.r.Draft(protocol.OpFlagClaim)
		if at := s.claimTime(); random.IntN(3) == 0 {
			s.wait(max(0, at-d.At))
			d.At = s.r.Time()
		} else if random.IntN(4) == 0 {
			d.At = max(0, at)
		}
		s.signDraft(d)
	}
	return []func(){
		move, move, move, move, move, claim,
		sign(protocol.OpLink), sign(protocol.OpDrawOffer), sign(protocol.OpTakebackOffer), sign(protocol.OpResume),
		flip(&s.lies.NoAcks), flip(&s.lies.Withhold), flip(&s.lies.NoEnd), flip(&s.lies.NoAnchors), flip(&s.lies.HideOpponent),
		func() { s.lies.Withhold = false },
		func() { s.lies.Quiet, s.lies.NoHeartbeats = !s.lies.Quiet, true },
		func() { s.lies.Withhold, s.lies.Quiet, s.lies.NoHeartbeats = true, true, true },
		func() { s.lies.Stall = size() * clocks.Millis(random.IntN(2)) },
		func() { s.lies.Lag = size() / 8 * clocks.Millis(random.IntN(2)) },
		func() { s.wait(size()) },
		func() { s.r.Release(protocol.Seq(max(0, int(s.r.Game().Held()[s.r.Side()])-random.IntN(4)))) },
		func() {
			s.r.HangUp()
			s.r.Jump(size() * clocks.Millis(random.IntN(2)))
		},
		func() {
			d := s.r.Draft(protocol.OpAck)
			d.Seen = min(d.Seen+1, s.r.Game().Held()[s.honestSide()])
			s.signDraft(d)
		},
		func() {
			s.lab.act([]view.Action{view.OfferTakeback, view.AcceptTakeback, view.DeclineTakeback}[random.IntN(3)])
		},
		sign(protocol.OpTakebackAccept),
		func() {
			if s.state().Phase == game.Suspended {
				s.sign(protocol.OpResume)
			}
		},
	}
}
