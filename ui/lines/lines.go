// Package lines plays without a screen: typed lines in, one event a line out,
// as JSON for scripts or as sentences for screen readers.
package lines

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"pawnterm/clocks"
	"pawnterm/internal/node"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/protocol/game"
)

const (
	maxLineBytes    = 4096
	maxWaitingMoves = protocol.MaxRecords
	// maxBacklog is how many snapshots wait for an output that is not being read.
	// Past it the newest replaces the last, which still yields every move that stands.
	maxBacklog = 4096
)

// Node is the running device.
type Node interface {
	Submit(node.Command) <-chan error
	Observe(func(*node.Snapshot))
	Now() clocks.Millis
	Done() <-chan struct{}
}

// Session is one run of the line interface.
type Session struct {
	node     Node
	narrator narrator
	waiting  []string // moves typed ahead, one for each turn of ours

	mu      sync.Mutex
	backlog []*node.Snapshot
	news    chan struct{}
}

// New starts to collect the node's snapshots, so that Run misses none.
func New(n Node, emit func(Event)) *Session {
	s := &Session{node: n, narrator: narrator{emit: emit}, news: make(chan struct{}, 1)}
	n.Observe(s.collect)
	return s
}

func (s *Session) collect(snapshot *node.Snapshot) {
	s.mu.Lock()
	s.backlog = append(s.backlog[:min(len(s.backlog), maxBacklog-1)], snapshot)
	s.mu.Unlock()
	select {
	case s.news <- struct{}{}:
	default:
	}
}

// Run goes on past the end of input, until the node is done.
func (s *Session) Run(input io.Reader) {
	select { // the first event says where the device listens
	case <-s.news:
		s.catchUp()
	case <-s.node.Done():
	}
	lines := make(chan string)
	go readLines(input, lines, s.node.Done())
	for {
		select {
		case <-s.news:
			s.catchUp()
		case line := <-lines:
			s.catchUp()
			s.typed(line)
		case <-s.node.Done():
			s.catchUp()
			return
		}
		s.playWaiting()
	}
}

// readLines cuts a line that is too long one byte past the limit, and skips its rest.
func readLines(input io.Reader, lines chan<- string, done <-chan struct{}) {
	reader := bufio.NewReaderSize(input, maxLineBytes+1)
	for {
		start, err := reader.ReadSlice('\n')
		line := string(start)
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = reader.ReadSlice('\n')
		}
		select {
		case lines <- line:
		case <-done:
			return
		}
		if err != nil {
			return
		}
	}
}

func (s *Session) catchUp() {
	s.mu.Lock()
	backlog := s.backlog
	s.backlog = nil
	s.mu.Unlock()
	for _, snapshot := range backlog {
		before := s.table()
		s.narrator.tell(snapshot)
		// Moves typed for one game are not meant for the next.
		if t := snapshot.Table; t != nil && t.Done && (before == nil || !before.Done) {
			s.waiting = nil
		}
	}
}

func (s *Session) table() *node.Table {
	if s.narrator.last == nil {
		return nil
	}
	return s.narrator.last.Table
}

func (s *Session) fail(err error) {
	s.narrator.emit(message("error", protocol.Printable(err.Error(), maxLineBytes)))
}

func (s *Session) typed(raw string) {
	line := node.CleanLine(raw)
	switch {
	case len(raw) > maxLineBytes:
		s.fail(fmt.Errorf("a line holds at most %d bytes", maxLineBytes))
	case line == "":
	case strings.HasPrefix(line, "/"):
		if !s.question(strings.ToLower(line)) {
			s.submit(line)
		}
	case s.myTurn() || s.table() != nil && (s.table().Spectating || s.table().State.Phase != game.Running):
		s.submit(line)
	default:
		s.typeAhead(line)
	}
}

func (s *Session) submit(line string) bool {
	err := <-s.node.Submit(node.Line{Text: line})
	if s.catchUp(); err != nil {
		s.fail(err)
	}
	return err == nil
}

// question answers the commands that only ask.
func (s *Session) question(command string) bool {
	t := s.table()
	answer := map[string]func() string{
		"/help":  spokenHelp,
		"/board": func() string { return spokenPosition(t) },
		"/clock": func() string { return spokenClocks(t, s.node.Now()) },
		"/moves": func() string { return spokenMoves(t) },
	}[command]
	switch {
	case answer == nil:
		return false
	case t == nil && command != "/help":
		s.fail(errors.New("no game is in progress"))
	default:
		s.narrator.emit(message("answer", answer()))
	}
	return true
}

func (s *Session) myTurn() bool {
	t := s.table()
	return t != nil && !t.Spectating && t.MyTurn()
}

// typeAhead keeps a move for a later turn, unless it can't be one.
func (s *Session) typeAhead(line string) {
	_, err := board.Start().Parse(line)
	impossible := errors.Is(err, board.ErrNotAMove)
	if t := s.table(); t != nil && len(s.waiting) == 0 {
		_, err = t.State.Position.ParsePremove(line)
		_, ambiguous := errors.AsType[*board.AmbiguousError](err)
		impossible = err != nil && !ambiguous
	}
	switch {
	case impossible:
		s.fail(err)
	case len(s.waiting) >= maxWaitingMoves:
		s.fail(fmt.Errorf("at most %d moves can be typed ahead", maxWaitingMoves))
	default:
		s.waiting = append(s.waiting, line)
		s.narrator.emit(message("premove", "It is not your turn yet; "+protocol.Printable(line, maxLineBytes)+" waits for it."))
	}
}

// playWaiting drops the moves behind one that is refused: they were meant for another position.
func (s *Session) playWaiting() {
	for len(s.waiting) > 0 && s.myTurn() {
		line := s.waiting[0]
		if s.waiting = s.waiting[1:]; !s.submit(line) {
			s.waiting = nil
		}
	}
}
