//go:build linux

package main

import (
	"errors"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pawnterm/internal/testkit/desktop"
	"pawnterm/internal/testkit/ptytest"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

const (
	opening  = "e4 e5 Nf3 Nc6 Bc4 Bc5 c3 Nf6 d4 exd4 cxd4 Bb4+ Bd2 Bxd2+ Nbxd2 d5 exd5 Nxd5 Qb3 Nce7 O-O O-O Rfe1 c6"
	nextMove = "Ne5" // White has picked up its piece
)

// photographGame plays the opening between two copies of binary, on loopback, and returns White's window: an xterm of 80x24.
func photographGame(binary string, light bool) (image.Image, error) {
	homes, err := os.MkdirTemp("", "pawnterm-screenshot")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(homes)
	play := func(name string, args ...string) []string {
		return slices.Concat([]string{"play", "--name", name, "--home", filepath.Join(homes, name), "--listen", "127.0.0.1:0", "--no-discovery"}, args)
	}
	black, err := ptytest.Start(exec.Command(binary, play("bo", "--accept")...), ptytest.Options{})
	if err != nil {
		return nil, err
	}
	defer black.Close()
	addr, err := black.Address()
	if err != nil {
		return nil, err
	}
	window := desktop.Options{Terminal: "xterm", Columns: 80, Rows: 24, FontSize: 20, Light: light}
	white, err := desktop.Open(window, homes, append([]string{binary}, play("ada", addr, "--color", "white", "--time", "3+0")...)...)
	if err != nil {
		return nil, err
	}
	defer white.Close()
	return pose(white, black)
}

func pose(white *desktop.Window, black *ptytest.Terminal) (image.Image, error) {
	var reader desktop.Reader
	var shown desktop.Board
	position := board.Start()
	for _, text := range append(strings.Fields(opening), nextMove) {
		_, err := white.Await(func(shot image.Image) (err error) {
			shown, err = reader.Shows(shot, position)
			return err
		})
		move, illegal := position.Parse(text)
		if err := errors.Join(err, illegal); err != nil {
			return nil, err
		}
		switch {
		case text == nextMove:
			err = white.Do(white.MoveTo(shown.Centre(move.From)), "click 1")
		case position.Turn() == protocol.White:
			err = white.Do(white.MoveTo(shown.Centre(move.From)), "click 1", white.MoveTo(shown.Centre(move.To)), "click 1")
		default:
			black.Type(text + ptytest.Enter)
		}
		if err != nil {
			return nil, err
		}
		position, _ = position.After(move)
	}
	time.Sleep(time.Second) // for the marks of the piece in hand
	return white.Await(func(image.Image) error { return nil })
}
