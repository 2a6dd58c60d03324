package server

import (
	"context"
	"sync"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/periodic"
)

const (
	beatInterval = 50 * time.Millisecond
	// stallAfter is under the smallest lag quota that a game starts with.
	stallAfter clocks.Millis = 300
)

// pulse is the server's clock. It also counts the time that the server has
// lost: stopped, starved of the processor, or waiting for its disk. Every
// reading looks for a gap, so nothing acts on the time before that is counted.
type pulse struct {
	start time.Time

	mu           sync.Mutex
	lastBeat     clocks.Millis
	writingSince clocks.Millis // 0 between writes
	lost, logged clocks.Millis
}

func newPulse() *pulse {
	p := &pulse{start: time.Now()}
	p.lastBeat = clocks.Millis(p.start.UnixMilli())
	return p
}

func (p *pulse) run(ctx context.Context) { periodic.Run(ctx, beatInterval, p.beat) }

func (p *pulse) beat() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if now := p.look(); p.writingSince == 0 || now-p.writingSince < clocks.MillisOf(beatInterval) {
		p.lastBeat = now
	}
}

// look is monotonic: a change of the wall clock moves no game's.
func (p *pulse) look() clocks.Millis {
	now := clocks.Millis(p.start.UnixMilli()) + clocks.MillisOf(time.Since(p.start))
	if gap := now - p.lastBeat; gap > stallAfter {
		p.lost, p.lastBeat = p.lost+gap, now
	}
	return now
}

// read returns the time since 1970, and all the time lost so far.
func (p *pulse) read() (now, lost clocks.Millis) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now = p.look()
	return now, p.lost
}

// awake is a clock that stands still during stalls.
func (p *pulse) awake() clocks.Millis {
	now, lost := p.read()
	return now - lost
}

func (p *pulse) newlyLost() clocks.Millis {
	p.mu.Lock()
	defer p.mu.Unlock()
	fresh := p.lost - p.logged
	p.logged = p.lost
	return fresh
}

// whileWriting withholds the beats for as long as write hangs.
func (p *pulse) whileWriting(write func() error) error {
	p.mu.Lock()
	p.writingSince = p.look()
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.writingSince = 0
	}()
	return write()
}

// wallNow is for what is compared across processes and restarts: certificates,
// codes, revocations and the dates of verdicts.
func wallNow() clocks.Millis { return clocks.Millis(time.Now().UnixMilli()) }
