package term

import "time"

// A few frames may follow each other at once, as a move and its
// acknowledgement do. A flood is held to 250 frames a second.
const (
	frameBurst    = 8
	frameInterval = 4 * time.Millisecond
)

// pacer is a token bucket, kept as the time at which it is full again.
type pacer struct{ full time.Time }

// wait takes one frame from the bucket and returns how long it must wait.
func (p *pacer) wait(now time.Time) time.Duration {
	if p.full.Before(now) {
		p.full = now
	}
	p.full = p.full.Add(frameInterval)
	return max(0, p.full.Sub(now)-frameBurst*frameInterval)
}
