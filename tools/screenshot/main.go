// Screenshot draws a terminal's screen as a PNG file.
//
//	tmux capture-pane -e -p -N | go run ./tools/screenshot screen.png
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"pawnterm/tools/screenshot/picture"
)

func main() {
	var options picture.Options
	flag.BoolVar(&options.Light, "light", false, "a light terminal")
	flag.IntVar(&options.CellWidth, "cell", 9, "a cell's width in pixels")
	flag.Parse()
	if err := run(options); err != nil {
		fmt.Fprintln(os.Stderr, "screenshot:", err)
		os.Exit(1)
	}
}

func run(options picture.Options) error {
	if flag.NArg() != 1 {
		return errors.New("name one PNG file to write")
	}
	text, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	return picture.Save(flag.Arg(0), picture.Parse(string(text)), options)
}
