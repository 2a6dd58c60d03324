//go:build !linux && !darwin && !windows

package node

import (
	"time"

	"pawnterm/clocks"
)

var processStart = time.Now()

// deviceTime is Go's monotonic clock.
func deviceTime() clocks.Millis { return clocks.MillisOf(time.Since(processStart)) }

// bootID is "" because deviceTime starts anew with each process.
func bootID() string { return "" }
