//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"pawnterm/internal/testkit/ptytest"
)

// ampleTime keeps a flag from ending a benchmark.
const ampleTime = "15+10"

func (b *bench) move() error {
	baseline, err := b.baseline()
	if err != nil {
		return err
	}
	slowMoves := max(1, b.samples/4)
	t, err := b.newTable(usualScreen, b.samples+slowMoves, ampleTime)
	if err != nil {
		return err
	}
	times, err := interleave(b.samples, baseline, t.timeMove)
	if err != nil {
		return err
	}
	slow, err := interleave(slowMoves, func() (time.Duration, error) {
		time.Sleep(1100 * time.Millisecond) // long enough for the processor's caches to go cold
		return t.timeMove()
	})
	if err != nil {
		return err
	}
	stock, p95 := times[0].median(), times[1].percentile(95)
	againstStock := func(what string, median time.Duration) {
		b.goal(what, "median at most 0.5 of the baseline", 2*median <= stock, "%s, %.2f of the baseline's %s", ms(median), ratio(median, stock), ms(stock))
	}
	againstStock("Enter to the opponent's whole frame, 120x50", times[1].median())
	b.goal("The same, p95", "under the baseline's median", p95 < stock, "%s", ms(p95))
	againstStock("After a second's thought", slow[0].median())
	return nil
}

func (b *bench) loss() (err error) {
	const what, goal = "With 5% packet loss each way", "p99 under 15 ms"
	if b.lan == nil {
		b.skipped(what, goal, "needs root, for network namespaces")
		return nil
	}
	moves := 4 * b.samples
	t, err := b.newTable(usualScreen, moves, ampleTime)
	if err != nil {
		return err
	}
	for _, host := range b.lan.Hosts[:audienceHost] {
		defer func() { err = errors.Join(err, host.Heal()) }()
		if err := host.Lose(5); err != nil {
			return err
		}
	}
	times, err := interleave(moves, t.timeMove)
	if err != nil {
		return err
	}
	p99 := times[0].percentile(99)
	b.goal(what, goal, p99 < 15*time.Millisecond, "p99 %s, median %s, of %d moves", ms(p99), ms(times[0].median()), moves)
	return nil
}

// againstPlain times t's moves in turn with those of a new, plain game. A turn
// is several moves, so that the work which follows a move falls on its own game.
func (b *bench) againstPlain(what string, t *table) error {
	return b.against(usualScreen, what, "within 1.5 times a plain game", t)
}

func (b *bench) against(screen ptytest.Options, what, goal string, t *table) error {
	const turn = 10
	plain, err := b.newTable(screen, b.samples, ampleTime)
	if err != nil {
		return err
	}
	var times [2]durations
	for left := b.samples; left > 0; left -= turn {
		for i, game := range []*table{plain, t} {
			moves, err := interleave(min(left, turn), game.timeMove)
			if err != nil {
				return err
			}
			times[i] = append(times[i], moves[0]...)
		}
	}
	factor := ratio(times[1].median(), times[0].median())
	b.goal(what, goal, factor <= 1.5, "%s, %.2f times", ms(times[1].median()), factor)
	return nil
}

func (b *bench) longGame() error {
	t, err := b.newTable(usualScreen, 300+b.samples, ampleTime)
	if err != nil {
		return err
	}
	if err := t.skip(300); err != nil {
		return err
	}
	return b.againstPlain("From ply 300 on", t)
}

func (b *bench) largeScreen() error {
	t, err := b.newTable(largeScreen, b.samples, ampleTime)
	if err != nil {
		return err
	}
	return b.againstPlain("At 250x70", t)
}

// pictures ends its stopwatch at the last byte, as the others do. What a terminal takes to show them is not in it.
func (b *bench) pictures() error {
	for _, text := range []ptytest.Options{{Width: 80, Height: 24}, largeScreen} {
		for _, graphics := range []ptytest.Graphics{ptytest.Kitty, ptytest.Sixel} {
			screen := text
			screen.Graphics = graphics
			t, err := b.newTable(screen, b.samples, ampleTime)
			if err != nil {
				return err
			}
			what := fmt.Sprintf("With %s pictures, at %dx%d cells of 10x20 pixels", graphics, screen.Width, screen.Height)
			if err := b.against(text, what, "within 1.5 times the text board", t); err != nil {
				return err
			}
			b.closeTerminals()
		}
	}
	return nil
}

func (b *bench) spectators() error {
	const audience = 20
	t, err := b.newTable(usualScreen, b.samples, ampleTime, "--public")
	if err != nil {
		return err
	}
	var logs []string
	for i := range audience {
		logs = append(logs, filepath.Join(b.dir, fmt.Sprint("spectator", i)))
		if err := b.watch(t, logs[i]); err != nil {
			return err
		}
	}
	if err := b.againstPlain(fmt.Sprintf("With %d spectators", audience), t); err != nil {
		return err
	}
	for _, log := range logs {
		if err := awaitInFile(t.Mover(), log, fmt.Sprintf(`"ply":%d,`, b.samples)); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) watch(t *table, log string) error {
	file, err := os.Create(log)
	if err != nil {
		return err
	}
	defer file.Close()
	cmd := b.pawnterm(b.newHome(), "watch", t.addr, "--json")
	cmd.Stdout = file
	terminal, err := b.open(audienceHost, cmd, ptytest.Options{})
	if err != nil {
		return err
	}
	return awaitInFile(terminal, log, `"game_id"`)
}

// awaitInFile shows the terminal's screen if it fails.
func awaitInFile(terminal *ptytest.Terminal, path, text string) error {
	_, err := terminal.Await(text+" in "+path, func(ptytest.Screen) bool {
		written, _ := os.ReadFile(path)
		return bytes.Contains(written, []byte(text))
	})
	return err
}
