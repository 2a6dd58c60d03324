//go:build !linux && !darwin

package node

import (
	"time"

	"pawnterm/clocks"
)

var processStart = time.Now()

// deviceTime is Go's monotonic clock, which on Windows goes on in sleep.
func deviceTime() clocks.Millis { return clocks.MillisOf(time.Since(processStart)) }

// bootID is "" because deviceTime starts anew with each process.
func bootID() string { return "" }
