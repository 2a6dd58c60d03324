//go:build unix

package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// playPatience only bounds a test that is failing.
const playPatience = 60 * time.Second

// playEvent is a line of output. With --plain, only Line is set.
type playEvent struct {
	Line string    `json:"-"`
	At   time.Time `json:"-"`

	Event, Addr, Message, Color, Opponent string
	Game                                  string `json:"game_id"`
	Key, Fingerprint, Kind, By            string
	WS, Code, Action                      string
	UCI, From, Text                       string
	State, Result, Termination            string
	Moves, Differences                    []string
	Ply                                   int
	Up, Closed, Rematch                   bool

	taken bool
}

// playProcess is a running pawnterm, as a script sees it.
type playProcess struct {
	*playHome
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout io.Closer
	stderr strings.Builder
	exited chan struct{}
	// asksFirst leaves a suspension to the test. Otherwise the player goes on, since a busy machine may cause one at any time.
	asksFirst atomic.Bool

	mu     sync.Mutex
	events []*playEvent
	news   chan struct{}
}

func (h *playHome) play(args ...string) *playProcess {
	return h.start(append([]string{"play", "--json"}, args...)...)
}

func (h *playHome) start(args ...string) *playProcess {
	p := &playProcess{playHome: h, cmd: h.command(args...), exited: make(chan struct{}), news: make(chan struct{}, 1)}
	stdout, err := p.cmd.StdoutPipe()
	h.must(err)
	p.stdin, err = p.cmd.StdinPipe()
	h.must(err)
	p.stdout, p.cmd.Stderr, p.cmd.WaitDelay = stdout, &p.stderr, time.Second
	h.must(p.cmd.Start())
	p.asksFirst.Store(args[0] == "play" && slices.Contains(args, "--engine")) // an engine goes on by itself
	go p.collect(stdout)
	h.Cleanup(func() {
		if p.kill(); h.Failed() {
			h.Logf("%s: pawnterm %s\n%s%s", h.name, strings.Join(args, " "), p.transcript(), &p.stderr)
		}
	})
	return p
}

func (p *playProcess) collect(stdout io.Reader) {
	defer close(p.exited)
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		e := &playEvent{Line: lines.Text(), At: time.Now()}
		if slices.Contains(p.cmd.Args, "--json") && (json.Unmarshal(lines.Bytes(), e) != nil || e.Event == "") {
			p.Errorf("%s printed a line that is no event: %s", p.name, e.Line)
		}
		if e.Event == "suspended" && strings.Contains(e.Message, "/resume") && !p.asksFirst.Load() {
			_, _ = io.WriteString(p.stdin, "/resume\n") // the process may have been killed since
		}
		p.mu.Lock()
		p.events = append(p.events, e)
		p.mu.Unlock()
		select {
		case p.news <- struct{}{}:
		default:
		}
	}
	_ = p.cmd.Wait() // wantExit reads the code
}

func (p *playProcess) transcript() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	var text strings.Builder
	for _, e := range p.events {
		text.WriteString(e.At.Format("05.000 ") + e.Line + "\n")
	}
	return text.String()
}

// take hands out each event once, so that a test need not know the order of unrelated ones.
func (p *playProcess) take(match func(*playEvent) bool) *playEvent {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, e := range p.events {
		if !e.taken && match(e) {
			e.taken = true
			return e
		}
	}
	return nil
}

// until calls done whenever there is new output.
func (p *playProcess) until(what string, done func() bool) {
	p.Helper()
	for timeout := time.After(playPatience); !done(); {
		select {
		case <-p.news:
		case <-p.exited:
			if !done() {
				p.Fatalf("%s exited before %s", p.name, what)
			}
			return
		case <-timeout:
			p.Fatalf("%s never printed %s", p.name, what)
		}
	}
}

func (p *playProcess) awaitMatch(what string, match func(*playEvent) bool) (e *playEvent) {
	p.Helper()
	p.until(what, func() bool {
		e = p.take(match)
		return e != nil
	})
	return e
}

func playNamed(event string) func(*playEvent) bool {
	return func(e *playEvent) bool { return e.Event == event }
}

func (p *playProcess) await(event string) *playEvent {
	p.Helper()
	return p.awaitMatch(event, playNamed(event))
}

func (p *playProcess) hear(words string) *playEvent {
	p.Helper()
	return p.awaitMatch(words, func(e *playEvent) bool { return strings.Contains(e.Line, words) })
}

func (p *playProcess) awaitPly(ply int) *playEvent {
	p.Helper()
	return p.awaitMatch(fmt.Sprint("ply ", ply), func(e *playEvent) bool { return e.Event == "move" && e.Ply == ply })
}

func (p *playProcess) awaitLink(up bool) *playEvent {
	p.Helper()
	return p.awaitMatch("a change of the link", func(e *playEvent) bool { return e.Event == "link" && e.Up == up })
}

func (p *playProcess) wantNo(event string) {
	p.Helper()
	if e := p.take(playNamed(event)); e != nil {
		p.Errorf("%s printed %s", p.name, e.Line)
	}
}

func (p *playProcess) addr() string {
	p.Helper()
	return p.await("listening").Addr
}

func (p *playProcess) send(lines ...string) {
	p.Helper()
	_, err := io.WriteString(p.stdin, strings.Join(lines, "\n")+"\n")
	p.must(err)
}

func (p *playProcess) wantRefused(line string, words ...string) {
	p.Helper()
	p.send(line)
	wantWords(p, p.await("error").Message, words...)
}

func (p *playProcess) signal(signal syscall.Signal) { p.must(p.cmd.Process.Signal(signal)) }

func (p *playProcess) kill() {
	_ = p.cmd.Process.Kill() // it may have ended by itself
	<-p.exited
}

// wantExit also looks for words on stderr, which a success leaves empty.
func (p *playProcess) wantExit(code int, words ...string) {
	p.Helper()
	select {
	case <-p.exited:
	case <-time.After(playPatience):
		p.Fatalf("%s did not exit", p.name)
	}
	if got := p.cmd.ProcessState.ExitCode(); got != code || code == 0 && p.stderr.Len() > 0 {
		p.Fatalf("%s: %s, want %d; stderr: %s", p.name, p.cmd.ProcessState, code, &p.stderr)
	}
	wantWords(p, p.stderr.String(), words...)
}

// wantEnd takes the state, the result and the termination, with spaces between.
func (p *playProcess) wantEnd(want string) {
	p.Helper()
	if e := p.await("end"); e.State+" "+e.Result+" "+e.Termination != want {
		p.Fatalf("%s: want %s, got %s", p.name, want, e.Line)
	}
}
