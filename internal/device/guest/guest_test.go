package guest_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pawnterm/internal/arbiter/server"
	"pawnterm/internal/bulkhead"
	"pawnterm/internal/device/guest"
	"pawnterm/internal/store"
	"pawnterm/internal/testkit/guesthall"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

func limited(t *testing.T, adjust func(*guest.Limits)) *guesthall.Hall {
	t.Parallel()
	return guesthall.Open(t, func(_ *server.Config, limits *guest.Limits) { adjust(limits) })
}

func usual(t *testing.T) *guesthall.Hall { return limited(t, func(*guest.Limits) {}) }

func want(t *testing.T, err, refusal error) {
	t.Helper()
	if !errors.Is(err, refusal) {
		t.Fatalf("got %v, want %v", err, refusal)
	}
}

func failureOf(_ view.Visit, err error) error { return err }

func endOf(t *testing.T, v view.Visit) error {
	t.Helper()
	select {
	case <-v.Done():
	case <-time.After(time.Minute):
		t.Fatal("the visit does not end")
	}
	return v.Err()
}

func passOf(v view.Visit) view.GuestPass { return view.GuestPass{Token: v.Token()} }

func get(h *guesthall.Hall, path string) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	h.Downloads().ServeHTTP(answer, httptest.NewRequest(http.MethodGet, path, nil)) //nolint:noctx // nothing waits
	return answer
}

func TestOnlyItsOwnPassBringsASeatBack(t *testing.T) {
	h := usual(t)
	ann, namesake := h.Seat("ann"), h.Seat(" ANN\r\n")
	if a, b := ann.Seen().Me, namesake.Seen().Me; a.Name != "guest~ann" || b.Name != "guest~ANN2" || a.Key == b.Key {
		t.Fatalf("two who ask for one name are %v and %v", a, b)
	}
	byKey := guesthall.Arrival("cy")
	byKey.SSHKey = []byte("a public key")
	h.Follow(h.Arrive(byKey))
	for _, pass := range []view.GuestPass{{}, {Token: "ann"}, {Token: "a public key"}, {SSHKey: []byte(ann.Token())}, {Token: strings.Split(string(ann.Downloads()), "/")[2]}} {
		want(t, failureOf(h.Return(pass)), view.ErrNoSeat)
	}

	game := h.StartGame(ann, namesake)
	game.Play("e4", "e5")
	game.Players[0] = h.Follow(h.Return(passOf(ann)))
	want(t, endOf(t, ann), view.ErrSeatMoved)
	want(t, <-ann.Submit(view.Act{Action: view.Resign}), view.ErrSeatMoved)
	ann.Leave() // of the old window, which leaves the new one be
	game.Play("Nf3", "Nc6")
}

func TestAGuestDialsNothingAndKeepsItsName(t *testing.T) {
	h := usual(t)
	ann, address := h.Seat("ann"), h.Setup.API.Addr().String()
	for _, peer := range []string{address, "ws://" + address, "localhost", "", "arbiter:00"} {
		want(t, <-ann.Submit(view.ChallengePeer{Peer: peer, Terms: guesthall.Terms(false)}), guest.ErrNotListed)
		want(t, <-ann.Submit(view.Watch{Peer: peer}), guest.ErrNotListed)
	}
	want(t, <-ann.Submit(view.ResumeGame{Addr: address}), guest.ErrNotListed)
	want(t, <-ann.Submit(view.SetName{Name: "ada"}), guest.ErrNotChess)

	h.Seat("bo")
	ann.Await("bo", func(s *view.Snapshot) bool { return len(s.Peers) == 1 })
	if err := <-ann.Submit(view.ChallengePeer{Peer: "guest~bo", Terms: guesthall.Terms(true)}); err == nil || !strings.Contains(err.Error(), "never rated") {
		t.Errorf("a rated challenge: %v", err)
	}
	if s := ann.Seen(); s.Addr != "" || s.Rating.Value != 0 || s.Peers[0].Rating.Value != 0 {
		t.Errorf("a guest has an address or a rating: %+v", s)
	}
}

func TestWrongInvitesAndArrivalsAreLimitedByAddress(t *testing.T) {
	t.Parallel()
	h := guesthall.Open(t, func(setup *server.Config, _ *guest.Limits) {
		setup.Invite, setup.Limits.FailedJoins, setup.Limits.NewAccounts = "sesame", bulkhead.Rate{Burst: 2, PerSecond: 1e-6}, bulkhead.Rate{Burst: 1, PerSecond: 1e-6}
	})
	arrive := func(from, invite string) error {
		return failureOf(h.Arrive(view.Arrival{Name: "ann", Invite: invite, From: from + ":1"}))
	}
	for _, invite := range []string{"", "", "", "a", "b"} {
		want(t, arrive("192.0.2.1", invite), view.ErrGuestInvite)
	}
	if err := arrive("192.0.2.1", "sesame"); err == nil || !strings.Contains(err.Error(), "too many wrong codes") {
		t.Errorf("after two wrong codes: %v", err)
	}
	want(t, arrive("192.0.2.2", "sesame"), nil)
	if err := arrive("192.0.2.2", "sesame"); err == nil || !strings.Contains(err.Error(), "Many guests") {
		t.Errorf("past the limit of arrivals: %v", err)
	}
}

