//go:build linux

// Screenshot draws the terminal text on its input as a PNG file. With -game it
// plays a game in a real xterm instead, and photographs that.
//
//	tmux capture-pane -e -p -N | go run ./tools/screenshot screen.png
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"pawnterm/internal/testkit/desktop"
	"pawnterm/tools/screenshot/picture"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "screenshot:", err)
		os.Exit(1)
	}
}

func run() error {
	var options picture.Options
	flag.BoolVar(&options.Light, "light", false, "a light terminal")
	flag.IntVar(&options.CellWidth, "cell", 9, "a cell's width in pixels")
	binary := flag.String("game", "", "play a game with this `pawnterm`, and photograph White's window")
	if flag.Parse(); flag.NArg() != 1 {
		return errors.New("name one PNG file to write")
	}
	if *binary != "" {
		shot, err := photographGame(*binary, options.Light)
		if err != nil {
			return err
		}
		return desktop.Save(flag.Arg(0), shot)
	}
	text, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	return picture.Save(flag.Arg(0), picture.Parse(string(text)), options)
}
