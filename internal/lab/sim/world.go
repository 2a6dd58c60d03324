// Package sim runs the real node, player and referee on a seeded network, with
// simulated disks and clocks. Nothing in it depends on real time or on chance:
// one seed always gives one run.
package sim

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"pawnterm/clocks"
)

// epoch is the Unix time at which every world begins.
const epoch clocks.Millis = 1_800_000_000_000

// World is simulated time, and the hosts that live in it.
type World struct {
	Rand *rand.Rand
	// Trace, if set, gets a line for each thing that happens.
	Trace   io.Writer
	Hosts   []*Host
	Arbiter *Arbiter // nil until AddArbiter
	// Bottleneck is none while it is zero.
	Bottleneck Bottleneck

	now    time.Duration
	agenda []appointment // the last is due first
	links  []*Link
}

// NewWorld is an empty world.
func NewWorld(seed uint64) *World { return &World{Rand: rand.New(rand.NewPCG(seed, 0x7061776e))} }

// Now is the true time since the world began, which no host's clock shows exactly.
func (w *World) Now() time.Duration { return w.now }

// After schedules do. Things due at one instant happen in the order they were scheduled.
func (w *World) After(delay time.Duration, do func()) {
	at := w.now + max(0, delay)
	i, _ := slices.BinarySearchFunc(w.agenda, at, func(a appointment, at time.Duration) int { return cmp.Compare(at, a.at) })
	w.agenda = slices.Insert(w.agenda, i, appointment{at, do})
}

// Run lets some time pass.
func (w *World) Run(length time.Duration) { w.RunUntil(length, func() bool { return false }) }

// RunUntil lets time pass until done, for patience at most, and reports whether done came.
func (w *World) RunUntil(patience time.Duration, done func() bool) bool {
	limit := w.now + patience
	for !done() {
		last := len(w.agenda) - 1
		if last < 0 || w.agenda[last].at > limit {
			w.now = limit
			return false
		}
		next := w.agenda[last]
		w.agenda, w.now = w.agenda[:last], next.at
		next.do()
	}
	return true
}

// Between draws a duration.
func (w *World) Between(least, most time.Duration) time.Duration {
	return least + time.Duration(w.Rand.Int64N(int64(most-least)+1))
}

// Chance is true with the given probability.
func (w *World) Chance(probability float64) bool { return w.Rand.Float64() < probability }

// Read makes the world a source of nonces and keys.
func (w *World) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(w.Rand.Uint32())
	}
	return len(p), nil
}

func (w *World) seed() (seed [32]byte) {
	_, _ = w.Read(seed[:]) // it never fails
	return seed
}

func (w *World) tracef(format string, args ...any) {
	if w.Trace != nil {
		fmt.Fprintf(w.Trace, "%10.3f "+format+"\n", append([]any{w.now.Seconds()}, args...)...)
	}
}

type appointment struct {
	at time.Duration
	do func()
}
