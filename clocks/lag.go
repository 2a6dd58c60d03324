package clocks

// LagRules are the numbers that a LagAccount is kept by.
type LagRules struct {
	Budget   Millis // what the account starts with
	MostGain Millis // in one move
}

// LagAccount is one device's count of the time that nobody paid for: it waited
// for the opponent, and the opponent's clock was not charged. A slow link, an
// outage and a lie about time all look like that. The zero value is a new
// account. It is stored as JSON.
type LagAccount struct {
	// Spent is how far the balance is below the budget; negative above it.
	Spent Millis `json:"spent_ms,omitempty"`
	// Waited is the time on the opponent's turn since the account was last settled.
	Waited Millis `json:"waited_ms,omitempty"`
	// Unpaid is the sum of such time since the account was last full.
	Unpaid Millis `json:"unpaid_ms,omitempty"`
	// Accepted is a round trip that the player has agreed to play on with.
	Accepted Millis `json:"accepted_ms,omitempty"`
}

// Balance is how much more time may go unpaid. Below 0 the account is overdrawn.
func (a *LagAccount) Balance(rules LagRules) Millis { return rules.Budget - a.Spent }

// SettleMove settles the account with a move that was charged thought. gain is what the pings explain.
func (a *LagAccount) SettleMove(rules LagRules, thought, gain Millis) {
	gain = min(gain, max(rules.MostGain, a.Accepted))
	a.Waited = max(0, a.Waited-thought)
	a.Settle()
	if a.Spent = max(a.Spent-gain, -3*gain); a.Spent <= 0 {
		a.Unpaid = 0
	}
}

// Settle takes all the time waited as unpaid.
func (a *LagAccount) Settle() {
	a.Spent, a.Unpaid, a.Waited = a.Spent+a.Waited, a.Unpaid+a.Waited, 0
}

// Refill is the player's consent to go on, over a link with that round trip.
func (a *LagAccount) Refill(roundTrip Millis) { *a = LagAccount{Accepted: max(a.Accepted, roundTrip)} }
