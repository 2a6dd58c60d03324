package sim

import "time"

// Conditions are one host's half of every path.
type Conditions struct {
	Delay  time.Duration // one way
	Jitter time.Duration // at most this much more
	Loss   float64       // of each packet
	// PowerSave holds a third of the packets for 100 to 300 ms, and with them all that follow.
	PowerSave bool
	Down      bool
	// Isolated cuts the host off from other hosts, and not from the arbiter.
	Isolated bool
	// NoArbiter cuts it off from the arbiter alone.
	NoArbiter bool
	// Overtaking lets pings pass records, which an honest device must never
	// allow. It is there to show that the simulator notices.
	Overtaking time.Duration

	heldUntil [2]time.Duration // by PowerSave: what the host sends, and what it receives
}

func (h *Host) reaches(other *Host) bool {
	return !h.Net.Down && !other.Net.Down && !h.Net.Isolated && !other.Net.Isolated
}

// Bottleneck is a narrow link with a queue, which every packet in the world crosses.
type Bottleneck struct {
	BitsPerSecond int
	Queue         time.Duration // past this, packets are dropped

	freeAt time.Duration
}

// packetOverhead is what IP, UDP and QUIC add to a packet, and the acknowledgement that it draws.
const packetOverhead = 120

func (b *Bottleneck) carry(now time.Duration, bytes int) (wait time.Duration, dropped bool) {
	if b.BitsPerSecond == 0 {
		return 0, false
	}
	if b.freeAt-now > b.Queue {
		return b.Queue, true
	}
	b.freeAt = max(b.freeAt, now) + time.Duration(8*(bytes+packetOverhead))*time.Second/time.Duration(b.BitsPerSecond)
	return b.freeAt - now, false
}

// transit draws the time that one packet takes from one half of a path to the other.
func (w *World) transit(bytes int, from, to *Conditions) (took time.Duration, lost bool) {
	for direction, c := range []*Conditions{from, to} {
		took += c.Delay
		if c.Jitter > 0 {
			took += w.Between(0, c.Jitter)
		}
		if c.PowerSave {
			if w.Chance(1.0 / 3) {
				c.heldUntil[direction] = max(c.heldUntil[direction], w.now+w.Between(100*time.Millisecond, 300*time.Millisecond))
			}
			took += max(0, c.heldUntil[direction]-w.now)
		}
		lost = lost || c.Loss > 0 && w.Chance(c.Loss)
	}
	queued, dropped := w.Bottleneck.carry(w.now, bytes)
	return took + queued, lost || dropped
}

// reliably is transit with as many resends as it takes. A sender needs a round trip to notice a loss.
func (w *World) reliably(bytes int, from, to *Conditions) time.Duration {
	took, lost := w.transit(bytes, from, to)
	for ; lost; lost = w.Chance(from.Loss) || w.Chance(to.Loss) {
		took += 2*(from.Delay+to.Delay) + w.Between(resendLeast, resendMost)
	}
	return took
}
