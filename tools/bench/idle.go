//go:build linux

package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"pawnterm/internal/testkit/ptytest"
)

type megabytes float64

// usage is what a TUI has used so far.
type usage struct {
	cpu      time.Duration
	written  int
	resident megabytes
}

func usageOf(terminal *ptytest.Terminal) (u usage, err error) {
	pid := terminal.Cmd.Process.Pid
	// This is clock_getcpuclockid(3). /proc counts in steps of 10 ms, which is too coarse.
	var cpu unix.Timespec
	if err := unix.ClockGettime(int32(^pid<<3|2), &cpu); err != nil {
		return u, err
	}
	u.cpu = time.Duration(cpu.Nano())
	terminal.Look(func(s ptytest.Screen) { u.written = len(s.Output()) })
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return u, err
	}
	_, rest, _ := strings.Cut(string(status), "VmRSS:")
	var kibibytes int64
	_, err = fmt.Sscan(rest, &kibibytes)
	u.resident = fromKibibytes(kibibytes)
	return u, err
}

func fromKibibytes(n int64) megabytes { return megabytes(n) * 1024 / 1e6 }

// idle reports the worse of the two players for each figure.
func (b *bench) idle() error {
	const plies, settling, thinking = 40, 2 * time.Second, 15 * time.Second
	t, err := b.newTable(usualScreen, plies, "5+3")
	if err != nil {
		return err
	}
	if err := t.skip(plies); err != nil {
		return err
	}
	var before, after [2]usage
	for i, uses := range []*[2]usage{&before, &after} {
		time.Sleep([]time.Duration{settling, thinking}[i])
		for side, terminal := range t.Terminals {
			if uses[side], err = usageOf(terminal); err != nil {
				return err
			}
		}
	}
	percent := 100 * ratio(max(after[0].cpu-before[0].cpu, after[1].cpu-before[1].cpu), thinking)
	rate := float64(max(after[0].written-before[0].written, after[1].written-before[1].written)) / thinking.Seconds()
	resident := max(after[0].resident, after[1].resident)
	b.goal("While a player thinks: processor", "under 0.5% of a core", percent < 0.5, "%.2f%%", percent)
	b.goal("While a player thinks: to the terminal", "under 200 bytes a second", rate < 200, "%.0f bytes a second", rate)
	b.goal("While a player thinks: memory", "under 30 MB", resident < 30, "%.1f MB resident", resident)
	return nil
}