func TestAFullHallTakesAGuestWhenAnotherHasGone(t *testing.T) {
	h := limited(t, func(l *guest.Limits) { l.Seats, l.Away = 1, 0 })
	ann := h.Seat("ann")
	want(t, failureOf(h.Arrive(guesthall.Arrival("bo"))), guest.ErrFull)
	ann.Leave()
	h.Eventually("room", func() bool { return failureOf(h.Arrive(guesthall.Arrival("bo"))) == nil })
	want(t, failureOf(h.Return(passOf(ann))), guest.ErrFull)
}

func TestIdlenessCostsASeatButNoGame(t *testing.T) {
	h := limited(t, func(l *guest.Limits) { l.Idle, l.Away = 4*time.Second, 0 })
	game := h.StartGame(h.Seat("ann"), h.Seat("bo"))
	game.Play("e4", "e5", "Nf3")
	game.Players[0].Leave()
	cy := h.Seat("cy")
	cy.Do(view.ChallengeBot{Terms: guesthall.Terms(false), Level: 1})
	cy.Await("the game", func(s *view.Snapshot) bool { return s.Table != nil && s.Table.MyTurn() })
	cy.Do(view.Line{Text: "d4"})
	want(t, endOf(t, cy), view.ErrGuestIdle)

	if bo := game.Players[1]; bo.Err() != nil || !bo.Seen().Table.Link.Responsive {
		t.Fatalf("a game between two people was disturbed: %v", bo.Err())
	}
	game.Players[0] = h.Follow(h.Return(passOf(game.Players[0])))
	game.Play("Nc6", "Bb5")
	h.Follow(h.Return(passOf(cy))).Await("the game with the computer", func(s *view.Snapshot) bool { return s.Table != nil && s.Table.State.Position.Ply() == 2 })
}

func TestAGameWhoseClocksNeverStartHoldsNoSeat(t *testing.T) {
	h := limited(t, func(l *guest.Limits) { l.Idle = 4 * time.Second })
	for _, player := range h.StartGame(h.Seat("ann"), h.Seat("bo")).Players {
		want(t, endOf(t, player), view.ErrGuestIdle)
	}
}

func TestFloodsAreRefused(t *testing.T) {
	h := limited(t, func(l *guest.Limits) { l.Commands, l.Reads = bulkhead.Rate{Burst: 3}, bulkhead.Rate{Burst: 1} })
	ann := h.Seat("ann")
	for range 3 {
		ann.Do(view.Mute{})
	}
	want(t, <-ann.Submit(view.Mute{}), guest.ErrTooFast)
	read := func(*store.Store) error { return nil }
	want(t, h.ReadGames(ann.Visit, read), nil)
	want(t, h.ReadGames(ann.Visit, read), guest.ErrTooFast)
	if !ann.Input(h.Limits.InputBytes.Burst) || ann.Input(h.Limits.InputBytes.Burst+1) {
		t.Error("the limit on input is not the stated one")
	}
	want(t, endOf(t, ann), view.ErrGuestFlood)
}

func TestAGuestWhoseRoomIsFullStartsNoGame(t *testing.T) {
	h := limited(t, func(l *guest.Limits) { l.StoredBytes = 1 })
	ann := h.Seat("ann")
	for _, command := range []view.Command{view.ChallengeBot{Terms: guesthall.Terms(false)}, view.AcceptChallenge{}, view.Line{Text: " /REMATCH"}, view.EnterEvent{}} {
		want(t, <-ann.Submit(command), guest.ErrNoRoom)
	}
	if answer := get(h, string(ann.Downloads())); answer.Code != http.StatusOK {
		t.Errorf("its downloads answer %d", answer.Code)
	}
}

func TestStoredGuestsAreBounded(t *testing.T) {
	for name, kept := range map[string]time.Duration{"recent games stay": time.Hour, "old games make room": 0} {
		t.Run(name, func(t *testing.T) {
			h := limited(t, func(l *guest.Limits) { l.StoredGuests, l.KeptAtLeast = 1, kept })
			ann := h.Seat("ann")
			want(t, failureOf(h.Arrive(guesthall.Arrival("bo"))), guest.ErrFull)
			ann.Do(view.Quit{})
			want(t, endOf(t, ann), nil)
			if kept > 0 {
				h.Follow(h.Return(passOf(ann))).Do(view.Quit{})
				want(t, failureOf(h.Arrive(guesthall.Arrival("bo"))), guest.ErrFull)
				return
			}
			h.Eventually("room", func() bool { return failureOf(h.Arrive(guesthall.Arrival("bo"))) == nil })
			if folders, _ := os.ReadDir(h.Dir); len(folders) != 1 || get(h, string(ann.Downloads())).Code != http.StatusNotFound {
				t.Errorf("the folders are %v", folders)
			}
		})
	}
}

