package clocks

// Check is one of the live checks. Its value is the reason in a DISPUTE.
type Check uint8

// The live checks.
const (
	LateAck Check = iota + 1
	EarlySend
	Future
	ClockRate
	Asymmetry
)

// CheckCount is the number of live checks.
const CheckCount = 5

func (c Check) String() string {
	switch c {
	case LateAck:
		return "late ACK"
	case EarlySend:
		return "early send"
	case Future:
		return "future"
	case ClockRate:
		return "clock rate"
	case Asymmetry:
		return "asymmetry"
	}
	return "unknown check"
}

// CheckTally is how one check has gone so far.
type CheckTally struct {
	Passed int
	Failed bool
}

// Proof is a failed check: the opponent's time was off by at least Off, where
// an honest device can be off by Allowed.
type Proof struct {
	Check        Check
	Off, Allowed Millis
}

const (
	// margin covers rounding to milliseconds, on both devices.
	margin Millis = 5
	// LostTimeAllowance is the time that a clock may lose in one game, once a
	// link has been down: a restart may have rebuilt it from the wall clock.
	LostTimeAllowance = Second
)

// LiveRules are the profile's values that the live checks need.
type LiveRules struct {
	JMin         Millis
	JRTTMult     int
	SampleWindow int
	PingInterval Millis
	Tolerance    PPM
}

// Bound is a limit on the offset, the opponent's clock minus ours, that was
// proved at the instant At of our clock. It loosens as the clocks may drift.
type Bound struct {
	Known  bool
	Offset Millis
	At     Millis
}

// drift is how far two honest clocks can part in the time between a and b.
func (r LiveRules) drift(a, b Millis) Millis {
	const million = 1_000_000
	return (max(a-b, b-a)*Millis(r.Tolerance) + million - 1) / million
}

func (r LiveRules) atLeast(b Bound, now Millis) Millis { return b.Offset - r.drift(b.At, now) }
func (r LiveRules) atMost(b Bound, now Millis) Millis  { return b.Offset + r.drift(b.At, now) }

func (r LiveRules) raise(b *Bound, offset, now Millis) {
	if !b.Known || offset > r.atLeast(*b, now) {
		*b = Bound{Known: true, Offset: offset, At: now}
	}
}

func (r LiveRules) lower(b *Bound, offset, now Millis) {
	if !b.Known || offset < r.atMost(*b, now) {
		*b = Bound{Known: true, Offset: offset, At: now}
	}
}
