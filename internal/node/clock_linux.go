package node

import (
	"os"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

const sleeplessClock = unix.CLOCK_BOOTTIME

// bootID is "" if it can't be read; a restart then falls back on the wall clock.
var bootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
})
