package clocks

// MaxGrace is the most that an arbiter waits past the end of a clock.
const MaxGrace = 2 * Second

// LagGain is what each move of an online game adds to its player's quota: the
// lag that the arbiter will refund.
type LagGain Millis

// GainFor is the gain under a time control.
func GainFor(initial, increment Millis) LagGain {
	return LagGain(min(Second, 150+4*((initial+40*increment)/Second)))
}

// FirstQuota is each player's quota at the start.
func (g LagGain) FirstQuota() Millis { return 3 * Millis(g) }

// Charge is what a move costs, given the interval that the arbiter measured
// and the think time that the player signed, and the quota after it.
func (g LagGain) Charge(quota, interval, think Millis) (cost, quotaAfter Millis) {
	refund := min(max(interval-think, 0), quota)
	return interval - refund, min(quota+Millis(g)-refund, 7*Millis(g))
}

// Grace is how long the arbiter waits past the end of a clock with that quota.
func Grace(quota Millis) Millis { return min(quota, MaxGrace) }
