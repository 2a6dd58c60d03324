//go:build unix

package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"pawnterm/internal/testkit/crowd"
	"pawnterm/internal/testkit/ptytest"
)

const hallPatience = 60 * time.Second

// hallMachine is a home, and where its processes run.
type hallMachine struct {
	*testing.T
	home    string
	run     func(string, ...string) *exec.Cmd
	network []string
}

func hallLocal(t *testing.T) *hallMachine {
	return &hallMachine{t, t.TempDir(), exec.Command, []string{"--listen", "127.0.0.1:0", "--no-discovery"}}
}

func (m *hallMachine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *hallMachine) command(args ...string) *exec.Cmd {
	cmd := m.run(ptytest.Binary(m), slices.Concat([]string{"--home", m.home}, m.network, args)...)
	cmd.Stderr = m.Output()
	return cmd
}

func (m *hallMachine) output(args ...string) []byte {
	m.Helper()
	output, err := m.command(args...).Output()
	m.must(err)
	return output
}

// hallLine has the fields of every JSON line that these tests read.
type hallLine struct {
	Event, Addr, Message, Name string
	State, Result, Termination string
	Ply, Wins, Losses          int
	Rated, Closed              bool
	Reported                   []string
	Rejected, Void, Receipts   []json.RawMessage
	Rating                     json.RawMessage
	AwaitingUpload             bool `json:"awaiting_upload"`
}

func (m *hallMachine) listing(args ...string) []hallLine {
	m.Helper()
	return m.listingOf(append(args, "--json")...)
}

func (m *hallMachine) listingOf(args ...string) (lines []hallLine) {
	m.Helper()
	for text := range bytes.Lines(m.output(args...)) {
		var line hallLine
		m.must(json.Unmarshal(text, &line))
		lines = append(lines, line)
	}
	return lines
}

func (m *hallMachine) eventually(what string, holds func() bool) {
	m.Helper()
	for deadline := time.Now().Add(hallPatience); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			m.Fatalf("never: %s", what)
		}
	}
}

type hallArbiter struct {
	*hallMachine
	process *crowd.Process
}

func hallServe(m *hallMachine) *hallArbiter {
	a := &hallArbiter{hallMachine: m}
	a.start()
	return a
}

// start comes back at the same address.
func (a *hallArbiter) start() {
	args := []string{"arbiter", "serve", "--json"}
	if a.process != nil {
		args = append(args, "--listen", a.process.Identity.Address)
	}
	process, err := crowd.Start(a.command(args...))
	a.must(err)
	a.process = process
	a.Cleanup(process.Kill)
}

func (a *hallArbiter) enrol(m *hallMachine, name string) *hallMachine {
	m.output("join", a.process.Identity.Address, "--name", name, "--fingerprint", a.process.Identity.Key.Fingerprint(), "--json")
	return m
}

func (a *hallArbiter) onlyGame() hallLine {
	a.Helper()
	games := a.listing("arbiter", "games")
	if len(games) != 1 {
		return hallLine{}
	}
	return games[0]
}

// wantVerified has the machine's own copy of its game judged with the arbiter's key.
func (m *hallMachine) wantVerified(result, termination string) {
	m.Helper()
	file := filepath.Join(m.home, "game.json")
	m.must(os.WriteFile(file, m.output("export", "last", "--format", "report"), 0o600))
	if v := m.listing("verify", file)[0]; v.Result != result || v.Termination != termination || len(v.Rejected)+len(v.Void) > 0 {
		m.Errorf("verified as %s %s with rejected %s and void %s, want %s %s", v.Result, v.Termination, v.Rejected, v.Void, result, termination)
	}
}

// hallPlayer is a running `play --json`.
type hallPlayer struct {
	*hallMachine
	cmd    *exec.Cmd
	stdin  io.Writer
	events chan hallLine
	wait   func() error
}

func (m *hallMachine) play(args ...string) *hallPlayer {
	return m.follow(append([]string{"play", "--json"}, args...)...)
}

// follow starts a command that prints events and reads moves.
func (m *hallMachine) follow(args ...string) *hallPlayer {
	p := &hallPlayer{hallMachine: m, cmd: m.command(args...), events: make(chan hallLine, 1000)}
	stdout, err := p.cmd.StdoutPipe()
	m.must(err)
	p.stdin, err = p.cmd.StdinPipe()
	m.must(err)
	m.must(p.cmd.Start())
	read := make(chan struct{})
	p.wait = sync.OnceValue(func() error {
		<-read
		return p.cmd.Wait()
	})
	m.Cleanup(p.kill)
	go func() {
		defer close(read)
		defer close(p.events)
		for lines := bufio.NewScanner(stdout); lines.Scan(); {
			m.Logf("%s: %s", filepath.Base(m.home), lines.Bytes())
			var line hallLine
			if json.Unmarshal(lines.Bytes(), &line) == nil {
				p.events <- line
			}
		}
	}()
	return p
}

func (p *hallPlayer) kill() {
	_ = p.cmd.Process.Kill() // it may have ended by itself
	_ = p.wait()
}

func (p *hallPlayer) await(event string) hallLine {
	p.Helper()
	for timeout := time.After(hallPatience); ; {
		select {
		case line, open := <-p.events:
			if line.Event == event {
				return line
			}
			if !open || line.Event == "end" || line.Event == "error" {
				p.Fatalf("waiting for %q, got %+v", event, line)
			}
		case <-timeout:
			p.Fatalf("no %q event", event)
		}
	}
}

func (p *hallPlayer) wantEnd(result, termination string) {
	p.Helper()
	if end := p.await("end"); end.State != "final" || end.Result != result || end.Termination != termination {
		p.Errorf("ended %s %s %s, want %s %s", end.State, end.Result, end.Termination, result, termination)
	}
}

func (p *hallPlayer) wantExit() {
	p.Helper()
	defer time.AfterFunc(hallPatience, p.kill).Stop()
	p.must(p.wait())
}

// hallGame is White and Black, and the plies that they have played.
type hallGame struct {
	players [2]*hallPlayer
	plies   int
}

// hallStart has White challenge peer or, if that is "", Black's own address.
func hallStart(white, black *hallMachine, peer string, terms ...string) *hallGame {
	g := &hallGame{}
	g.players[1] = black.play("--accept")
	if addr := g.players[1].await("listening").Addr; peer == "" {
		peer = addr
	}
	g.players[0] = white.play(append([]string{peer, "--color", "white"}, terms...)...)
	for _, p := range g.players {
		p.await("start")
	}
	return g
}

func (g *hallGame) move(moves ...string) {
	for _, move := range moves {
		mover := g.players[g.plies%2]
		_, err := fmt.Fprintln(mover.stdin, move)
		mover.must(err)
		g.plies++
		for _, p := range g.players {
			if last := p.await("move"); last.Ply != g.plies {
				p.Fatalf("saw ply %d, want %d", last.Ply, g.plies)
			}
		}
	}
}

// mate finishes a game that began 1. f3 e5.
func (g *hallGame) mate() {
	g.move([]string{"g4", "Qh4"}[g.plies-2:]...)
	for _, p := range g.players {
		p.wantEnd("0-1", "checkmate")
		p.wantExit()
		p.wantVerified("0-1", "checkmate")
	}
}
