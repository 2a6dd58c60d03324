package hall

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"pawnterm/clocks"
	"pawnterm/internal/testkit/browser"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// fixedSource has an overview, and no stored game.
type fixedSource struct{ overview Overview }

func (fixedSource) Now() clocks.Millis                     { return 5000 }
func (s fixedSource) Overview() (Overview, error)          { return s.overview, nil }
func (fixedSource) Board(protocol.GameID) (Board, error)   { return Board{}, ErrNoGame }
func (fixedSource) PGN(protocol.GameID) ([]byte, error)    { return nil, ErrNoGame }
func (fixedSource) Report(protocol.GameID) ([]byte, error) { return nil, ErrNoGame }

func serve(t *testing.T, overview Overview) (h *Hall, url string) {
	t.Parallel()
	h = New(fixedSource{overview})
	server := httptest.NewServer(Secure(h.Routes("http://hall/")))
	t.Cleanup(server.Close)
	return h, server.URL + "/"
}

func boardNumber(n byte, lastSAN string) Board {
	return Board{Game: Game{ID: protocol.GameID{n}, White: "ada", Black: "guest~bo"}, FEN: board.Start().FEN(), LastSAN: lastSAN}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func watch(t *testing.T, url string, ids ...protocol.GameID) *websocket.Conn {
	conn, _, err := websocket.Dial(t.Context(), url+"live", nil) //nolint:bodyclose // Dial closes it
	must(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	must(t, wsjson.Write(t.Context(), conn, Watch{ids}))
	return conn
}

// nextBoards skips the messages that have none.
func nextBoards(t *testing.T, conn *websocket.Conn) ([]Board, error) {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	for {
		var n news
		if err := wsjson.Read(ctx, conn, &n); err != nil || len(n.Boards) > 0 {
			return n.Boards, err
		}
	}
}

func TestViewerGetsOnlyTheNewestOfWhatItWatches(t *testing.T) {
	h, url := serve(t, Overview{})
	conn := watch(t, url, protocol.GameID{1})
	const moves = 100_000 // far more than the socket holds, while nobody reads it
	for move := 1; move <= moves; move++ {
		h.Show(boardNumber(1, strconv.Itoa(move)))
		h.Show(boardNumber(2, "unwatched"))
	}
	for messages, newest := 0, ""; newest != strconv.Itoa(moves); messages++ {
		boards, err := nextBoards(t, conn)
		must(t, err)
		if len(boards) != 1 || boards[0].ID != (protocol.GameID{1}) || messages > moves/100 {
			t.Fatalf("message %d has %v", messages, boards)
		}
		newest = boards[0].LastSAN
	}

	must(t, conn.CloseNow())
	for deadline, held := time.Now().Add(30*time.Second), 1; held > 0; time.Sleep(10 * time.Millisecond) {
		h.mu.Lock()
		held = len(h.viewers) + len(h.watchers)
		h.mu.Unlock()
		if time.Now().After(deadline) {
			t.Fatal("the hall keeps a viewer that has left")
		}
	}
}

func TestLiveRefusals(t *testing.T) {
	_, url := serve(t, Overview{})
	for count, want := range map[int]websocket.StatusCode{maxWatched + 1: websocket.StatusPolicyViolation, 200: websocket.StatusMessageTooBig} {
		if _, err := nextBoards(t, watch(t, url, make([]protocol.GameID, count)...)); websocket.CloseStatus(err) != want {
			t.Errorf("watching %d boards: %v, want %v", count, err, want)
		}
	}
	options := &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {"http://another.example"}}}
	if _, answer, err := websocket.Dial(t.Context(), url+"live", options); err == nil || answer.StatusCode != http.StatusForbidden { //nolint:bodyclose // Dial closes it
		t.Errorf("another site's page got %v", err)
	}
}

func TestStateHasEveryBoardInOrderWithItsClockAsOfNow(t *testing.T) {
	h, url := serve(t, Overview{Results: []Game{{ID: protocol.GameID{3}, Termination: "outage"}}})
	for n := range byte(20) {
		b := boardNumber(n, "")
		b.Began, b.Clocks, b.Ticking, b.Since = clocks.Millis(100-n), [2]clocks.Millis{9000, 9000}, true, 1000
		h.Show(b)
	}
	answer, err := http.Get(url + "state.json")
	must(t, err)
	defer answer.Body.Close()
	var state State
	must(t, json.NewDecoder(answer.Body).Decode(&state))
	if first := state.Boards[0]; state.Playing != 20 || len(state.Boards) != 20 || first.ID != (protocol.GameID{19}) || first.Clocks != [2]clocks.Millis{5000, 9000} {
		t.Errorf("%d playing, %d boards, the first %+v", state.Playing, len(state.Boards), first)
	}
	if len(state.Results) > 0 {
		t.Errorf("a game that goes on has a result: %v", state.Results)
	}
}

func TestBrowserShowsGuestsAndTheirWaysIn(t *testing.T) {
	venue := Venue{SSH: "ssh -p 2222 NAME@hall", Play: "play"}
	h, url := serve(t, Overview{Venue: venue, Standings: []Standing{}, Results: []Game{}})
	h.Show(boardNumber(1, ""))
	p := browser.Open(t, url, browser.Projector)
	p.Await(`text(".black .guest") === "guest" && text(".black .telling") === "bo" && !$(".white .guest")`)
	p.Want(`$("#ssh").checkVisibility() && $("#ssh").textContent === %q`, venue.SSH)
	p.Want(`$("#play").checkVisibility() && $("#play").href === %q`, url+"play")
}
