//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"pawnterm/internal/testkit/ptytest"
)

// reading is what one run of a command took.
type reading struct {
	Took     time.Duration
	Peak     megabytes
	progress bool
}

// runMeter runs a command with its output discarded, and writes a reading. It
// is a process of its own because Linux counts a parent's memory into its child's peak.
func runMeter(args []string) error {
	cmd := exec.Command(args[1], args[2:]...)
	cmd.Stderr = os.Stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return err
	}
	took := time.Since(start)
	used, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	file, err := json.Marshal(reading{Took: took, Peak: fromKibibytes(int64(used.Maxrss))}) //nolint:unconvert // 32 bits on some processors
	if err != nil {
		return err
	}
	return os.WriteFile(args[0], file, 0o600)
}

// meter runs a command, with its stderr on a terminal.
func (b *bench) meter(args ...string) (r reading, err error) {
	path := filepath.Join(b.dir, "reading")
	terminal, err := b.open(whiteHost, exec.Command(os.Args[0], append([]string{"helper:meter", path}, args...)...), ptytest.Options{})
	if err != nil {
		return r, err
	}
	defer terminal.Close()
	<-terminal.Exited()
	if !terminal.Cmd.ProcessState.Success() {
		return r, fmt.Errorf("%s failed:\n%s", args, terminal.Text())
	}
	terminal.Look(func(s ptytest.Screen) { r.progress = strings.Contains(s.Output(), "█") })
	file, err := os.ReadFile(path)
	if err != nil {
		return r, err
	}
	err = json.Unmarshal(file, &r)
	return r, err
}

func (b *bench) timeCommand(args ...string) probe {
	return func() (time.Duration, error) {
		r, err := b.meter(args...)
		return r.Took, err
	}
}
