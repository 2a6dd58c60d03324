// Package clocks is the protocol's arithmetic of time, all in integers: transit
// and the pause budget, the lag quota of online games, and the live checks.
package clocks

import "time"

// Millis is a length of time, or a reading of a game clock, in milliseconds.
type Millis int64

// Second is 1000 milliseconds.
const Second Millis = 1000

// PPM is a difference between two clocks' rates, in parts per million.
type PPM int64

// MillisOf rounds d toward zero.
func MillisOf(d time.Duration) Millis { return Millis(d / time.Millisecond) }

// Duration converts m for the standard library.
func (m Millis) Duration() time.Duration { return time.Duration(m) * time.Millisecond }
