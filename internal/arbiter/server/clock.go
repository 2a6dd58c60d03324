package server

import (
	"sync"
	"time"

	"pawnterm/clocks"
)

const (
	beatInterval = 50 * time.Millisecond
	// stallAfter is under the smallest lag quota that a game starts with.
	stallAfter clocks.Millis = 300
)

// clock tells the time of games. It also counts the time that the server has
// lost: stopped, starved of the processor, or waiting for its disk. Every
// reading looks for a gap, so nothing acts on the time before that is counted.
type clock struct {
	start time.Time

	mu           sync.Mutex
	lastBeat     clocks.Millis
	writingSince clocks.Millis // 0 between writes
	lost, logged clocks.Millis
}

func newClock() *clock {
	c := &clock{start: time.Now()}
	c.lastBeat = clocks.Millis(c.start.UnixMilli())
	return c
}

func (c *clock) beat() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if now := c.now(); c.writingSince == 0 || now-c.writingSince < clocks.MillisOf(beatInterval) {
		c.lastBeat = now
	}
}

// now is monotonic: a change of the wall clock moves no game's.
func (c *clock) now() clocks.Millis {
	now := clocks.Millis(c.start.UnixMilli()) + clocks.MillisOf(time.Since(c.start))
	if gap := now - c.lastBeat; gap > stallAfter {
		c.lost, c.lastBeat = c.lost+gap, now
	}
	return now
}

// read returns the time since 1970, and all the time lost so far.
func (c *clock) read() (now, lost clocks.Millis) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now = c.now()
	return now, c.lost
}

// awake is a clock that stands still during stalls.
func (c *clock) awake() clocks.Millis {
	now, lost := c.read()
	return now - lost
}

func (c *clock) newlyLost() clocks.Millis {
	c.mu.Lock()
	defer c.mu.Unlock()
	fresh := c.lost - c.logged
	c.logged = c.lost
	return fresh
}

// whileWriting withholds the beats for as long as write hangs.
func (c *clock) whileWriting(write func() error) error {
	c.mu.Lock()
	c.writingSince = c.now()
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.writingSince = 0
	}()
	return write()
}
