//go:build linux || darwin

package node

import (
	"time"

	"golang.org/x/sys/unix"
)

// readClock is needed because Go's own monotonic clock stops in sleep on these systems.
func readClock(id int32) time.Duration {
	var now unix.Timespec
	if err := unix.ClockGettime(id, &now); err != nil {
		panic("the system lacks a clock: " + err.Error())
	}
	return time.Duration(now.Nano())
}
