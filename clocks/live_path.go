package clocks

import "slices"

// PingID matches a pong to its ping.
type PingID uint16

// Pong is the answer to a ping, with their stamps for its arrival and departure.
type Pong struct {
	ID             PingID
	Received, Sent Millis
}

const (
	// maxProbes is how many pings on one link can wait for an answer.
	maxProbes = 64
	// recentCount is how many pongs the round trip and the offset are taken from.
	recentCount = 8
	// silenceGap, beyond a ping interval, is a silence in which a clock may have jumped.
	silenceGap = Second
)

// Path is what the checks know of one link. The order of frames proves
// something only within it, and only within it is the other process the same.
type Path struct {
	probes   [maxProbes]probe
	nextID   PingID
	most     Bound // upper bound on the offset; unknown until a ping since the last gap is answered
	gapEnded Millis
	lastPong Millis
	newest   Millis // their latest stamp on a ping or pong
	recent   recentPongs
}

type probe struct {
	departure
	id     PingID
	behind uint32 // our newest record that went ahead of it
	open   bool
}

// NewPath starts the checks for a link that opened at now.
func (m *Monitor) NewPath(now Millis) *Path {
	m.gap(now)
	return &Path{gapEnded: now, lastPong: now}
}

// gap notes that the opponent may have restarted or slept.
func (m *Monitor) gap(now Millis) {
	if m.least.Known {
		m.allowance = LostTimeAllowance
	}
	m.trips = tripWindows{since: now}
}

// LastPong is when the link last answered a ping or, before that, opened.
func (p *Path) LastPong() Millis { return p.lastPong }

func (p *Path) delta() Millis { return p.recent.roundTrip()/2 + margin }

func (m *Monitor) silent(p *Path, now Millis) bool {
	return now-p.lastPong > m.rules.PingInterval+silenceGap
}

func (m *Monitor) current(p *Path, now Millis) bool { return p.most.Known && !m.silent(p, now) }

// Ping notes a ping stamped now, which follows our records up to behind.
func (m *Monitor) Ping(p *Path, behind uint32, now Millis) PingID {
	p.nextID++
	p.probes[p.nextID%maxProbes] = probe{departure: departure{now, m.least}, id: p.nextID, behind: behind, open: true}
	return p.nextID
}

// Pinged notes their ping, stamped theirs.
func (m *Monitor) Pinged(p *Path, theirs, now Millis) {
	p.newest = max(p.newest, theirs)
	m.sawStamp(theirs, now)
}

// Answered reports whether a pong could answer a ping on this link, however old. It holds until the ids wrap.
func (p *Path) Answered(pong Pong) bool {
	return 0 < pong.ID && pong.ID <= p.nextID && pong.Sent >= pong.Received
}

// Ponged checks the answer to a ping. One that matches no ping is ignored.
func (m *Monitor) Ponged(p *Path, pong Pong, now Millis) {
	ping := &p.probes[pong.ID%maxProbes]
	if !ping.open || ping.id != pong.ID || pong.Sent < pong.Received {
		return
	}
	ping.open = false
	if m.silent(p, now) {
		p.most, p.gapEnded = Bound{}, now
		m.gap(now)
	}
	p.lastPong = now
	m.checkNoTimeLost(ping.departure, pong.Received)
	if ping.at >= p.gapEnded {
		m.measure(p, ping.at, pong, now)
	}
	m.expectAcks(p, ping, pong, now)
	m.Pinged(p, pong.Sent, now)
	if m.unchecked.Known && ping.at >= m.unchecked.At {
		m.unchecked = Bound{}
	}
	m.pings.add(now - ping.at)
	m.trips.longest = max(m.trips.longest, now-ping.at)
	m.checkAsymmetry()
}

func (m *Monitor) measure(p *Path, sent Millis, pong Pong, now Millis) {
	sample := pongSample{out: pong.Received - sent, back: now - pong.Sent}
	if p.most.Known {
		m.judge(ClockRate, -sample.back-m.rules.atMost(p.most, now), margin)
	} else {
		m.recent, m.leastSinceGap = recentPongs{}, Bound{}
	}
	m.rules.lower(&p.most, sample.out, sent)
	m.rules.raise(&m.leastSinceGap, -sample.back, now)
	p.recent.add(sample)
	m.recent.add(sample)
}

// expectAcks uses that they held our records when they answered the ping behind them.
func (m *Monitor) expectAcks(p *Path, ping *probe, pong Pong, now Millis) {
	most := p.most
	m.rules.lower(&most, pong.Received-ping.at, ping.at)
	for i := range m.sent {
		if ours := &m.sent[i]; ours.seq <= ping.behind && !ours.ponged {
			ours.ponged, ours.ackBy, ours.ackDelta = true, now+m.rules.atMost(most, now), p.delta()
		}
	}
}

// pongSample holds a ping's two legs, each with the offset in it, as the chain's samples do.
type pongSample struct{ out, back Millis }

func (s pongSample) roundTrip() Millis { return max(0, s.out+s.back) }

type recentPongs struct {
	samples [recentCount]pongSample
	count   int
}

func (r *recentPongs) add(s pongSample) {
	r.samples[r.count%recentCount] = s
	r.count++
}

func (r *recentPongs) fastest() pongSample {
	if r.count == 0 {
		return pongSample{}
	}
	return slices.MinFunc(r.samples[:min(r.count, recentCount)], func(a, b pongSample) int { return int(a.roundTrip() - b.roundTrip()) })
}

func (r *recentPongs) roundTrip() Millis { return r.fastest().roundTrip() }

// Estimate is the best guess from the fastest recent ping. It proves nothing.
type Estimate struct {
	Pongs     int // how many were answered since the last gap; 0 means no estimate
	RoundTrip Millis
	Offset    Millis
	Outward   Millis // the sample that a record of ours would give
}

// Estimate describes the links as they are now.
func (m *Monitor) Estimate() Estimate {
	s := m.recent.fastest()
	return Estimate{Pongs: m.recent.count, RoundTrip: s.roundTrip(), Offset: (s.out - s.back) / 2, Outward: s.out}
}
