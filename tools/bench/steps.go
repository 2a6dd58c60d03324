//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// moveStep is a part of a move's way, and the system call that ends it.
type moveStep struct {
	what, call, filter string
	byOpponent         bool
}

var moveSteps = []moveStep{
	{"The mover's pty", "sys_exit_read", "ret == 1", false},
	{"Read the move, play it, sign it, and run the commit's SQL", "sys_enter_pwrite64", "count > 0", false},
	{"Write the log, and `fdatasync`", "sys_exit_fdatasync", "ret == 0", false},
	{"QUIC, out and in", "sys_exit_recvmmsg", "ret > 0", true},
	{"Check the signature, play the move, sign the ACK, draw and encode the frame", "sys_enter_write", "fd == 1 && count > 200", true},
}

// call is a system call as perf has seen it.
type call struct {
	pid  int
	name string
	at   time.Duration // on the monotonic clock
}

// steps times the parts of a move by the system calls of both players.
func (b *bench) steps() error {
	if perf, _ := exec.LookPath("perf"); perf == "" || b.lan == nil {
		b.skipped("The steps of a move", "none", "needs root and `perf`")
		return nil
	}
	t, err := b.newTable(usualScreen, b.samples, ampleTime)
	if err != nil {
		return err
	}
	var presses []call
	var whole []durations
	calls, err := b.trace(func() (err error) {
		whole, err = interleave(b.samples, func() (time.Duration, error) {
			mover := t.Mover().Cmd.Process.Pid
			took, err := t.timeMove()
			presses = append(presses, call{pid: mover, at: monotonic(t.pressed)})
			return took, err
		})
		return err
	}, t.Terminals[0].Cmd.Process.Pid, t.Terminals[1].Cmd.Process.Pid)
	if err != nil {
		return err
	}
	times := make([]durations, len(moveSteps)+1)
	for move, press := range presses {
		at := press.at
		for i, step := range moveSteps {
			next := slices.IndexFunc(calls, func(c call) bool { return c.at >= at && c.name == step.call && (c.pid != press.pid) == step.byOpponent })
			if next < 0 {
				return fmt.Errorf("perf saw no %s in move %d", step.call, move+1)
			}
			times[i], at = append(times[i], calls[next].at-at), calls[next].at
		}
		times[len(moveSteps)] = append(times[len(moveSteps)], press.at+whole[0][move]-at)
	}
	for i, step := range append(moveSteps, moveStep{what: "The opponent's pty"}) {
		b.parts = append(b.parts, []string{step.what, ms(times[i].median())})
	}
	return nil
}

func monotonic(instant time.Time) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now) // every Linux has it
	return time.Duration(now.Nano()) - time.Since(instant)
}

// trace returns the moveSteps' calls that two processes make during work.
func (b *bench) trace(work func() error, white, black int) (calls []call, err error) {
	data := filepath.Join(b.dir, "perf.data")
	args := []string{"record", "-q", "-o", data, "-k", "CLOCK_MONOTONIC", "-p", fmt.Sprint(white, ",", black)}
	for _, step := range moveSteps {
		args = append(args, "-e", "syscalls:"+step.call, "--filter", step.filter)
	}
	perf := exec.Command("perf", args...)
	if err := perf.Start(); err != nil {
		return nil, err
	}
	time.Sleep(2 * time.Second) // it does not say when it is ready
	err = errors.Join(work(), perf.Process.Signal(os.Interrupt))
	_ = perf.Wait() // it ends by that signal
	script, scriptErr := exec.Command("perf", "script", "-i", data, "-F", "pid,time,event").Output()
	for line := range strings.Lines(string(script)) {
		var c call
		var seconds float64
		if _, err := fmt.Sscanf(line, "%d %f: syscalls:%s", &c.pid, &seconds, &c.name); err == nil {
			calls = append(calls, call{c.pid, strings.TrimSuffix(c.name, ":"), time.Duration(seconds * float64(time.Second))})
		}
	}
	return calls, errors.Join(err, scriptErr)
}
