package hall

import (
	"encoding/json"
	"errors"
	"slices"
	"time"
)

// RefreshInterval is how often to call Refresh.
const RefreshInterval = 500 * time.Millisecond

// sections are an Overview as messages, one for each part, so that a viewer is
// sent only the parts that changed. All viewers share them.
type sections [4][]byte

// readOverview lists no result for a game that its board shows as under way, such as a suspended one.
func (h *Hall) readOverview() (Overview, error) {
	o, err := h.source.Overview()
	h.mu.Lock()
	defer h.mu.Unlock()
	o.Results = slices.DeleteFunc(o.Results, func(g Game) bool {
		b, live := h.boards[g.ID]
		return live && b.Termination == ""
	})
	return o, err
}

func (h *Hall) encodeOverview() (s sections, err error) {
	o, err := h.readOverview()
	if err != nil {
		return s, err
	}
	var errs [len(s)]error
	s[0], errs[0] = section("venue", o.Venue)
	s[1], errs[1] = section("event", o.Event)
	s[2], errs[2] = section("standings", o.Standings)
	s[3], errs[3] = section("results", o.Results)
	h.sections.Store(&s)
	return s, errors.Join(errs[:]...)
}

func section[T any](name string, value T) ([]byte, error) {
	return json.Marshal(map[string]T{name: value})
}

// Refresh reads the overview for those who watch. If that fails they keep the last one.
func (h *Hall) Refresh() {
	h.mu.Lock()
	watched := len(h.viewers) > 0
	h.mu.Unlock()
	if !watched {
		return
	}
	_, _ = h.overview.get() // the source logs its own failures
	h.mu.Lock()
	defer h.mu.Unlock()
	for v := range h.viewers {
		v.wake()
	}
}
