package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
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
// job has taken a second. The job's own output goes through it, to keep clear of the bar.
type progress struct {
	app         *app
	label       string
	done, total int
	terminal    io.Writer // nil if there is none
	nextDraw    time.Time
	cellsShown  int // the line only grows, so it needs no escape code, which Windows' classic console would print
}

// startProgress begins a job of total steps; 0 means that their number is unknown.
func (a *app) startProgress(label string, total int) *progress {
	p := &progress{app: a, label: label, total: total, nextDraw: time.Now().Add(progressDelay)}
	if isTerminal(a.stderr) {
		p.terminal = a.stderr
	}
	return p
}

func (p *progress) advance(steps int) {
	p.done += steps
	if p.terminal == nil || time.Now().Before(p.nextDraw) {
		return
	}
	line := p.line()
	p.nextDraw, p.cellsShown = time.Now().Add(progressInterval), ansi.StringWidth(line)
	fmt.Fprint(p.terminal, "\r", line)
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

// clear takes the bar off the screen, until it next advances.
func (p *progress) clear() {
	if p.cellsShown > 0 {
		fmt.Fprint(p.terminal, "\r", strings.Repeat(" ", p.cellsShown), "\r")
		p.cellsShown = 0
	}
}

func (p *progress) warn(err error) {
	p.clear()
	p.app.warn(err)
}

// Write prints whole lines on stdout.
func (p *progress) Write(lines []byte) (int, error) {
	if p.cellsShown > 0 && isTerminal(p.app.stdout) {
		p.clear()
	}
	return p.app.stdout.Write(lines)
}

// buffered is stdout for much output, which the caller flushes. A buffer cuts lines, so
// output to the terminal takes the place of the bar.
func (p *progress) buffered() *bufio.Writer {
	if isTerminal(p.app.stdout) {
		p.terminal = nil
	}
	return bufio.NewWriterSize(p.app.stdout, 64<<10)
}
