//go:build linux || darwin

package node

import (
	"time"

	"golang.org/x/sys/unix"

	"pawnterm/clocks"
)

// deviceTime counts from boot, sleep included. Go's own monotonic clock stops in sleep here.
func deviceTime() clocks.Millis {
	var now unix.Timespec
	if err := unix.ClockGettime(sleeplessClock, &now); err != nil {
		panic("the system has no boot clock: " + err.Error())
	}
	return clocks.MillisOf(time.Duration(now.Nano()))
}
