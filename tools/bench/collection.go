//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/testkit/plainverify"
)

// The large collections are of short games, to keep a whole run to minutes.
const usualPlies, shortPlies = 80, 40

// recordsIn counts a move and its ACK for each ply, the resignation and its ACK, and two ENDs.
func recordsIn(plies int) int { return 2*plies + 4 }

// collection is games as files and, once imported, as a home.
type collection struct{ reports, compacts, home string }

// collection makes the files the first time that they are asked for.
func (b *bench) collection(games, plies int) (collection, error) {
	dir := filepath.Join(b.dir, fmt.Sprintf("games%dx%d", games, plies))
	c := collection{filepath.Join(dir, "reports"), filepath.Join(dir, "compacts"), filepath.Join(dir, "home")}
	if exists(dir) {
		return c, nil
	}
	if err := errors.Join(os.MkdirAll(c.reports, 0o700), os.MkdirAll(c.compacts, 0o700)); err != nil {
		return c, err
	}
	var workers sync.WaitGroup
	failures := make([]error, runtime.NumCPU())
	for worker := range failures {
		workers.Go(func() {
			for i := worker; i < games && failures[worker] == nil; i += len(failures) {
				failures[worker] = c.write(i, plies)
			}
		})
	}
	workers.Wait()
	return c, errors.Join(failures...)
}

func (c collection) write(number, plies int) error {
	game, name := gametest.Random(gametest.Config{Seed: uint64(number)}, plies), fmt.Sprintf("%06d", number)
	return errors.Join(
		os.WriteFile(filepath.Join(c.reports, name+".json"), game.Report().JSON(), 0o600),
		os.WriteFile(filepath.Join(c.compacts, name+".pawn"), game.Compact(), 0o600))
}

// imported is a collection whose home holds its games.
func (b *bench) imported(games int) (collection, error) {
	c, err := b.collection(games, shortPlies)
	if err == nil && !exists(c.home) {
		_, err = b.meter(b.pawnterm(c.home, "import", c.reports).Args...)
	}
	return c, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func runPlainVerifier(args []string) error {
	paths, err := filepath.Glob(filepath.Join(args[0], "*"))
	if err != nil {
		return err
	}
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		fen, err := plainverify.Verify(file)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		fmt.Println(fen)
	}
	return nil
}
