package clocks

// Monitor runs the live checks of one game. It works with bounds and not with
// estimates: delay of any kind only widens a bound, so it can't fail a check.
// Instants are readings of our game clock unless named theirs.
type Monitor struct {
	rules LiveRules
	// least holds through the whole game, so a clock stopped behind a reconnect shows.
	least Bound
	// leastSinceGap is what holds even if their clock has used LostTimeAllowance.
	leastSinceGap Bound
	allowance     Millis

	recent    recentPongs
	pings     roundTrips
	sent      []sentRecord // ours, not yet acknowledged
	trips     tripWindows
	unchecked Bound // At: when a record last arrived with no fresh upper bound to hold it against

	tally [CheckCount]CheckTally
	proof *Proof
}

// departure is what was known when something of ours was stamped.
type departure struct {
	at    Millis
	least Bound
}

type sentRecord struct {
	departure
	seq uint32
	// ackBy is the latest date, on their clock, that its ACK can honestly bear.
	ackBy    Millis
	ackDelta Millis
	ponged   bool
}

// NewMonitor starts the checks. least is what an earlier process had proved.
func NewMonitor(rules LiveRules, least Bound) *Monitor {
	return &Monitor{rules: rules, least: least}
}

// Least is the lower bound on the offset, to be kept across a restart.
func (m *Monitor) Least() Bound { return m.least }

// Proof is the first check that failed, or nil.
func (m *Monitor) Proof() *Proof { return m.proof }

// Tally is how each check has gone.
func (m *Monitor) Tally() [CheckCount]CheckTally { return m.tally }

// AllChecked reports whether every record received has been held against a pong.
func (m *Monitor) AllChecked() bool { return !m.unchecked.Known }

// Woke forgets what was measured, because our own clock may have jumped in a sleep.
func (m *Monitor) Woke() {
	m.least, m.leastSinceGap = Bound{}, Bound{}
	for i := range m.sent {
		m.sent[i].least = Bound{}
	}
}

// Fail records a lie that the caller proved by other means.
func (m *Monitor) Fail(proof Proof) {
	m.tally[proof.Check-1].Failed = true
	if m.proof == nil {
		m.proof = &proof
	}
}

// judge allows at least JMin, since an honest clock may tick in steps of 16 ms.
func (m *Monitor) judge(check Check, off, allowed Millis) {
	if allowed = max(allowed, m.rules.JMin+margin); off > allowed {
		m.Fail(Proof{Check: check, Off: off, Allowed: allowed})
	} else {
		m.tally[check-1].Passed++
	}
}

// Sent notes our record seq, other than an ACK, stamped at.
func (m *Monitor) Sent(seq uint32, at Millis) {
	m.sent = append(m.sent, sentRecord{departure: departure{at, m.least}, seq: seq})
}

// Arrival is a record of the opponent, admitted just now.
type Arrival struct {
	At    Millis // their stamp
	Seen  uint32
	IsAck bool
}

// Arrived checks a record. path is nil if no link of the two players carried it.
func (m *Monitor) Arrived(path *Path, record Arrival, now Millis) {
	if path != nil && path.newest > 0 {
		m.judge(EarlySend, path.newest-record.At, path.delta())
	}
	if path != nil && m.current(path, now) {
		m.judge(Future, record.At-now-m.rules.atMost(path.most, now), path.delta())
	} else {
		m.unchecked = Bound{Known: true, At: now}
	}
	for len(m.sent) > 0 && m.sent[0].seq <= record.Seen {
		m.acknowledged(m.sent[0], record.At, now)
		m.sent = m.sent[1:]
	}
	if !record.IsAck {
		m.trips.add(inward, now-record.At, now, m.rules.SampleWindow)
	}
	m.sawStamp(record.At, now)
}

func (m *Monitor) acknowledged(ours sentRecord, theirs, now Millis) {
	if ours.ponged {
		m.judge(LateAck, theirs-ours.ackBy, ours.ackDelta)
	} else {
		m.tally[LateAck-1].Passed++
	}
	m.checkNoTimeLost(ours.departure, theirs)
	if ours.at >= m.trips.since {
		m.trips.add(outward, theirs-ours.at, now, m.rules.SampleWindow)
	}
}

// checkNoTimeLost holds their stamp on an answer against what their clock read
// at least when the question left.
func (m *Monitor) checkNoTimeLost(question departure, theirs Millis) {
	if question.least.Known && m.least.Known {
		m.judge(ClockRate, question.at+m.rules.atLeast(question.least, question.at)-theirs, margin+m.allowance)
	}
}

// sawStamp uses that a stamp was made before it arrived.
func (m *Monitor) sawStamp(theirs, now Millis) {
	m.rules.raise(&m.least, theirs-now, now)
}

// WhenTheirClockPasses is the instant from which their clock surely reads more
// than theirs. It is unknown until a ping has been answered.
func (m *Monitor) WhenTheirClockPasses(theirs Millis) (Millis, bool) {
	bound := m.leastSinceGap
	if !bound.Known {
		return 0, false
	}
	when := theirs - bound.Offset + margin
	// Twice the drift also covers the drift during the time that it adds.
	return when + 2*m.rules.drift(bound.At, when), true
}
