//go:build linux

// Bench measures a built pawnterm against its goals and prints Markdown tables.
// Run it through scripts/bench.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"pawnterm/internal/testkit/netns"
)

// group is measurements that are made together.
type group struct {
	name    string
	measure func(*bench) error
}

var groups = []group{
	{"move", (*bench).move},
	{"steps", (*bench).steps},
	{"loss", (*bench).loss},
	{"ply300", (*bench).longGame},
	{"large", (*bench).largeScreen},
	{"pictures", (*bench).pictures},
	{"spectators", (*bench).spectators},
	{"idle", (*bench).idle},
	{"verify", (*bench).verify},
	{"scale", (*bench).scale},
	{"start", (*bench).start},
	{"commands", (*bench).commands},
	{"screens", (*bench).screens},
}

// helpers are the programs that bench starts as copies of itself.
var helpers = map[string]func(args []string) error{
	"helper:baseline": runBaseline,
	"helper:plain":    runPlainVerifier,
	"helper:meter":    runMeter,
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	if len(os.Args) > 1 && helpers[os.Args[1]] != nil {
		return helpers[os.Args[1]](os.Args[2:])
	}
	var b bench
	flag.StringVar(&b.binary, "binary", "", "the pawnterm to measure")
	flag.StringVar(&b.dir, "dir", "", "an empty folder for homes and games, on a real disk")
	flag.IntVar(&b.samples, "samples", 150, "moves for each median; four times as many under loss")
	flag.IntVar(&b.games, "games", 10_000, "games in the large collection; the small one has a tenth")
	page := flag.String("update", "", "also put the tables between the markers in this Markdown `file`")
	flag.Parse()
	if b.binary == "" || b.dir == "" || b.samples < 1 || b.games < 10 {
		return errors.New("give -binary and -dir (scripts/bench does), at least 1 sample and at least 10 games")
	}
	chosen, err := choose(flag.Args())
	if err != nil {
		return err
	}
	if b.lan, err = netns.New(3); err != nil {
		fmt.Fprintln(os.Stderr, "bench: using loopback:", err)
	} else {
		defer b.lan.Close()
	}
	var failures []error
	for _, g := range chosen {
		fmt.Fprintln(os.Stderr, "bench:", g.name)
		if err := g.measure(&b); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", g.name, err))
		}
		b.closeTerminals()
	}
	fmt.Print(b.tables())
	if *page != "" && len(failures) == 0 {
		return update(*page, b.tables())
	}
	return errors.Join(failures...)
}

func choose(names []string) ([]group, error) {
	if len(names) == 0 {
		return groups, nil
	}
	var chosen []group
	var known []string
	for _, g := range groups {
		if known = append(known, g.name); slices.Contains(names, g.name) {
			chosen = append(chosen, g)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("no benchmark is called %q; there are %s", name, strings.Join(known, ", "))
		}
	}
	return chosen, nil
}
