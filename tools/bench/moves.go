//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"pawnterm/internal/testkit/ptytest"
	"pawnterm/protocol/board"
)

// timeKey is the one stopwatch for pawnterm and the baseline. After a random
// pause it presses key, and returns the time to the read that completed what
// the watched terminal should show. Until well after that it only sleeps.
func timeKey(typed *ptytest.Terminal, key string, watched *ptytest.Terminal, shows func(ptytest.Screen) bool) (time.Duration, error) {
	return timeKeyAt(new(time.Time), typed, key, watched, shows)
}

func timeKeyAt(pressed *time.Time, typed *ptytest.Terminal, key string, watched *ptytest.Terminal, shows func(ptytest.Screen) bool) (time.Duration, error) {
	const (
		leastPause = 8 * time.Millisecond
		twoTicks   = time.Second / 60 // of the baseline, so that a press falls anywhere in a tick
		hush       = 15 * time.Millisecond
	)
	time.Sleep(leastPause + rand.N(twoTicks))
	typed.Hold()
	watched.Hold()
	*pressed = time.Now()
	typed.Type(key)
	time.Sleep(hush)
	shown, err := watched.Await("the answer to a key", func(s ptytest.Screen) bool { return !s.MidFrame() && shows(s) })
	if err == nil && shown.Before(*pressed) {
		err = fmt.Errorf("the screen was as awaited before the key was pressed:\n%s", watched.Text())
	}
	return shown.Sub(*pressed), err
}

// table is a game between two TUIs that follows a script.
type table struct {
	*ptytest.Match
	addr    string // Black's
	script  []board.Move
	pressed time.Time // the last timed Enter
}

func (b *bench) newTable(options ptytest.Options, plies int, control string, flags ...string) (*table, error) {
	play := func(host int, name string, args ...string) (*ptytest.Terminal, error) {
		args = slices.Concat([]string{"play", "--name", name}, args, flags)
		return b.open(host, b.pawnterm(b.newHome(), args...), options)
	}
	port := fmt.Sprint(":", 7300+b.homes)
	black, err := play(blackHost, "bo", "--accept", "--listen", port)
	if err != nil {
		return nil, err
	}
	t := &table{script: longGame(plies)}
	if b.lan == nil {
		t.addr, err = black.Address()
	} else {
		t.addr = b.lan.Hosts[blackHost].Addr + port
		_, err = black.Await("the lobby", ptytest.Shows(lobbyMark))
	}
	if err != nil {
		return nil, err
	}
	white, err := play(whiteHost, "ada", t.addr, "--color", "white", "--time", control)
	if err != nil {
		return nil, err
	}
	t.Match, err = ptytest.NewMatch(white, black)
	return t, err
}

// skip plays moves without timing them.
func (t *table) skip(plies int) error {
	for range plies {
		if err := t.Play(t.script[t.Position.Ply()].UCI()); err != nil {
			return err
		}
	}
	return nil
}

// timeMove types the next move, and times its Enter until the opponent's screen has
// it all: the board, the list of moves, the clocks and the title.
func (t *table) timeMove() (time.Duration, error) {
	move, mover, other := t.script[t.Position.Ply()], t.Mover(), t.Position.Turn().Other()
	after, _ := t.Position.After(move)
	mover.Type(move.UCI())
	if _, err := mover.Await("the typed move", ptytest.Shows(" "+move.UCI())); err != nil {
		return 0, err
	}
	onBoard, beside := t.Boards[other].ShowsPosition(after), ptytest.Shows(" "+t.Position.SAN(move))
	took, err := timeKeyAt(&t.pressed, mover, ptytest.Enter, t.Terminals[other], func(s ptytest.Screen) bool {
		// The title is the last thing in a frame.
		return strings.HasPrefix(s.Title(), "Your turn") && onBoard(s) && beside(s)
	})
	if err != nil {
		return 0, err
	}
	return took, t.Expect(move.UCI())
}

// longGame is a game that does not end. Its board stays full, so that a late
// move has as much to draw as an early one: it moves pawns and captures only
// where the fifty-move rule asks for it.
func longGame(plies int) []board.Move {
	random := rand.New(rand.NewPCG(1, 2))
	var moves []board.Move
	for position := board.Start(); len(moves) < plies; {
		legal := slices.Clone(position.Legal())
		random.Shuffle(len(legal), func(i, j int) { legal[i], legal[j] = legal[j], legal[i] })
		wantProgress := len(moves) < 8 || len(moves)%40 == 0
		cost := func(move board.Move) int {
			after, _ := position.After(move)
			progress := strings.Fields(after.FEN())[4] == "0"
			switch {
			case after.Ending() != 0:
				return 2
			case progress != wantProgress:
				return 1
			}
			return 0
		}
		move := slices.MinFunc(legal, func(a, b board.Move) int { return cost(a) - cost(b) })
		position, _ = position.After(move)
		moves = append(moves, move)
	}
	return moves
}
