package node

import (
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"pawnterm/clocks"
)

var (
	kernel32       = windows.NewLazySystemDLL("kernel32.dll")
	queryCounter   = kernel32.NewProc("QueryPerformanceCounter")
	ticksPerSecond = sync.OnceValue(func() int64 { return query(kernel32.NewProc("QueryPerformanceFrequency")) })
	highestTicks   atomic.Int64
)

// query can't fail since Windows XP.
func query(proc *windows.LazyProc) (value int64) {
	_, _, _ = proc.Call(uintptr(unsafe.Pointer(&value)))
	return value
}

// deviceTime counts from boot, sleep included. Go's own clock may tick in steps of 15.6 ms here.
func deviceTime() clocks.Millis {
	ticks := query(queryCounter)
	// Two cores may disagree by a tick, and device time must never run backwards.
	for {
		highest := highestTicks.Load()
		if ticks = max(ticks, highest); highestTicks.CompareAndSwap(highest, ticks) {
			break
		}
	}
	perSecond := ticksPerSecond()
	return clocks.MillisOf(time.Duration(ticks/perSecond)*time.Second + time.Duration(ticks%perSecond)*time.Second/time.Duration(perSecond))
}

// bootID is unknown, so a restart falls back on the wall clock.
func bootID() string { return "" }
