package node

import (
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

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

// bootID is the instant at which a volatile registry key was made. Such a key is
// kept only in memory, and goes when the user signs out or the system stops.
// It is "" if the key can't be had; a restart then counts as a reboot.
var bootID = sync.OnceValue(func() string {
	const volatile = 1 // REG_OPTION_VOLATILE, which the registry package can't ask for
	var key registry.Key
	failure, _, _ := windows.NewLazySystemDLL("advapi32.dll").NewProc("RegCreateKeyExW").Call(
		uintptr(registry.CURRENT_USER), uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(`Software\pawnterm-boot`))),
		0, 0, volatile, registry.QUERY_VALUE, 0, uintptr(unsafe.Pointer(&key)), 0)
	if failure != 0 {
		return ""
	}
	defer key.Close()
	info, err := key.Stat()
	if err != nil {
		return ""
	}
	return info.ModTime().UTC().Format(time.RFC3339Nano)
})
