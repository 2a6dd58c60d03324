package sim

import (
	"fmt"
	"time"

	"pawnterm/clocks"
)

// Fault is a kind of trouble that an honest game must survive.
type Fault struct {
	Name string
	// lasting faults hold for the whole game; the others strike at a random instant.
	lasting      bool
	needsArbiter bool
	// strike returns how long the trouble lasts.
	strike func(w *World, h *Host) time.Duration
}

const millisecond = time.Millisecond

// Faults lists them all.
func Faults() []Fault {
	return []Fault{
		{Name: "delay", lasting: true, strike: setting(func(w *World, h *Host) { h.Net.Delay = w.Between(millisecond, 40*millisecond) })},
		{Name: "jitter", lasting: true, strike: setting(func(w *World, h *Host) { h.Net.Jitter = w.Between(millisecond, 120*millisecond) })},
		{Name: "loss", lasting: true, strike: setting(func(w *World, h *Host) { h.Net.Loss = 0.2 * w.Rand.Float64() })},
		{Name: "50 ms disk", lasting: true, strike: setting(func(_ *World, h *Host) { h.Disk.Latency = 50 * millisecond })},
		{Name: "dozing disk", lasting: true, strike: setting(func(w *World, h *Host) { h.Disk.ColdLatency = w.Between(20*millisecond, 100*millisecond) })},
		{Name: "drift", lasting: true, strike: setting(drift)},
		{Name: "coarse clocks", lasting: true, strike: setting(coarsenClocks)},
		{Name: "power save", lasting: true, strike: setting(func(_ *World, h *Host) { h.Net.PowerSave = true })},
		{Name: "two addresses", lasting: true, strike: setting(func(_ *World, h *Host) { h.Addrs = append(h.Addrs, h.Name+":2") })},
		{Name: "partition", strike: func(w *World, h *Host) time.Duration {
			return toggle(w, &h.Net.Down, w.Between(50*millisecond, 9*time.Second))
		}},
		{Name: "long partition", strike: func(w *World, h *Host) time.Duration {
			return toggle(w, &h.Net.Down, w.Between(10*time.Second, 40*time.Second))
		}},
		{Name: "broken link", strike: setting(breakLink)},
		{Name: "slower path", strike: setting(func(w *World, h *Host) { h.Net.Delay = w.Between(10*millisecond, 50*millisecond) })},
		{Name: "link turns slow", strike: setting(func(w *World, h *Host) { h.Net.Delay = w.Between(100*millisecond, 400*millisecond) })},
		{Name: "narrow link", strike: narrowLink},
		{Name: "new address", strike: setting(func(w *World, h *Host) { h.Addrs = []string{fmt.Sprint(h.Name, ":", 3+w.Rand.IntN(1000))} })},
		{Name: "stall", strike: func(w *World, h *Host) time.Duration { return stall(h, w.Between(20*millisecond, 2*time.Second)) }},
		{Name: "suspend", strike: func(w *World, h *Host) time.Duration {
			return toggle(w, &h.Net.Down, stall(h, w.Between(2*time.Second, 40*time.Second)))
		}},
		{Name: "full disk", strike: func(w *World, h *Host) time.Duration {
			return toggle(w, &h.Disk.Full, w.Between(100*millisecond, 4*time.Second))
		}},
		{Name: "crash", strike: func(w *World, h *Host) time.Duration { return crash(w, h, func() {}) }},
		{Name: "reboot", strike: func(w *World, h *Host) time.Duration { return crash(w, h, h.Reboot) }},
		{Name: "wall step", strike: setting(stepWall)},
		{Name: "wall step across a restart", strike: func(w *World, h *Host) time.Duration {
			return crash(w, h, func() {
				h.Reboot()
				stepWall(w, h)
			})
		}},
		{Name: "no direct path", needsArbiter: true, strike: func(w *World, h *Host) time.Duration {
			return toggle(w, &h.Net.Isolated, w.Between(time.Second, 40*time.Second))
		}},
		{Name: "arbiter crash", needsArbiter: true, strike: crashArbiter},
		{Name: "one loses the arbiter", needsArbiter: true, strike: func(w *World, h *Host) time.Duration {
			return toggle(w, &h.Net.NoArbiter, w.Between(time.Second, 90*time.Second))
		}},
		{Name: "arbiter moves", needsArbiter: true, strike: func(w *World, h *Host) time.Duration {
			// One of the players finds the new address much later than the other.
			return toggle(w, &h.Net.NoArbiter, crashArbiter(w, h)+w.Between(time.Second, 90*time.Second))
		}},
		{Name: "return in any order", needsArbiter: true, strike: leaveDuringOutage},
		{Name: "arbiter stall", needsArbiter: true, strike: func(w *World, _ *Host) time.Duration {
			length := w.Between(time.Second, 40*time.Second)
			w.Arbiter.Stall(length)
			return length
		}},
	}
}

