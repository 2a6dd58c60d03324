// Package hall is the arbiter's read-only web page: live boards, standings and
// downloads. It is served without TLS, so it is only ever given public games.
package hall

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/time/rate"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

// ErrNoGame is a Source's answer for a private game and an unknown one alike.
var ErrNoGame = errors.New("no such public game")

// Source is what the page asks for. Live boards are handed to it, by Show.
type Source interface {
	Now() clocks.Millis
	Overview() (Overview, error)
	Board(protocol.GameID) (Board, error)
	PGN(protocol.GameID) ([]byte, error)
	Report(protocol.GameID) ([]byte, error)
}

// Hall holds the live boards, and the browsers that watch them.
type Hall struct {
	source   Source
	state    cache[[]byte]
	overview cache[sections]
	// sections is the newest overview. Viewers read it here, so as never to wait for the disk.
	sections atomic.Pointer[sections]
	arrivals *rate.Limiter

	mu      sync.Mutex
	boards  map[protocol.GameID]Board
	viewers map[*viewer]bool
	// watchers lists, for each game, the viewers that have it on their screens.
	watchers map[protocol.GameID][]*viewer
}

// New makes a hall with no boards.
func New(source Source) *Hall {
	h := &Hall{
		source: source, arrivals: rate.NewLimiter(arrivalsPerSecond, arrivalsPerSecond/10),
		boards: map[protocol.GameID]Board{}, viewers: map[*viewer]bool{}, watchers: map[protocol.GameID][]*viewer{},
	}
	h.state.fill, h.overview.fill = h.encodeState, h.encodeOverview
	return h
}

// Show adds or updates a board. It never waits for a browser.
func (h *Hall) Show(b Board) {
	h.mu.Lock()
	defer h.mu.Unlock()
	before, known := h.boards[b.ID]
	h.boards[b.ID] = b
	if !known || listingOf(b) != listingOf(before) {
		h.relist(b.ID)
	}
	for _, v := range h.watchers[b.ID] {
		v.watched[b.ID] = true
		v.wake()
	}
}

// Hide takes a board away, if it is there.
func (h *Hall) Hide(id protocol.GameID) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if _, known := h.boards[id]; known {
		delete(h.boards, id)
		h.relist(id)
	}
}

// relist wakes nobody: the change goes with a viewer's next board, or the next Refresh.
func (h *Hall) relist(id protocol.GameID) {
	for v := range h.viewers {
		v.relisted[id] = true
	}
}

// board prefers the live board to a replay from the disk.
func (h *Hall) board(id protocol.GameID) (b Board, err error) {
	h.mu.Lock()
	b, live := h.boards[id]
	h.mu.Unlock()
	if !live {
		b, err = h.source.Board(id)
	}
	return b.at(h.source.Now()), err
}

func (h *Hall) encodeState() ([]byte, error) {
	overview, err := h.readOverview()
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	boards := slices.AppendSeq(make([]Board, 0, len(h.boards)), maps.Values(h.boards))
	h.mu.Unlock()
	slices.SortFunc(boards, byStart)
	state, now := State{Overview: overview, Boards: boards}, h.source.Now()
	for i, b := range boards {
		if boards[i] = b.at(now); b.Termination == "" {
			state.Playing++
		}
	}
	return json.Marshal(state)
}
