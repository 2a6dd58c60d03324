// Command peer plays one game of Pawnshake over its stdin and stdout, with random moves:
//
//	pawnterm play --pipe "peer"                       pawnterm challenges
//	pawnterm play --accept --pipe "peer -challenge"   the peer challenges
//
// It follows docs/protocol.md and imports nothing of pawnterm.
package main

import (
	"crypto/ed25519"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
)

var colorCodes = map[string]byte{"random": 0, "white": 1, "black": 2}

func main() {
	challenge := flag.Bool("challenge", false, "send a 3+2 challenge instead of accepting one")
	color := flag.String("color", "random", "with -challenge, play as white, black or random")
	seed := flag.Uint64("seed", rand.Uint64(), "seed for the choice of moves")
	flag.Parse()
	if err := run(*challenge, *color, *seed); err != nil {
		fmt.Fprintln(os.Stderr, "peer:", err)
		os.Exit(1)
	}
}

func run(challenge bool, color string, seed uint64) error {
	colorCode, known := colorCodes[color]
	if !known {
		return fmt.Errorf("-color is white, black or random, not %q", color)
	}
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	l, err := openLink(os.Stdin, os.Stdout, key)
	if err != nil {
		return err
	}
	var s start
	if challenge {
		s, err = l.challenge(colorCode)
	} else {
		s, err = l.accept()
	}
	if err != nil {
		return err
	}
	return newGame(l, s, rand.New(rand.NewPCG(seed, 0))).play()
}
