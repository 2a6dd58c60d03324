//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"pawnterm/internal/testkit/ptytest"
	"pawnterm/protocol"
	"pawnterm/tools/screenshot/picture"
)

const (
	opening  = "e4 e5 Nf3 Nc6 Bc4 Bc5 c3 Nf6 d4 exd4 cxd4 Bb4+ Bd2 Bxd2+ Nbxd2 d5 exd5 Nxd5 Qb3 Nce7 O-O O-O Rfe1 c6"
	nextMove = "Ne5" // White has picked up its piece
)

// playGame plays the opening between two copies of binary, on loopback, and returns White's screen.
func playGame(binary string, options picture.Options) (*uv.Buffer, error) {
	homes, err := os.MkdirTemp("", "pawnterm-screenshot")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(homes)
	start := func(name string, args ...string) (*ptytest.Terminal, error) {
		args = append(args, "--name", name, "--home", filepath.Join(homes, name), "--listen", "127.0.0.1:0", "--no-discovery")
		_, background := options.Colors()
		return ptytest.Start(exec.Command(binary, args...), ptytest.Options{Width: 156, Height: 53, Background: background})
	}
	black, err := start("bo", "play", "--accept")
	if err != nil {
		return nil, err
	}
	defer black.Close()
	addr, err := black.Address()
	if err != nil {
		return nil, err
	}
	white, err := start("ada", "play", addr, "--color", "white", "--time", "3+0")
	if err != nil {
		return nil, err
	}
	defer white.Close()
	match, err := ptytest.NewMatch(white, black)
	if err != nil {
		return nil, err
	}
	return pose(match)
}

func pose(match *ptytest.Match) (cells *uv.Buffer, err error) {
	white, black := match.Terminals[protocol.White], match.Terminals[protocol.Black]
	black.Type("/say good luck!" + ptytest.Enter)
	for ply, move := range strings.Fields(opening) {
		time.Sleep(time.Duration(1+ply%2) * 300 * time.Millisecond) // so that the clocks have moved
		if err := match.Play(move); err != nil {
			return nil, err
		}
	}
	move, err := match.Position.Parse(nextMove)
	if err != nil {
		return nil, err
	}
	board := match.Boards[protocol.White]
	white.Click(board.Centre(move.From))
	_, err = white.Await("the piece's targets", func(s ptytest.Screen) bool {
		cells = s.Cells()
		return !s.MidFrame() && !board.ShowsPosition(match.Position)(s)
	})
	return cells, err
}
