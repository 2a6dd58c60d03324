package clocks

import "slices"

// TransitRules are the profile's numbers for transit.
type TransitRules struct {
	JMin        Millis
	JRTTMult    int
	Window      int // samples kept for each direction; at least 1
	PauseBudget Millis
	Settle      int // samples of each direction that close a settle
}

// Samples is every transit sample of a game, by direction: 0 is the records
// that White sends. A direction's samples come from the receiver's chain alone,
// so they are the same in every order of replay, and any number of Transit
// values can read one Samples.
type Samples struct {
	Rules  TransitRules
	values [2][]Millis
	floors [2][]Millis // of the full window that ends at each sample
}

// Append adds a direction's next sample.
func (s *Samples) Append(direction int, u Millis) {
	s.values[direction] = append(s.values[direction], u)
	values := s.values[direction]
	s.floors[direction] = append(s.floors[direction], slices.Min(values[max(0, len(values)-s.Rules.Window):]))
}

// Truncate forgets all but a direction's first n samples.
func (s *Samples) Truncate(direction, n int) {
	s.values[direction] = s.values[direction][:n]
	s.floors[direction] = s.floors[direction][:n]
}

// At is a direction's sample number i, from 0.
func (s *Samples) At(direction, i int) Millis { return s.values[direction][i] }

// A ledger is the two windows and what is left of the budget.
type ledger struct {
	first, next [2]int // each window is the newest samples of [first, next)
	floors      [2]Millis
	pauseLeft   Millis
	overdrawn   bool
}

func (l *ledger) join(s *Samples, direction int) Millis {
	i := l.next[direction]
	l.next[direction]++
	u := s.values[direction][i]
	switch older := i - l.first[direction]; {
	case older == 0:
		l.floors[direction] = u
	case older < s.Rules.Window:
		l.floors[direction] = min(l.floors[direction], u)
	default:
		l.floors[direction] = s.floors[direction][i]
	}
	return u
}

func (l *ledger) measured() bool { return l.next[0] > l.first[0] && l.next[1] > l.first[1] }

func (l *ledger) allowance(rules *TransitRules) Millis {
	if !l.measured() {
		return rules.JMin
	}
	return max(rules.JMin, Millis(rules.JRTTMult)*(l.floors[0]+l.floors[1]))
}

func (l *ledger) charge(rules *TransitRules, direction int, u Millis) Millis {
	excess := max(0, u-l.floors[direction]-l.allowance(rules))
	l.overdrawn = l.overdrawn || excess > l.pauseLeft
	l.pauseLeft = max(0, l.pauseLeft-excess)
	return excess
}

// Transit is how far a replay has got through a game's Samples. It holds no
// references, so a copy is a snapshot.
type Transit struct {
	ledger
	// unlinked is what the ledger would be had the open settle's LINK never
	// been signed. It takes over if the game ends before the settle closes.
	unlinked ledger
	settling bool
	settles  int
}

// NewTransit is the state before the first sample.
func NewTransit(rules TransitRules) Transit {
	return Transit{ledger: ledger{pauseLeft: rules.PauseBudget}}
}

// Take handles a direction's next sample, and returns the excess charged: its
// own or, if it closes a settle, that of all the collected samples.
func (t *Transit) Take(s *Samples, direction int, charged bool) Millis {
	if t.settling {
		return t.collect(s, direction)
	}
	u := t.join(s, direction)
	if !charged {
		return 0
	}
	return t.charge(&s.Rules, direction, u)
}

// Overdrawn reports whether an excess was more than the budget had left.
func (t *Transit) Overdrawn() bool { return t.overdrawn }

// Refill makes the budget whole again.
func (t *Transit) Refill(rules *TransitRules) { t.pauseLeft, t.overdrawn = rules.PauseBudget, false }

// PauseLeft is what remains of the budget.
func (t *Transit) PauseLeft() Millis { return t.pauseLeft }

// Floors is the least sample in each window; 0 for an empty one.
func (t *Transit) Floors() [2]Millis { return t.floors }

// Measured reports whether both windows have a sample.
func (t *Transit) Measured() bool { return t.measured() }

// J is the allowance for jitter.
func (t *Transit) J(rules *TransitRules) Millis { return t.allowance(rules) }

// Held is the number of samples in each window.
func (t *Transit) Held(rules *TransitRules) [2]int {
	return [2]int{min(rules.Window, t.next[0]-t.first[0]), min(rules.Window, t.next[1]-t.first[1])}
}

// ClaimableAt is the first reading of the claimer's clock that proves a flag,
// for a mover (0 is White) whose time runs out at deadline on its own clock.
func (t *Transit) ClaimableAt(rules *TransitRules, mover int, deadline Millis) Millis {
	// The difference of the floors is twice the offset between the two clocks.
	// The shift rounds down, as the strict inequality needs.
	return deadline + t.allowance(rules) + (t.floors[mover]-t.floors[mover^1])>>1 + 1
}
