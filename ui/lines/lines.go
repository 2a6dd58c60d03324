// Package lines plays without a screen: typed lines in, one event a line out,
// as JSON for scripts or as sentences for screen readers.
package lines

import (
	"io"
	"sync"

	"pawnterm/internal/view"
	"pawnterm/protocol"
)

// maxBacklog is how many snapshots wait for an output that is not being read.
// Past it only the newest of each game is kept, which still yields every move that stands.
const maxBacklog = 4096

// Session is one run of the line interface.
type Session struct {
	node     view.Device
	narrator narrator
	exact    bool
	warned   warning
	waiting  []string // moves typed ahead, one for each turn of ours

	mu      sync.Mutex
	backlog []*view.Snapshot
	news    chan struct{}
}

// New starts to collect the node's snapshots, so that Run misses none.
// exact is for programs, which mean SAN as it is written.
func New(n view.Device, emit func(Event), exact bool) *Session {
	s := &Session{node: n, exact: exact, narrator: narrator{emit: emit, now: n.Now, last: &view.Snapshot{}}, news: make(chan struct{}, 1)}
	n.Observe(s.collect)
	return s
}

func (s *Session) collect(snapshot *view.Snapshot) {
	s.mu.Lock()
	if last := len(s.backlog) - 1; last >= maxBacklog && gameOf(s.backlog[last]) == gameOf(snapshot) {
		s.backlog = s.backlog[:last]
	}
	s.backlog = append(s.backlog, snapshot)
	s.mu.Unlock()
	select {
	case s.news <- struct{}{}:
	default:
	}
}

func gameOf(snapshot *view.Snapshot) (id protocol.GameID) {
	if snapshot.Table != nil {
		id = snapshot.Table.Genesis.ID
	}
	return id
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
		case <-s.warnOfLowTime():
		case line := <-lines:
			s.handle(line)
		case <-s.node.Done():
			s.catchUp()
			return
		}
		s.playWaiting()
	}
}

func (s *Session) catchUp() {
	s.mu.Lock()
	backlog := s.backlog
	s.backlog = nil
	s.mu.Unlock()
	for _, snapshot := range backlog {
		// Moves typed ahead were meant for a game that is now over, or a position that was taken back.
		if changes := s.narrator.tell(snapshot); changes.Done {
			s.waiting = nil
		} else if changes.TakenBack > 0 {
			s.dropWaiting()
		}
	}
}

func (s *Session) table() *view.Table { return s.narrator.last.Table }
