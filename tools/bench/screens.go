//go:build linux

package main

import (
	"errors"
	"strings"
	"time"

	"pawnterm/internal/testkit/ptytest"
)

func showsBoard(s ptytest.Screen) bool {
	_, found := s.Board()
	return found
}

// step is a key, and what it brings to the screen.
type step struct {
	what, key string // a step with no name is not reported
	shows     func(ptytest.Screen) bool
}

func (b *bench) screens() error {
	c, err := b.imported(b.games)
	if err != nil {
		return err
	}
	firstRun := func() (time.Duration, error) { return b.timeFirstFrame(ptytest.Shows(lobbyMark), b.newHome())() }
	err = errors.Join(
		b.timeOther("First run, which makes the key and the store", repeats, firstRun),
		b.timeOther("`show last` to the board", repeats, b.timeFirstFrame(showsBoard, c.home, "show", "last")),
		b.timeOther("`solo` to the board", repeats, func() (time.Duration, error) { return b.timeFirstFrame(showsBoard, b.newHome(), "solo")() }))
	if err != nil {
		return err
	}
	terminal, err := b.open(whiteHost, b.pawnterm(c.home), usualScreen)
	if err != nil {
		return err
	}
	if _, err := terminal.Await("the lobby", ptytest.Shows(lobbyMark)); err != nil {
		return err
	}
	games := func(s ptytest.Screen) bool { return strings.Count(s.Text(), gamesMark) > 5 }
	return b.timeSteps(terminal, []step{
		{"Lobby to the list of games", "g", games},
		{"List of games to a review", ptytest.Enter, showsBoard},
		{"", "q", games},
		{"List of games to the lobby", "q", ptytest.Shows(lobbyMark)},
	})
}

// timeSteps repeats a round trip through the screens.
func (b *bench) timeSteps(terminal *ptytest.Terminal, steps []step) error {
	var probes []probe
	for _, s := range steps {
		probes = append(probes, func() (time.Duration, error) { return timeKey(terminal, s.key, terminal, s.shows) })
	}
	times, err := interleave(repeats, probes...)
	for i := range times {
		if steps[i].what != "" {
			b.other(steps[i].what, times[i])
		}
	}
	return err
}
