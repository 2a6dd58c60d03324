//go:build unix

package e2e

import (
	"slices"
	"testing"
	"time"

	"pawnterm/internal/testkit/netns"
)

// playOutage cuts Black's host off, for a time.
type playOutage struct {
	name      string
	lasts     time.Duration
	cut, mend func(*netns.Host) error
}

var playOutages = []playOutage{
	{"blackout-3s", 3 * time.Second, (*netns.Host).Blackout, (*netns.Host).Heal},
	{"blackout-10s", 10 * time.Second, (*netns.Host).Blackout, (*netns.Host).Heal},
	{"interface-down-3s", 3 * time.Second, (*netns.Host).Down, (*netns.Host).Up},
}

func playOnLAN(t testing.TB) (*playPair, []*netns.Host) {
	hosts := netns.ForTest(t, 2).Hosts
	g := playBetween(playHomeOn(t, "ada", hosts[0]), playHomeOn(t, "bo", hosts[1]), "bo")
	g.move(playOpera[:4]...)
	return g, hosts
}

// endure has White move during the outage. It returns how long after the start of
// the repair Black showed that move.
func (g *playPair) endure(o playOutage, host *netns.Host, extra time.Duration) time.Duration {
	g.white.must(o.cut(host))
	over := time.After(o.lasts + extra)
	g.white.send(playOpera[g.plies])
	g.white.awaitPly(g.plies + 1)
	for _, p := range g.both() {
		p.awaitLink(false)
	}
	<-over
	g.black.wantNo("move")
	mended := time.Now()
	g.white.must(o.mend(host))
	back := g.black.await("move").At
	g.plies++
	return back.Sub(mended)
}

func TestPlayComesBackAfterAnOutage(t *testing.T) {
	t.Parallel()
	for _, o := range playOutages {
		t.Run(o.name, func(t *testing.T) {
			t.Parallel()
			g, hosts := playOnLAN(t)
			t.Logf("play was back after %v", g.endure(o, hosts[1], 0))
			if o.lasts > 5*time.Second { // the pause budget
				g.black.await("suspended")
				g.black.await("resumed")
			}
			g.mate()
		})
	}
}

func TestPlaySuspendedGameCanBeDeclined(t *testing.T) {
	t.Parallel()
	g := newPlayPair(t, "--time", "1+0") // bullet has a pause budget of 2 s
	g.move(playOpera[:4]...)
	g.white.asksFirst.Store(true)
	g.black.kill()
	g.white.send(playOpera[4])
	g.white.await("move")
	time.Sleep(3 * time.Second)
	g.resume(g.black)
	g.white.await("suspended")
	g.white.send("/decline")
	g.wantClosed("canceled * outage", 1)
}

// With both addresses changed, neither can dial the other without mDNS.
func TestPlayFindsAChangedAddress(t *testing.T) {
	t.Parallel()
	g, hosts := playOnLAN(t)
	move := func(h *netns.Host) error {
		g.white.must(hosts[0].SetAddr("10.77.0.98"))
		g.white.must(h.SetAddr("10.77.0.99"))
		return h.Heal()
	}
	t.Logf("play was back after %v", g.endure(playOutage{cut: (*netns.Host).Blackout, mend: move}, hosts[1], 0))
	g.mate()
}

// BenchmarkPlayBack reports the time from a link's return until the move made without it is on the opponent's board.
func BenchmarkPlayBack(b *testing.B) {
	for _, o := range playOutages {
		b.Run(o.name, func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				g, hosts := playOnLAN(b)
				// Each outage ends at another point between two pings.
				times = append(times, g.endure(o, hosts[1], time.Duration(len(times)*97%250)*time.Millisecond))
				g.mate()
			}
			slices.Sort(times)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(times[len(times)-1].Seconds()*1000, "worst-ms")
		})
	}
}