func TestGamesAreDeletedAfterTheirTime(t *testing.T) {
	h := usual(t)
	old, recent := h.Seat("old"), h.Seat("recent")
	h.Close()
	folder := h.Dir + strings.TrimPrefix(string(old.Downloads()), "/guest")
	h.Must(os.Chtimes(folder, time.Time{}, time.Now().Add(-h.Limits.KeptFor)))
	var err error
	h.Host, err = guest.Open(h.Config)
	h.Must(err)
	h.Eventually("the deletion", func() bool { _, err := os.Stat(folder); return err != nil })
	if code := get(h, string(recent.Downloads())).Code; code != http.StatusOK {
		t.Errorf("recent games answer %d", code)
	}
	if name := h.Follow(h.Return(passOf(old))).Seen().Me.Name; name != "guest~old" {
		t.Errorf("it came back as %s", name)
	}
}

func TestDownloadsAreTheGuestsOwn(t *testing.T) {
	h := usual(t)
	ann, cy := h.Seat("<b>ann"), h.Seat("cy")
	h.StartGame(ann, h.Seat("bo")).Play("f3", "e5", "g4", "Qh4")
	id := ann.Seen().Table.Genesis.ID
	h.Eventually("the PGN", func() bool { return strings.Contains(get(h, ann.Downloads().PGN(id)).Body.String(), "Qh4#") })
	if list := get(h, string(ann.Downloads())).Body.String(); !strings.Contains(list, "guest~&lt;b&gt;ann") {
		t.Errorf("the list is %s", list)
	}
	for _, path := range []string{cy.Downloads().PGN(id), cy.Downloads().Report(id), "/guest/%2e%2e/", "/guest/00000000000000000000/", string(ann.Downloads()) + "last/pgn"} {
		if code := get(h, path).Code; code != http.StatusNotFound {
			t.Errorf("%s answers %d", path, code)
		}
	}
}

func TestAnOnlineGameStopsWaitingForUpload(t *testing.T) {
	h := usual(t)
	ann, bo, terms := h.Seat("ann"), h.Seat("bo"), guesthall.Terms(false)
	terms.Mode, terms.Profile = protocol.Online, protocol.WhitePawn(terms.Time, false, protocol.Online)
	ann.Await("bo", func(s *view.Snapshot) bool { return len(s.Peers) == 1 })
	ann.Do(view.ChallengePeer{Peer: "guest~bo", Terms: terms})
	bo.Await("the challenge", func(s *view.Snapshot) bool { return len(s.Incoming) > 0 })
	bo.Do(view.Line{Text: "/accept"})
	game := guesthall.Game{Players: [2]*guesthall.Guest{ann, bo}}
	game.Play("f3", "e5", "g4", "Qh4")
	for _, player := range game.Players {
		player.Await("the end", func(s *view.Snapshot) bool { return s.Table.Done })
		h.Eventually("the last upload", func() bool {
			time.Sleep(200 * time.Millisecond) // for the last receipts, and to stay within the rate of readings
			var last store.Listed
			h.Must(h.ReadGames(player.Visit, func(games *store.Store) (err error) {
				last, err = games.Find("last")
				return err
			}))
			return !last.AwaitsUpload
		})
	}
}

func TestADownloadWaitsForAnotherGuestsReading(t *testing.T) {
	h := usual(t)
	ann, bo := h.Seat("ann"), h.Seat("bo")
	answered := make(chan int, 1)
	h.Must(h.ReadGames(ann.Visit, func(*store.Store) error {
		go func() { answered <- get(h, string(bo.Downloads())).Code }()
		select {
		case <-answered:
			t.Fatal("the download did not wait for its turn")
		case <-time.After(200 * time.Millisecond):
		}
		return nil
	}))
	if code := <-answered; code != http.StatusOK {
		t.Errorf("in its turn it answers %d", code)
	}
}

func TestAPanicInOneSessionLosesNoGame(t *testing.T) {
	h := usual(t)
	game, other := h.StartGame(h.Seat("ann"), h.Seat("bo")), h.StartGame(h.Seat("cy"), h.Seat("di"))
	game.Play("e4", "e5")
	var armed atomic.Bool
	ann := game.Players[0]
	ann.Observe(func(*view.Snapshot) {
		if armed.Load() {
			panic("on the node's goroutine")
		}
	})
	armed.Store(true)
	<-ann.Submit(view.Mute{On: true}) //nolint:errcheck // that it answers is the point
	want(t, endOf(t, ann), guest.ErrBroken)
	other.Play("d4", "d5")
	game.Players[0] = h.Follow(h.Return(passOf(ann)))
	game.Play("Nf3", "Nc6")
}

func TestClosingTellsEveryGuest(t *testing.T) {
	h := usual(t)
	ann, bo := h.Seat("ann"), h.Seat("bo")
	ann.Await("bo", func(s *view.Snapshot) bool {
		return slices.ContainsFunc(s.Peers, func(p view.Peer) bool { return p.Name == "guest~bo" })
	})
	h.Close()
	want(t, endOf(t, ann), guest.ErrClosed)
	want(t, failureOf(h.Return(passOf(bo))), guest.ErrClosed)
}
