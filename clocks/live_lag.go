package clocks

import "slices"

// lagPings is how many of the latest pings say how slow a link is.
const lagPings = 16

// roundTrips are whole round trips by our clock, with any time that the pong was held.
type roundTrips struct {
	latest  [lagPings]Millis
	count   int
	slowest Millis // since the last TakeLagGain
}

func (r *roundTrips) add(took Millis) {
	r.latest[r.count%lagPings], r.slowest = took, max(r.slowest, took)
	r.count++
}

// TakeLagGain is the lag that the pings explain for one move: J by the fastest
// of them, and the slowest since the last call or of the latest few.
func (m *Monitor) TakeLagGain() Millis {
	slowest := max(m.pings.slowest, slices.Max(m.pings.latest[:]))
	m.pings.slowest = 0
	return max(m.rules.JMin, Millis(m.rules.JRTTMult)*m.recent.roundTrip()) + slowest
}

// UsualRoundTrip is the median of the latest pings; 0 before the first.
func (m *Monitor) UsualRoundTrip() Millis {
	latest, count := m.pings.latest, min(m.pings.count, lagPings)
	slices.Sort(latest[:count])
	return latest[count/2]
}
