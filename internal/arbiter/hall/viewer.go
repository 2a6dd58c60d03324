package hall

import (
	"maps"
	"slices"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

// viewer is what one browser has yet to be told, under the hall's lock. It holds
// marks, not messages, so a slow browser skips moves and uses up no memory.
type viewer struct {
	woken    chan struct{}
	welcomed bool
	relisted map[protocol.GameID]bool
	// watched has the boards on its screen: true for those that changed.
	watched map[protocol.GameID]bool
}

// listing is as much of a game as it takes to find it and give it its place.
type listing struct {
	ID    protocol.GameID `json:"id"`
	White string          `json:"white"`
	Black string          `json:"black"`
	Began clocks.Millis   `json:"began_ms"`
	Over  bool            `json:"over,omitempty"`
}

func listingOf(b Board) listing { return listing{b.ID, b.White, b.Black, b.Began, b.Termination != ""} }

// news is a message about the boards. The first on a connection lists every game.
type news struct {
	Now      clocks.Millis     `json:"now_ms"`
	Listed   []listing         `json:"listed,omitempty"`
	Unlisted []protocol.GameID `json:"unlisted,omitempty"`
	Boards   []Board           `json:"boards,omitempty"`
}

func (n *news) empty() bool { return len(n.Listed)+len(n.Unlisted)+len(n.Boards) == 0 }

func (v *viewer) wake() {
	select {
	case v.woken <- struct{}{}:
	default:
	}
}

func (h *Hall) admit() (v *viewer, leave func()) {
	v = &viewer{woken: make(chan struct{}, 1), relisted: map[protocol.GameID]bool{}}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.viewers[v] = true
	return v, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.viewers, v)
		h.unwatch(v)
	}
}

// watch replaces the boards that v watches. Those that are new to it get sent.
func (h *Hall) watch(v *viewer, ids []protocol.GameID) {
	watched := make(map[protocol.GameID]bool, len(ids))
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, id := range ids {
		changed, known := v.watched[id]
		watched[id] = changed || !known
	}
	h.unwatch(v)
	for id := range watched {
		h.watchers[id] = append(h.watchers[id], v)
	}
	v.watched = watched
	v.wake()
}

func (h *Hall) unwatch(v *viewer) {
	for id := range v.watched {
		h.watchers[id] = slices.DeleteFunc(h.watchers[id], func(other *viewer) bool { return other == v })
		if len(h.watchers[id]) == 0 {
			delete(h.watchers, id)
		}
	}
}

// newsFor makes n what v lacks, and counts it as told.
func (h *Hall) newsFor(v *viewer, n *news) {
	*n = news{Now: h.source.Now(), Boards: n.Boards[:0]}
	h.mu.Lock()
	defer h.mu.Unlock()
	relisted := maps.Keys(v.relisted)
	if !v.welcomed {
		relisted, v.welcomed = maps.Keys(h.boards), true
	}
	for id := range relisted {
		if b, live := h.boards[id]; live {
			n.Listed = append(n.Listed, listingOf(b))
		} else {
			n.Unlisted = append(n.Unlisted, id)
		}
	}
	clear(v.relisted)
	for id, changed := range v.watched {
		if !changed {
			continue
		}
		v.watched[id] = false
		if b, live := h.boards[id]; live {
			n.Boards = append(n.Boards, b.at(n.Now))
		}
	}
}
