package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"pawnterm/ui/canvas"
)

const (
	progressDelay    = time.Second
	progressInterval = 100 * time.Millisecond
	progressCells    = 30
)

// progress is a bar on stderr. It shows only on a terminal, and only once the
// job has taken a second. It is safe for concurrent use.
type progress struct {
	label string
	now   func() time.Time

	mutex       sync.Mutex
	terminal    io.Writer // nil if there is none
	done, total int
	nextDraw    time.Time
	showing     bool
}

// startProgress begins a job of total steps; 0 means that their number is unknown.
func (a *app) startProgress(label string, total int) *progress {
	p := &progress{label: label, total: total, now: time.Now, nextDraw: time.Now().Add(progressDelay)}
	if isTerminal(a.stderr) {
		p.terminal = a.stderr
	}
	return p
}

func (p *progress) advance(steps int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done += steps
	if p.terminal == nil || p.now().Before(p.nextDraw) {
		return
	}
	p.nextDraw, p.showing = p.now().Add(progressInterval), true
	fmt.Fprint(p.terminal, "\r", p.line(), ansi.EraseLineRight)
}

// advanceBytes is for a total in bytes. A stream has none, so there it counts items.
func (p *progress) advanceBytes(size int) {
	if p.total == 0 {
		size = 1
	}
	p.advance(size)
}

func (p *progress) line() string {
	if p.total == 0 {
		return fmt.Sprintf("%s %d", p.label, p.done)
	}
	done := min(p.done, p.total)
	filled := int(progressCells * int64(done) / int64(p.total))
	return fmt.Sprintf("%s %s %d%%", p.label,
		canvas.CharsetOf(os.Environ(), runtime.GOOS).Text(strings.Repeat("█", filled)+strings.Repeat("░", progressCells-filled)), 100*int64(done)/int64(p.total))
}

// clear takes the bar off the screen: call it before a message, and at the end.
func (p *progress) clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.showing {
		fmt.Fprint(p.terminal, "\r", ansi.EraseLineRight)
		p.showing = false
	}
}

// above returns a writer of whole lines that doesn't run them into the bar.
func (p *progress) above(w io.Writer) io.Writer {
	if !isTerminal(w) {
		return w
	}
	return clearingWriter{p, w}
}

// buffered is for much output, which the caller flushes. A buffer cuts lines, so
// output to the terminal takes the place of the bar.
func (p *progress) buffered(w io.Writer) *bufio.Writer {
	if isTerminal(w) {
		p.terminal = nil
	}
	return bufio.NewWriterSize(w, 64<<10)
}

type clearingWriter struct {
	bar *progress
	io.Writer
}

func (w clearingWriter) Write(lines []byte) (int, error) {
	w.bar.clear()
	return w.Writer.Write(lines)
}
