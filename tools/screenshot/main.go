//go:build unix

// Screenshot draws a terminal's screen as a PNG file: the text on its input
// or, with -game, a game that it plays.
//
//	tmux capture-pane -e -p -N | go run ./tools/screenshot screen.png
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	uv "github.com/charmbracelet/ultraviolet"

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
	binary := flag.String("game", "", "play a game with this `pawnterm`, and draw White's screen")
	if flag.Parse(); flag.NArg() != 1 {
		return errors.New("name one PNG file to write")
	}
	cells, err := screen(*binary, options)
	if err != nil {
		return err
	}
	return picture.Save(flag.Arg(0), cells, options)
}

func screen(binary string, options picture.Options) (*uv.Buffer, error) {
	if binary != "" {
		return playGame(binary, options)
	}
	text, err := io.ReadAll(os.Stdin)
	return picture.Parse(string(text)), err
}
