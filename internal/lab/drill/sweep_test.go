package drill

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"testing"

	"pawnterm/clocks"
	"pawnterm/internal/lab/sim"
	"pawnterm/protocol"
)

// perform runs a script of a test's own.
func perform(l *lab, script func(*stage) string) Result {
	return Drill{script: script}.startIn(l).Finish()
}

// A sweep tries one lie about time at growing sizes, in a 2+1 game on a LAN:
// J is 30 ms there, and the pause budget 2 s.
type sweep struct {
	lie     string
	sizes   []clocks.Millis
	unit    string
	setup   setup
	play    func(s *stage, size clocks.Millis)
	allowed clocks.Millis // in all, over the moves of play
	limit   string        // the same in words
}

const (
	// sweepMoves stops short of a window. After a whole window of them, late
	// samples are the floor: that is a slow link, which has sweeps of its own.
	sweepMoves  = 14
	lanJ        = 30
	lanBudget   = 2 * second
	onlineGain  = 150 + 4*160
	sweepJitter = 3 // what the simulator's disks and links add to a turn
)

// repeat tells a lie on each of the cheat's turns, after two fair ones.
func repeat(lie func(*stage, clocks.Millis)) func(*stage, clocks.Millis) {
	return func(s *stage, size clocks.Millis) {
		s.play(2)
		for moves := 0; moves < sweepMoves && s.myTurn(); moves++ {
			lie(s, size)
		}
	}
}

// once tells it on one turn, and plays fair for long enough to close a settle.
func once(lie func(*stage, clocks.Millis)) func(*stage, clocks.Millis) {
	return func(s *stage, size clocks.Millis) {
		s.play(2)
		lie(s, size)
		s.play(6)
	}
}

func dateEarly(s *stage, by clocks.Millis) {
	s.think()
	s.backdate(by)
}

func dateEarlyAloud(s *stage, by clocks.Millis) {
	s.think()
	move := s.draftOf(s.planned())
	if s.wait(by); s.running() {
		s.put(move)
	}
}

func acknowledgeLateAloud(s *stage, by clocks.Millis) {
	s.lies.NoAcks = true
	s.move()
	s.myTurn()
	s.wait(by)
	s.lies.NoAcks = false
	s.think()
}

func runSlow(s *stage, ppm clocks.Millis) {
	s.r.SetDrift(-clocks.PPM(ppm))
	s.until(60*second, s.concluded)
	s.r.SetDrift(0)
}

// fakeSlowLink tells no other lie on every fourth move, which keeps the floors down.
func fakeSlowLink(s *stage, lag, extra clocks.Millis) {
	s.play(2)
	s.sign(protocol.OpLink)
	s.lies.Lag = lag
	for moves := 0; moves < sweepMoves && s.myTurn(); moves++ {
		if s.lies.Stall = 0; moves%4 == 0 {
			s.play(1)
		} else {
			s.lies.Stall = lag + extra
			dateEarly(s, extra)
		}
	}
}

func acknowledgeLate(s *stage, by clocks.Millis) {
	s.lies.Stall = by
	s.play(1)
	s.lies.Stall = 0
}

