package node

import (
	"sync"

	"golang.org/x/sys/unix"

	"pawnterm/clocks"
)

// deviceTime counts from boot. On macOS this clock goes on in sleep, and NTP does not slew it.
func deviceTime() clocks.Millis { return clocks.MillisOf(readClock(unix.CLOCK_MONOTONIC_RAW)) }

// bootID is "" if it can't be read; a restart then counts as a reboot.
var bootID = sync.OnceValue(func() string {
	id, _ := unix.Sysctl("kern.bootsessionuuid")
	return id
})