func setting(change func(*World, *Host)) func(*World, *Host) time.Duration {
	return func(w *World, h *Host) time.Duration {
		change(w, h)
		return 0
	}
}

func toggle(w *World, flag *bool, length time.Duration) time.Duration {
	*flag = true
	w.After(length, func() { *flag = false })
	return length
}

func stall(h *Host, length time.Duration) time.Duration {
	h.Stall(length)
	return length
}

// drift sets one clock up to 900 ppm off all the others.
func drift(w *World, h *Host) {
	const most = 900
	for _, other := range w.Hosts {
		other.Clock.Drift = 0
	}
	h.Clock.Drift = clocks.PPM(min(most, max(-most, w.Rand.IntN(3*most)-3*most/2)))
}

func breakLink(w *World, h *Host) {
	if links := h.Links(); len(links) > 0 {
		links[w.Rand.IntN(len(links))].Sever()
	}
}

func stepWall(w *World, h *Host) {
	size := []time.Duration{time.Second, time.Minute, time.Hour}[w.Rand.IntN(3)]
	h.Clock.WallStep += clocks.MillisOf(w.Between(-size, size))
}

// crash strikes between two steps or, more often, inside one.
func crash(w *World, h *Host, whileDown func()) time.Duration {
	const longestFuse, fuseTime = 8, time.Second
	downtime := w.Between(20*millisecond, 3*time.Second)
	restart := func() {
		whileDown()
		w.After(downtime, h.Start)
	}
	if !h.Running() || h.onCrash != nil {
		return 0
	}
	h.CrashWithin(w.Rand.IntN(longestFuse+1), restart)
	h.Later(w.Between(0, fuseTime), h.Crash)
	return fuseTime + downtime
}

func crashArbiter(w *World, _ *Host) time.Duration {
	downtime := w.Between(100*millisecond, 40*time.Second)
	w.Arbiter.Crash()
	w.After(downtime, w.Arbiter.Restart)
	return downtime
}

// coarsenClocks makes one clock or both tick as Windows' may.
func coarsenClocks(w *World, h *Host) {
	for _, other := range w.Hosts {
		if other == h || w.Chance(0.5) {
			other.Clock.Tick = 15625 * time.Microsecond
		}
	}
}

// narrowLink is a crowded network that also drops out once, so that both devices dial again.
func narrowLink(w *World, h *Host) time.Duration {
	w.Bottleneck.BitsPerSecond, w.Bottleneck.Queue, h.Net.Delay = 250_000, 2*time.Second, 100*millisecond
	return toggle(w, &h.Net.Down, w.Between(time.Second, 6*time.Second))
}

// leaveDuringOutage stops the arbiter, lets play go on without it, and then stops
// each player too. They come back after it does, each in its own time.
func leaveDuringOutage(w *World, _ *Host) time.Duration {
	const downtime, longest = 5 * time.Second, 100 * time.Second
	w.Arbiter.Crash()
	w.After(downtime, w.Arbiter.Restart)
	for _, h := range w.Hosts {
		w.After(w.Between(0, downtime), h.Crash)
		w.After(w.Between(downtime, longest), h.Start)
	}
	return longest
}
