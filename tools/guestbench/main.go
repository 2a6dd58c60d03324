// Command guestbench has a crowd of guests play each other by ssh at a real `pawnterm arbiter serve --guests`,
// on loopback. It times each move from its keys to the frame that gives the opponent the turn.
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"pawnterm/internal/testkit/crowd"
	"pawnterm/protocol/board"
)

func main() {
	binary := flag.String("binary", "", "the pawnterm to measure (default: build one)")
	games, plies := flag.Int("games", 50, "games at once"), flag.Int("plies", 30, "moves in each, one a second")
	columns, rows := flag.Int("columns", 80, "of each terminal"), flag.Int("rows", 24, "of each terminal")
	flag.Parse()
	if err := run(*binary, *games, *plies, *columns, *rows); err != nil {
		log.Fatal(err)
	}
}

func run(binary string, games, plies, columns, rows int) error {
	home, err := os.MkdirTemp("", "guestbench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	if binary == "" {
		binary = filepath.Join(home, "pawnterm")
		if output, err := exec.Command("go", "build", "-o", binary, "pawnterm/cmd/pawnterm").CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, output)
		}
	}
	arbiter, err := crowd.Start(exec.Command(binary, "--home", home, "--listen", "127.0.0.1:0", "--no-discovery", "arbiter", "serve", "--json", "--guests"))
	if err != nil {
		return err
	}
	defer arbiter.Kill()

	pairs := make([][2]*terminal, games)
	err = each(games, 4, func(game int) (err error) {
		for side := 0; side < 2 && err == nil; side++ {
			pairs[game][side], err = connect(arbiter.SSH, nameOf(game, side), columns, rows)
		}
		return err
	})
	if err != nil {
		return err
	}
	time.Sleep(2 * time.Second) // for the last arrivals to be listed
	if err := each(games, 4, func(game int) error { return startGame(pairs[game], nameOf(game, 1)) }); err != nil {
		return err
	}
	latencies, began, before := make([][]time.Duration, games), time.Now(), processorTime(arbiter.Process.Pid)
	err = each(games, games, func(game int) (err error) {
		latencies[game], err = play(pairs[game], rand.New(rand.NewPCG(uint64(game), 0)), plies)
		return err
	})
	if err != nil {
		return err
	}
	all := slices.Sorted(slices.Values(slices.Concat(latencies...)))
	at := func(percent int) time.Duration { return all[(len(all)-1)*percent/100].Round(100 * time.Microsecond) }
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", arbiter.Process.Pid)) // only Linux has it
	fmt.Printf("%d guests, %d moves: p50 %v, p99 %v, most %v; %.2f processors; %s\n", 2*games, len(all), at(50), at(99), at(100),
		(processorTime(arbiter.Process.Pid)-before).Seconds()/time.Since(began).Seconds(), bytes.Join(bytes.Fields(regexp.MustCompile(`VmHWM:.*`).Find(status)), []byte(" ")))
	return nil
}

func processorTime(pid int) time.Duration {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	var user, system int64 // in hundredths of a second
	if fields := bytes.Fields(stat); len(fields) > 14 {
		_, _ = fmt.Sscanf(string(bytes.Join(fields[13:15], []byte(" "))), "%d %d", &user, &system)
	}
	return time.Duration(user+system) * 10 * time.Millisecond
}

func each(count, atOnce int, work func(int) error) error {
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(atOnce)
	for i := range count {
		if failed.Err() == nil {
			group.Go(func() error { return work(i) })
		}
	}
	return group.Wait()
}

func nameOf(game, side int) string { return fmt.Sprintf("%03d%c", game, "wb"[side]) }

func startGame(pair [2]*terminal, blackName string) error {
	white, black := pair[0], pair[1]
	_, err := white.typeAndAwait("c/"+blackName+"\r", black, "challenges you")
	if err == nil {
		_, err = black.typeAndAwait("y", white, yourMove)
	}
	return err
}

// yourMove begins the window's title, which comes last in the frame that shows the opponent's move.
const yourMove = "Your turn against"

func play(pair [2]*terminal, chance *rand.Rand, plies int) (latencies []time.Duration, err error) {
	time.Sleep(time.Duration(chance.Int64N(int64(time.Second))))
	position, tick := board.Start(), time.Tick(time.Second)
	for ply := range plies {
		<-tick
		move, next := board.Move{}, (*board.Position)(nil)
		for tries := 0; next == nil || next.Ending() != 0; tries++ {
			if tries == 100 {
				return latencies, nil
			}
			move = position.Legal()[chance.IntN(len(position.Legal()))]
			next, _ = position.After(move)
		}
		took, err := pair[ply%2].typeAndAwait(move.String()+"\r", pair[1-ply%2], yourMove)
		if err != nil {
			return nil, err
		}
		position, latencies = next, append(latencies, took)
	}
	return latencies, nil
}
