// Command peer plays Pawnshake with random moves, over its stdin and stdout or a WebSocket:
//
//	pawnterm play --pipe "peer"                       pawnterm challenges
//	pawnterm play --accept --pipe "peer -challenge"   the peer challenges
//	peer -ws ws://127.0.0.1:7300                      it dials `pawnterm drill run --ws 127.0.0.1:7300`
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

type player struct {
	key       ed25519.PrivateKey
	challenge bool
	color     string
	dice      *rand.Rand // nil to play what chat says
}

func main() {
	var p player
	flag.BoolVar(&p.challenge, "challenge", false, "send a 3+2 challenge instead of accepting one")
	flag.StringVar(&p.color, "color", "random", "with -challenge, play as white, black or random")
	seed := flag.Uint64("seed", rand.Uint64(), "seed for the choice of moves")
	cues := flag.Bool("cues", false, "play the moves that drill run --cues sends as chat")
	url := flag.String("ws", "", "dial this ws:// address; without -challenge, again after each game")
	if flag.Parse(); !*cues {
		p.dice = rand.New(rand.NewPCG(*seed, 0))
	}
	if err := p.run(*url); err != nil {
		fmt.Fprintln(os.Stderr, "peer:", err)
		os.Exit(1)
	}
}

func (p player) run(url string) (err error) {
	if _, known := colorCodes[p.color]; !known {
		return fmt.Errorf("-color is white, black or random, not %q", p.color)
	}
	if _, p.key, err = ed25519.GenerateKey(nil); err != nil {
		return err
	}
	if url == "" {
		return p.playOne(newPipe())
	}
	const mostLinks = 1000
	for links := range mostLinks {
		s, err := dial(url)
		if err != nil && links > 0 {
			break // the other end has finished
		} else if err != nil {
			return err
		}
		err = p.playOne(s)
		if s.hangUp(); p.challenge {
			return err
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "peer:", err)
		}
	}
	return nil
}

func (p player) playOne(c carrier) error {
	l, err := openLink(c, p.key)
	if err != nil {
		return err
	}
	var s start
	if p.challenge {
		s, err = l.challenge(colorCodes[p.color])
	} else {
		s, err = l.accept()
	}
	if err == nil {
		err = newGame(l, s, p.dice).play()
	}
	if err != nil {
		l.send(frameGoodbye, []byte(err.Error()))
	}
	return err
}
