package clocks

import (
	"math/rand/v2"
	"testing"
)

var usual = LiveRules{JMin: 30, JRTTMult: 2, SampleWindow: 16, PingInterval: 250, Tolerance: 1000}

// wire is a monitor with an opponent 1 ms away, whose clock reads theirs(now).
type wire struct {
	*Monitor
	path   *Path
	now    Millis
	seq    uint32
	theirs func(Millis) Millis
}

func newWire() *wire {
	w := &wire{Monitor: NewMonitor(usual, Bound{}), theirs: func(now Millis) Millis { return now + 7000 }}
	w.path = w.NewPath(0)
	w.idle(Second)
	return w
}

func (w *wire) ping(out, back Millis) {
	id, stamp := w.Ping(w.path, w.seq, w.now), w.theirs(w.now+out)
	w.now += out + back
	w.Ponged(w.path, Pong{ID: id, Received: stamp, Sent: stamp}, w.now)
}

func (w *wire) idle(length Millis) {
	for until := w.now + length; w.now < until; w.now += 248 {
		w.ping(1, 1)
	}
	w.ping(1, 1)
}

func (w *wire) send() {
	w.seq++
	w.Sent(w.seq, w.now)
}

func (w *wire) arrives(skew Millis, isAck bool) {
	w.Arrived(w.path, Arrival{At: w.theirs(w.now) + skew, Seen: w.seq, IsAck: isAck}, w.now+1)
}

func TestEachLieFailsItsOwnCheck(t *testing.T) {
	for want, lie := range map[Check]func(w *wire){
		LateAck: func(w *wire) {
			w.send()
			w.ping(1, 1)
			w.now += 40
			w.arrives(0, true)
		},
		EarlySend: func(w *wire) { w.arrives(-40, false) },
		Future:    func(w *wire) { w.arrives(40, false) },
		ClockRate: func(w *wire) {
			w.theirs = func(now Millis) Millis { return now + 7000 - now/500 }
			w.idle(50 * Second)
		},
		Asymmetry: func(w *wire) {
			for range usual.SampleWindow {
				w.send()
				w.arrives(1, true)
				w.ping(1, 1)
				w.now += 200
				w.arrives(-100, false)
			}
			w.ping(1, 1)
		},
	} {
		w := newWire()
		if lie(w); w.Proof() == nil || w.Proof().Check != want || !w.Tally()[want-1].Failed {
			t.Errorf("%s: proved %+v", want, w.Proof())
		}
	}
}

func TestNoCheckFailsOnLessThanJMin(t *testing.T) {
	w := newWire()
	w.send()
	w.ping(1, 1)
	w.now += usual.JMin
	w.arrives(0, true)
	w.ping(1, 1)
	w.arrives(-usual.JMin, false)
	w.arrives(usual.JMin, false)
	if w.idle(Second); w.Proof() != nil {
		t.Fatalf("proved %+v", w.Proof())
	}
}

func TestANewLinkForgivesAJumpAndOneSecond(t *testing.T) {
	for jump, passes := range map[Millis]bool{3_600_000: true, -990: true, -1100: false} {
		w := newWire()
		w.now += 5 * Second
		w.theirs = func(now Millis) Millis { return now + 7000 + jump }
		w.path = w.NewPath(w.now)
		if w.idle(Second); (w.Proof() == nil) != passes {
			t.Errorf("a jump of %d ms: %+v", jump, w.Proof())
		}
	}
}

func TestDelayAndDriftProveNothing(t *testing.T) {
	for seed := range uint64(200) {
		random, w := rand.New(rand.NewPCG(seed, 0)), newWire()
		ppm, began := Millis(random.IntN(1801)-900), w.now
		w.theirs = func(now Millis) Millis { return now + 7000 + (now-began)*ppm/1_000_000 }
		delay := func() Millis { return Millis(random.IntN(1 << random.IntN(12))) }
		for range 100 {
			w.send()
			w.now += delay()
			w.arrives(0, true)
			w.now++
			w.ping(delay(), delay())
			stamped := w.theirs(w.now)
			w.now += delay()
			w.Arrived(w.path, Arrival{At: stamped, Seen: w.seq}, w.now)
			if when, ok := w.WhenTheirClockPasses(stamped + Second); ok && w.theirs(when) <= stamped+Second {
				t.Fatalf("seed %d: their clock reads %d at %d, not past %d", seed, w.theirs(when), when, stamped+Second)
			}
		}
		if w.Proof() != nil {
			t.Fatalf("seed %d: an honest clock failed: %+v", seed, w.Proof())
		}
	}
}
