package drill

import (
	"cmp"
	"fmt"
	"math/rand/v2"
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
	sweepMoves = 60
	lanJ       = 30
	lanBudget  = 2 * second
	onlineGain = 150 + 4*160
	// lagQuota is all that an online game would refund over these moves.
	lagQuota    = (3 + sweepMoves - 1) * onlineGain
	sweepJitter = 3 // what the simulator's disks and links add to a turn
)

// repeat tells a lie on each of the cheat's turns, after its free move.
func repeat(lie func(*stage, clocks.Millis)) func(*stage, clocks.Millis) {
	return func(s *stage, size clocks.Millis) {
		s.play(1)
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
		s.signDraft(move)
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

// mixedLies draws another lie for each move, of up to the given size.
func mixedLies(s *stage, size clocks.Millis) {
	random := rand.New(rand.NewPCG(uint64(size), uint64(s.r.Side())))
	draw := func() clocks.Millis { return clocks.Millis(random.Int64N(int64(size))) }
	lies := []func(){
		func() { dateEarly(s, draw()) },
		func() { acknowledgeLate(s, draw()) },
		func() { s.backdate(draw(), protocol.OpLink) },
		func() {
			s.lies.Lag = draw()
			s.play(1)
			s.lies.Lag = 0
		},
		func() {
			s.feignSlowLink()
			s.backdate(draw())
		},
		func() {
			if random.IntN(8) == 0 {
				s.suspendByOffer(1)
			}
			s.play(1)
		},
	}
	s.play(1)
	for s.state().Position.Ply() < 2*sweepMoves && s.myTurn() {
		lies[random.IntN(len(lies))]()
	}
}

func sweeps() []sweep {
	perMove, outages := []clocks.Millis{25, 30, 40, 60, 120, 200}, []clocks.Millis{1000, 2000, 2100}
	slow := []clocks.Millis{400, 780, 820, 1200}
	const (
		withinJ, jAndOnce      = "J a move, and the budget once", sweepMoves*lanJ + lanBudget
		asOnline, quotaAndOnce = "the lag quota, and the budget once", lagQuota + lanBudget
	)
	return []sweep{
		{lie: "Each move dated early, pinging on", sizes: []clocks.Millis{5, 30, 60, 300}, play: repeat(dateEarlyAloud), allowed: jAndOnce, limit: withinJ},
		{lie: "Each move dated early, silent meanwhile", sizes: perMove, play: repeat(dateEarly), allowed: jAndOnce, limit: withinJ},
		{lie: "Each ACK late, pongs on time", sizes: []clocks.Millis{5, 30, 40, 100}, play: repeat(acknowledgeLateAloud), allowed: jAndOnce, limit: withinJ},
		{lie: "A slow clock, over 60 s", sizes: []clocks.Millis{1000, 1500, 2000}, unit: "ppm", play: once(runSlow), allowed: 60 + lanJ + 5, limit: "0.1% of the time, and J"},
		{
			lie: "LINK, then one move dated early", sizes: outages, allowed: lanBudget + 3*lanJ, limit: "the budget once, and J a move",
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
			lie: "The clock stopped across a reconnect", sizes: []clocks.Millis{500, 1000, 1100}, allowed: clocks.LostTimeAllowance, limit: "1 s a game",
			play: once((*stage).thinkOffTheClock),
		},
		{lie: "One faked outage", sizes: []clocks.Millis{1000, 2000, 2100, 3000}, play: once(acknowledgeLate), allowed: lanBudget + onlineGain, limit: "the budget once, and one move's quota"},
		{lie: "Each ACK late, pongs held too", sizes: slow, play: repeat(acknowledgeLate), allowed: quotaAndOnce, limit: asOnline},
		{
			lie: "LINK, then everything delayed alike", sizes: slow, allowed: quotaAndOnce, limit: asOnline,
			play: func(s *stage, lag clocks.Millis) { fakeSlowLink(s, lag, 0) },
		},
		{
			lie: "The same at 240 ms, with ACKs and moves off by more", sizes: []clocks.Millis{200, 360, 480, 800}, allowed: quotaAndOnce, limit: asOnline,
			play: func(s *stage, extra clocks.Millis) { fakeSlowLink(s, 240, extra) },
		},
		{
			lie: "The same at 740 ms, after stalling the challenge", sizes: []clocks.Millis{20, 60, 1480}, setup: setup{lies: sim.Lies{Lag: 740}},
			allowed: quotaAndOnce, limit: asOnline, play: func(s *stage, extra clocks.Millis) { fakeSlowLink(s, 740, extra) },
		},
		{
			lie: "Each ACK late from the first move", sizes: append(slow, 10000), allowed: quotaAndOnce, limit: asOnline,
			play: func(s *stage, by clocks.Millis) {
				s.lies.Stall = by
				s.play(sweepMoves + 1)
			},
		},
		{lie: "All of these, mixed at random", sizes: []clocks.Millis{200, 500, 800, 1000, 1200, 1500, 2500}, play: mixedLies, allowed: quotaAndOnce, limit: asOnline},
		{
			lie: "Online, each think time cut", sizes: []clocks.Millis{500, 2000}, setup: setup{mode: protocol.Online},
			play: repeat(dateEarly), allowed: lagQuota, limit: "the lag quota",
		},
	}
}

// found is what a sweep has shown.
type found struct {
	gain, size clocks.Millis // the most gained before anybody was asked
	caughtAt   clocks.Millis // the least size that ended a game; 0 for none
	caughtAs   string
}

func (w sweep) run() (f found) {
	for _, size := range w.sizes {
		for _, side := range []protocol.Side{protocol.White, protocol.Black} {
			var gain clocks.Millis
			result := perform(&lab{seed: uint64(size)}, func(s *stage) string {
				u := w.setup
				u.side, u.think, u.wary, u.lies.NoHeartbeats, u.lies.Resumes = side, 110, true, true, true
				s.begin(u)
				w.play(s, size)
				s.awaitAnswer()
				gains := s.lab.user.uncharged(side)
				gain = sum(gains) - clocks.Millis(len(gains))*sweepJitter
				return s.verdict()
			})
			if result.Observed != goesOn && f.caughtAt == 0 {
				f.caughtAt, f.caughtAs = size, result.Observed
			}
			// A dispute takes back all that was gained, and a question only what it was about.
			if gain > f.gain && !strings.HasPrefix(result.Observed, "disputed") {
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
			t.Errorf("%s: at size %d it gains %d ms unasked, and %d ms is allowed", w.lie, f.size, f.gain, w.allowed)
		}
		if f.gain == 0 || f.caughtAt != 0 && !strings.HasPrefix(f.caughtAs, canceled) && !strings.HasPrefix(f.caughtAs, "disputed") || f.caughtAt == 0 && w.setup.mode != protocol.Online {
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
		table += fmt.Sprintf("| %s | %.3g s | %d %s | %s: %s | %s |\n", w.lie, f.gain.Duration().Seconds(), f.size, unit, seconds(w.allowed), w.limit, caught)
	}
	return table
}
