package main

import (
	"encoding/binary"
	"math"
)

// The reasons of a DISPUTE, and of the live checks in docs/fair-time.md. The fifth, asymmetry, is left out.
const (
	lateAck   = 1
	earlySend = 2
	future    = 3
	clockRate = 4
)

const (
	allowance = 30 + 5 // j_min_ms of whitepawn/1, and 5 ms
	tolerance = 0.001  // rate_tolerance_ppm
)

// checks is what pings have shown of the opponent's clock. Delay only makes them prove less.
type checks struct {
	low, high float64 // its clock is ahead of ours by something between these
	asOf      uint32  // our clock when those were last loosened
	newest    uint32  // the latest stamp on a ping or pong
	hadAt     uint32  // its clock by when it had our record hadSeq
	hadSeq    uint32
	failed    byte // the reason of a check that failed
}

func newChecks() checks { return checks{low: math.Inf(-1), high: math.Inf(1)} }

func (c *checks) failIf(proved bool, reason byte) {
	if proved && c.failed == 0 {
		c.failed = reason
	}
}

func (c *checks) loosen(now uint32) {
	drift := tolerance * float64(now-c.asOf)
	c.low, c.high, c.asOf = c.low-drift, c.high+drift, now
}

// pinged answers a PING, and sends one of its own, which spares this program a timer. Its id is our newest seq.
func (g *game) pinged(ping []byte) {
	r := reader{rest: ping}
	r.take(2)
	g.newest = max(g.newest, r.u32())
	now := u32(g.clock())
	g.send(framePong, ping, now, now)
	g.send(framePing, u16(uint16(g.held(g.side))), now)
}

func (g *game) ponged(pong []byte) {
	r := reader{rest: pong}
	behind := uint32(binary.BigEndian.Uint16(r.take(2)))
	asked, received, sent, now := r.u32(), r.u32(), r.u32(), g.clock()
	g.loosen(now)
	g.newest = max(g.newest, sent)
	g.low = max(g.low, float64(sent)-float64(now))
	g.high = min(g.high, float64(received)-float64(asked)+tolerance*float64(now-asked))
	g.failIf(g.low > g.high+allowance, clockRate)
	if g.unacked != 0 && behind >= g.unacked && g.hadSeq != g.unacked {
		g.hadSeq, g.hadAt = g.unacked, sent
	}
}

// checkStamp judges a new record of the opponent, before it counts as an acknowledgement.
func (g *game) checkStamp(r record) {
	now := g.clock()
	g.loosen(now)
	g.failIf(g.unacked != 0 && g.hadSeq == g.unacked && r.seen >= g.unacked && r.at > g.hadAt+allowance, lateAck)
	g.failIf(r.at+allowance < g.newest, earlySend)
	g.failIf(float64(r.at) > float64(now)+g.high+allowance, future)
}
