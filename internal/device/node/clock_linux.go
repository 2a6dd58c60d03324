package node

import (
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"pawnterm/clocks"
)

// slept is the time that the machine has spent asleep, as last measured.
var slept atomic.Int64

// deviceTime counts from boot, sleep included. CLOCK_BOOTTIME does too, but NTP
// slews it, under chrony by up to 8%, which would fail the opponent's rate check.
func deviceTime() clocks.Millis {
	const noise, tries = 20 * time.Millisecond, 5
	if known := time.Duration(slept.Load()); sleptAtMost() > known+noise {
		least := sleptAtMost()
		for range tries {
			least = min(least, sleptAtMost())
		}
		if least > known+noise {
			slept.Store(int64(least))
		}
	}
	return clocks.MillisOf(readClock(unix.CLOCK_MONOTONIC_RAW) + time.Duration(slept.Load()))
}

// sleptAtMost is too high by the time between its two readings.
func sleptAtMost() time.Duration {
	awake := readClock(unix.CLOCK_MONOTONIC)
	return readClock(unix.CLOCK_BOOTTIME) - awake
}

// bootID is "" if it can't be read; a restart then counts as a reboot.
var bootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
})
