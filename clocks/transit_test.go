package clocks_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pawnterm/clocks"
)

type directedSample struct {
	direction int
	u         clocks.Millis
}

// literalTransit keeps lists, as the protocol describes it.
type literalTransit struct {
	clocks.TransitRules
	windows             [2][]clocks.Millis
	collected           []directedSample
	settling, overdrawn bool
	pauseLeft           clocks.Millis
}

func (l *literalTransit) join(s directedSample) {
	window := append(slices.Clone(l.windows[s.direction]), s.u)
	l.windows[s.direction] = window[max(0, len(window)-l.Window):]
}

func (l *literalTransit) floorsAndJ() (floors [2]clocks.Millis, j clocks.Millis) {
	for d, window := range l.windows {
		if len(window) > 0 {
			floors[d] = slices.Min(window)
		}
	}
	if len(l.windows[0]) == 0 || len(l.windows[1]) == 0 {
		return floors, l.JMin
	}
	return floors, max(l.JMin, clocks.Millis(l.JRTTMult)*(floors[0]+floors[1]))
}

func (l *literalTransit) charge(s directedSample) {
	if floors, j := l.floorsAndJ(); !l.overdrawn {
		excess := max(0, s.u-floors[s.direction]-j)
		l.overdrawn, l.pauseLeft = excess > l.pauseLeft, max(0, l.pauseLeft-excess)
	}
}

func (l *literalTransit) take(s directedSample) {
	if !l.settling {
		l.join(s)
		l.charge(s)
		return
	}
	l.collected = append(l.collected, s)
	var counts [2]int
	for _, c := range l.collected {
		counts[c.direction]++
	}
	if min(counts[0], counts[1]) < l.Settle {
		return
	}
	l.windows = [2][]clocks.Millis{}
	for _, c := range l.collected {
		l.join(c)
	}
	for _, c := range l.collected {
		l.charge(c)
	}
	l.settling, l.collected = false, nil
}

func (l *literalTransit) forget(charged bool) {
	for _, c := range l.collected {
		if l.join(c); charged {
			l.charge(c)
		}
	}
	l.settling, l.collected = false, nil
}

func TestTransitAgreesWithTheLiteralRules(t *testing.T) {
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 0))
		rules := clocks.TransitRules{JMin: 30, JRTTMult: r.IntN(3), Window: 1 + r.IntN(6), PauseBudget: 1500, Settle: 1 + r.IntN(4)}
		samples, got := clocks.Samples{Rules: rules}, clocks.NewTransit(rules)
		want := literalTransit{TransitRules: rules, pauseLeft: rules.PauseBudget}
		for step := range 60 {
			switch roll := r.IntN(20); {
			case want.overdrawn:
				got.Refill(&rules)
				want.overdrawn, want.pauseLeft = false, rules.PauseBudget
			case roll < 2 && !want.settling:
				got.OpenSettle()
				want.settling = true
			case roll < 2:
				got.ForgetSettle(roll == 0)
				want.forget(roll == 0)
			default:
				s := directedSample{roll % 2, clocks.Millis(r.IntN(1+r.IntN(900)) + 7000*(1-2*(roll%2)))}
				samples.Append(s.direction, s.u)
				got.Take(&samples, s.direction, true)
				want.take(s)
			}
			if floors, j := want.floorsAndJ(); got.Floors() != floors || got.J(&rules) != j || got.PauseLeft() != want.pauseLeft ||
				got.Overdrawn() != want.overdrawn || got.Settling() != want.settling ||
				got.Held(&rules) != [2]int{len(want.windows[0]), len(want.windows[1])} {
				t.Fatalf("seed %d, step %d:\n got %+v\nwant %+v", seed, step, got, want)
			}
		}
	}
}
