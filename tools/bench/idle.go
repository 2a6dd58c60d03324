//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"pawnterm/internal/testkit/ptytest"
)

type megabytes float64

// usage is what a TUI has used so far.
type usage struct {
	cpu      time.Duration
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
	if u.resident, err = memoryOf(fmt.Sprint(pid), "VmRSS:"); err != nil {
		return u, err
	}
	// The guard is the same program, so only its own data adds to that.
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, thread := range threads {
		children, _ := os.ReadFile(thread)
		for child := range strings.FieldsSeq(string(children)) {
			own, err := memoryOf(child, "RssAnon:")
			if u.resident += own; err != nil {
				return u, err
			}
		}
	}
	return u, nil
}

func memoryOf(pid, field string) (megabytes, error) {
	status, err := os.ReadFile("/proc/" + pid + "/status")
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), field)
	var kibibytes int64
	_, err = fmt.Sscan(rest, &kibibytes)
	return fromKibibytes(kibibytes), err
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
	resident := max(after[0].resident, after[1].resident)
	b.goal("While a player thinks: processor", "under 1% of a core", percent < 1, "%.2f%%", percent)
	b.goal("While a player thinks: memory", "under 40 MB", resident < 40, "%.1f MB resident, with the terminal's guard", resident)
	return nil
}
