//go:build linux

package main

import (
	"encoding/hex"
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"pawnterm/internal/testkit/ptytest"
	"pawnterm/protocol"
)

// Texts by which screens are known.
const (
	lobbyMark = "Opponents"
	gamesMark = "resignation"
)

// timeFirstFrame runs from just before the fork to the read that completes the frame.
func (b *bench) timeFirstFrame(shows func(ptytest.Screen) bool, home string, args ...string) probe {
	return func() (time.Duration, error) {
		const hush = 40 * time.Millisecond
		terminal, err := b.open(whiteHost, b.pawnterm(home, args...), usualScreen)
		if err != nil {
			return 0, err
		}
		defer terminal.Close()
		time.Sleep(hush)
		shown, err := terminal.Await("the first frame", func(s ptytest.Screen) bool { return !s.MidFrame() && shows(s) })
		if err != nil {
			return 0, err
		}
		if err := terminal.Cmd.Process.Signal(syscall.SIGTERM); err != nil {
			return 0, err
		}
		_, err = terminal.Exit()
		return shown.Sub(terminal.Started), err
	}
}

func (b *bench) start() error {
	c, err := b.imported(b.games)
	if err != nil {
		return err
	}
	lobby := ptytest.Shows(lobbyMark)
	times, err := interleave(31, b.timeFirstFrame(lobby, b.newHome()), b.timeFirstFrame(lobby, c.home))
	if err != nil {
		return err
	}
	empty, full := times[0].median(), times[1].median()
	b.goal(fmt.Sprintf("Start to first frame, %d stored games", b.games), "under 20 ms, and within 1.2 times an empty home",
		full < 20*time.Millisecond && ratio(full, empty) <= 1.2, "%s, %.2f times", ms(full), ratio(full, empty))
	return nil
}

const repeats = 9

func (b *bench) commands() error {
	c, err := b.imported(b.games)
	if err != nil {
		return err
	}
	for _, command := range []string{
		"--version", "--help", "id", "export last --format pgn", "export last --format report", "export last --format compact",
		"verify FILE", "import FILE",
	} {
		args := strings.Fields(command)
		if args[len(args)-1] == "FILE" {
			args[len(args)-1] = filepath.Join(c.reports, "000000.json")
		}
		if err := b.timeOther("`"+command+"`", repeats, b.timeCommand(b.pawnterm(c.home, args...).Args...)); err != nil {
			return err
		}
	}
	frame := hex.EncodeToString(protocol.EncodeFrame(protocol.ChatFrame{Text: "hello"}))
	if err := b.timeOther("`decode HEX`", repeats, b.timeCommand(b.pawnterm(c.home, "decode", frame).Args...)); err != nil {
		return err
	}
	for _, command := range []string{"peers", "doctor", "drill list", "drill run --all"} {
		if b.lan == nil && (command == "peers" || command == "doctor") {
			continue // they need discovery
		}
		if err := b.timeOther("`"+command+"`", 1, b.timeCommand(b.pawnterm(c.home, strings.Fields(command)...).Args...)); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) timeOther(what string, rounds int, measure probe) error {
	times, err := interleave(rounds, measure)
	if err == nil {
		b.other(what, times[0])
	}
	return err
}
