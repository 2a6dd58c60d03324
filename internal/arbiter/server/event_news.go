package server

import (
	"sync"

	"pawnterm/internal/arbiter/event"
)

// eventNews holds the newest overview of the event. Its zero value has none.
type eventNews struct {
	mu       sync.Mutex
	overview *event.Overview
	changed  chan struct{}
}

// Event returns the current or last event, which is nil if there never was one and
// must not be altered, and a channel that closes when there is a newer overview.
func (s *Server) Event() (*event.Overview, <-chan struct{}) {
	n := &s.eventNews
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.changed == nil {
		n.changed = make(chan struct{})
	}
	return n.overview, n.changed
}

func (n *eventNews) publish(overview *event.Overview) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.changed != nil {
		close(n.changed)
	}
	n.overview, n.changed = overview, nil
}
