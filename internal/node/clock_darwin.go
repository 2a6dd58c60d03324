package node

import (
	"sync"

	"golang.org/x/sys/unix"
)

// On macOS this clock, unlike Go's, goes on in sleep, and NTP does not slew it.
const sleeplessClock = unix.CLOCK_MONOTONIC_RAW

// bootID is "" if it can't be read; a restart then falls back on the wall clock.
var bootID = sync.OnceValue(func() string {
	id, _ := unix.Sysctl("kern.bootsessionuuid")
	return id
})