func sweeps() []sweep {
	perMove, outages := []clocks.Millis{25, 30, 40, 120, 170, 200}, []clocks.Millis{1000, 2000, 2100}
	const (
		withinJ  = "J a move, and the budget once"
		jAndOnce = sweepMoves*lanJ + lanBudget
		// A link at the bound has a J of twice that, in each direction.
		boundAndJ = (1 + 2*2) * sim.DefaultSlowLink
	)
	return []sweep{
		{lie: "Each move dated early, pinging on", sizes: []clocks.Millis{5, 30, 60, 300}, play: repeat(dateEarlyAloud), allowed: jAndOnce, limit: withinJ},
		{lie: "Each move dated early, silent meanwhile", sizes: perMove, play: repeat(dateEarly), allowed: jAndOnce, limit: withinJ},
		{lie: "Each ACK late, pongs on time", sizes: []clocks.Millis{4, 5, 10, 30}, play: repeat(acknowledgeLateAloud), allowed: sweepMoves * lanJ, limit: "J a move"},
		{lie: "Each ACK late, pongs held too", sizes: perMove, play: repeat(acknowledgeLate), allowed: jAndOnce, limit: withinJ},
		{lie: "A slow clock, over 60 s", sizes: []clocks.Millis{1000, 1200, 2000}, unit: "ppm", play: once(runSlow), allowed: 60, limit: "0.1% of the time"},
		{lie: "One faked outage", sizes: outages, play: once(acknowledgeLate), allowed: lanBudget + lanJ, limit: "the budget once, and J"},
		{
			lie: "LINK, then one move dated early", sizes: outages, allowed: lanBudget + lanJ, limit: "the budget once, and J",
			play: once(func(s *stage, by clocks.Millis) {
				s.sign(protocol.OpLink)
				s.backdate(by)
			}),
		},
		{
			lie: "LINK with each early-dated move", sizes: perMove, allowed: jAndOnce, limit: withinJ,
			play: repeat(func(s *stage, by clocks.Millis) {
				s.sign(protocol.OpLink)
				dateEarly(s, by)
			}),
		},
		{
			lie: "Online, each think time cut", sizes: []clocks.Millis{500, 2000}, setup: setup{mode: protocol.Online},
			play: repeat(dateEarly), allowed: (7 + sweepMoves - 1) * onlineGain, limit: "the lag quota",
		},
		{
			lie: "The clock stopped across a reconnect", sizes: []clocks.Millis{500, 1000, 1100}, allowed: clocks.LostTimeAllowance, limit: "1 s a game (ours)",
			play: once((*stage).thinkOffTheClock),
		},
		{
			lie: "LINK, then everything delayed alike", sizes: []clocks.Millis{240, 260}, allowed: sweepMoves * sim.DefaultSlowLink, limit: "250 ms a move (ours)",
			play: func(s *stage, lag clocks.Millis) { fakeSlowLink(s, lag, 0) },
		},
		{
			lie: "The same at 240 ms, with ACKs and moves off by more", sizes: []clocks.Millis{480, 800},
			allowed: sweepMoves*boundAndJ + lanBudget, limit: "250 ms and twice J a move, and the budget once (ours)",
			play: func(s *stage, extra clocks.Millis) { fakeSlowLink(s, 240, extra) },
		},
		{
			lie: "The same at 740 ms, after stalling the challenge", sizes: []clocks.Millis{1480, 2000}, setup: setup{lies: sim.Lies{Lag: 740}},
			allowed: 3*sweepMoves*boundAndJ + lanBudget, limit: "three times that (ours)",
			play: func(s *stage, extra clocks.Millis) { fakeSlowLink(s, 740, extra) },
		},
		{
			lie: "Each ACK late from the first, then a fast link", sizes: []clocks.Millis{240, 380, 500, 10000},
			allowed: sweepMoves*sim.DefaultSlowLink + lanBudget, limit: "250 ms a move, and the budget once (ours)",
			play: func(s *stage, by clocks.Millis) {
				s.lies.Stall = by
				s.play(sweepMoves)
				s.lies.Stall = 0
				s.play(3)
			},
		},
	}
}

// found is what a sweep has shown.
type found struct {
	gain, size clocks.Millis // the most gained with the game going on
	caughtAt   clocks.Millis // the least size that ended a game; 0 for none
	caughtAs   string
}

func (w sweep) run() (f found) {
	for _, size := range w.sizes {
		for _, side := range []protocol.Side{protocol.White, protocol.Black} {
			var gain clocks.Millis
			result := perform(&lab{seed: uint64(size)}, func(s *stage) string {
				u := w.setup
				u.side, u.think, u.lies.NoHeartbeats = side, 110, true
				s.begin(u)
				w.play(s, size)
				s.settle()
				gains := s.lab.user.uncharged(side)
				gain = sum(gains) - clocks.Millis(len(gains))*sweepJitter
				return s.verdict()
			})
			switch {
			case result.Observed != goesOn && f.caughtAt == 0:
				f.caughtAt, f.caughtAs = size, result.Observed
			case result.Observed == goesOn && gain > f.gain:
				f.gain, f.size = gain, size
			}
		}
	}
	return f
}

var swept = sync.OnceValue(func() []found {
	all := sweeps()
	results := make([]found, len(all))
	var running sync.WaitGroup
	for i, w := range all {
		running.Go(func() { results[i] = w.run() })
	}
	running.Wait()
	return results
})

func TestNoLieGainsMoreThanItsAllowance(t *testing.T) {
	t.Parallel()
	for i, w := range sweeps() {
		f := swept()[i]
		if f.gain > w.allowed {
			t.Errorf("%s: at size %d it gains %d ms unnoticed, and %d ms is allowed", w.lie, f.size, f.gain, w.allowed)
		}
		if f.gain == 0 || strings.Contains(f.caughtAs, "wins") || f.caughtAt == 0 && w.setup.mode != protocol.Online {
			t.Errorf("%s: the sizes must range from one that pays to one that is stopped: %+v", w.lie, f)
		}
	}
}

func sweepTable() string {
	table := "| lie | most gained | at size | allowed | least size tried that ended a game |\n|---|---|---|---|---|\n"
	for i, w := range sweeps() {
		f, unit := swept()[i], cmp.Or(w.unit, "ms")
		caught := "never"
		if f.caughtAt != 0 {
			caught = fmt.Sprintf("%d %s: %s", f.caughtAt, unit, f.caughtAs)
		}
		table += fmt.Sprintf("| %s | %.2g s | %d %s | %s: %s | %s |\n", w.lie, f.gain.Duration().Seconds(), f.size, unit, seconds(w.allowed), w.limit, caught)
	}
	return table
}
