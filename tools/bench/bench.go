//go:build linux

package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

	"pawnterm/internal/testkit/netns"
	"pawnterm/internal/testkit/ptytest"
)

// bench is one run.
type bench struct {
	results
	binary, dir    string
	samples, games int

	lan       *netns.LAN // nil where there are no namespaces
	terminals []*ptytest.Terminal
	homes     int
}

// The hosts of the LAN.
const (
	whiteHost = iota
	blackHost
	audienceHost
)

var (
	usualScreen = ptytest.Options{Width: 120, Height: 50}
	largeScreen = ptytest.Options{Width: 250, Height: 70}
	loopback    = []string{"--listen", "127.0.0.1:0", "--no-discovery"}
)

func (b *bench) newHome() string {
	b.homes++
	return filepath.Join(b.dir, fmt.Sprint("home", b.homes))
}

// pawnterm keeps its default settings on the private LAN. Without one, it is kept off the network.
func (b *bench) pawnterm(home string, args ...string) *exec.Cmd {
	args = slices.Concat(args, []string{"--home", home})
	if b.lan == nil {
		args = append(args, loopback...)
	}
	return exec.Command(b.binary, args...)
}

// on starts processes on a host. They inherit its namespace, so no wrapper's time is counted.
func (b *bench) on(host int, start func() error) error {
	if b.lan == nil {
		return start()
	}
	return b.lan.Hosts[host].Do(start)
}

// open starts cmd on a terminal that lasts until the group ends.
func (b *bench) open(host int, cmd *exec.Cmd, options ptytest.Options) (terminal *ptytest.Terminal, err error) {
	err = b.on(host, func() error {
		if terminal, err = ptytest.Start(cmd, options); err == nil {
			terminal.Hold()
			b.terminals = append(b.terminals, terminal)
		}
		return err
	})
	return terminal, err
}

func (b *bench) closeTerminals() {
	for _, terminal := range b.terminals {
		terminal.Close()
	}
	b.terminals = nil
}
