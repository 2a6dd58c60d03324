package player

import "pawnterm/clocks"

// Bucket limits a rate: a burst at once, and then one at every interval.
type Bucket struct {
	window, every clocks.Millis
	emptyAt       clocks.Millis
}

// NewBucket is a full bucket.
func NewBucket(burst int, every, now clocks.Millis) Bucket {
	window := clocks.Millis(burst) * every
	return Bucket{window: window, every: every, emptyAt: now - window}
}

// Take reports whether one more is within the limit.
func (b *Bucket) Take(now clocks.Millis) bool {
	next := max(b.emptyAt, now-b.window) + b.every
	if next > now {
		return false
	}
	b.emptyAt = next
	return true
}
