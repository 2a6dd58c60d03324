package guest_test

import (
	"database/sql"
	"errors"
	"strings"
	"testing"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/client"
	"pawnterm/internal/arbiter/event"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/arbiter/ratings"
	"pawnterm/internal/device/guest"
	"pawnterm/internal/device/node"
	"pawnterm/internal/device/session"
	"pawnterm/internal/testkit/crowd"
	"pawnterm/internal/testkit/guesthall"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

func join(t *testing.T, h *guesthall.Hall, name string) (*crowd.Player, error) {
	id, key := h.Server.Key()
	return crowd.Join(t.Context(), client.Identity{Address: h.Setup.API.Addr().String(), KeyID: id, Key: key}, api.JoinRequest{Name: name})
}

func member(t *testing.T, h *guesthall.Hall, name string) *session.Session {
	p, err := join(t, h, name)
	h.Must(err)
	s, err := session.Open(t.Context(), session.Config{
		Device: node.Config{Key: p.Key, Cert: p.Enrolment.Cert, Issuers: p.Enrolment.Issuers}, Store: &node.MemoryStore{}, Arbiter: &client.Config{Enrolment: p.Enrolment},
	})
	h.Must(err)
	t.Cleanup(s.Close)
	h.Must(s.Start(session.Goal{}))
	return s
}

func TestNeitherKindPassesForTheOther(t *testing.T) {
	h := usual(t)
	member(t, h, "ada")
	for _, name := range []string{"ada", "ADA", "аdа", "ａｄａ", "a\u200bda", "guest~bo", "", "bo\x1b[2J", strings.Repeat("b", 21), strings.Repeat("e\u0301\u0302", 12)} {
		want(t, failureOf(h.Arrive(guesthall.Arrival(name))), view.ErrGuestName)
	}
	h.Seat(strings.Repeat("b", 20))
	for _, name := range []string{"guest~cy", "GUEST～cy"} {
		if _, err := join(t, h, name); err == nil || !strings.Contains(err.Error(), ledger.ErrGuestMark.Error()) {
			t.Errorf("joining as %s: %v", name, err)
		}
	}
}

func TestGuestsNamesRunOutBeforeMembersDo(t *testing.T) {
	h := usual(t)
	file, err := sql.Open("sqlite", ledger.File(h.Setup.Dir))
	h.Must(err)
	_, err = file.Exec(`WITH RECURSIVE earlier (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM earlier WHERE n < ?)
		INSERT INTO accounts SELECT 'guest~' || n, 'guest~' || n FROM earlier`, 50_000-1)
	h.Must(errors.Join(err, file.Close()))
	last := h.Seat("last")
	if err := failureOf(h.Arrive(guesthall.Arrival("late"))); err == nil || !strings.Contains(err.Error(), "no more guests") {
		t.Errorf("one guest too many: %v", err)
	}
	h.Follow(h.Return(passOf(last)))
	member(t, h, "ada")
}

func TestAGuestWhoWaitsInAnEventKeepsItsSeat(t *testing.T) {
	const idle = 4 * time.Second
	h := limited(t, func(l *guest.Limits) { l.Idle, l.Away = idle, 0 })
	l, err := ledger.Open(h.Setup.Dir)
	h.Must(err)
	defer l.Close()
	h.Must(l.CreateEvent(event.Settings{Name: "Cup", Format: event.Swiss, Rounds: 1, Grace: 60 * clocks.Second, Time: protocol.TimeControl{Initial: 600 * clocks.Second}}))
	enter := func(name string) *guesthall.Guest {
		g := h.Seat(name)
		h.Eventually(name+" in the event", func() bool {
			time.Sleep(100 * time.Millisecond)
			<-g.Submit(view.EnterEvent{}) //nolint:errcheck // it is refused until the event shows, and keeps the guest from being idle
			return g.Seen().Event.Inside()
		})
		return g
	}
	connected, locked := enter("ann"), enter("bo")
	left := time.Now()
	locked.Leave()
	inLobby := func(s *view.Snapshot) bool { return len(s.Peers) > 0 }
	connected.Await("bo", inLobby)
	connected.Await("the end of bo's session", func(s *view.Snapshot) bool { return !inLobby(s) })
	if away := time.Since(left); away < idle {
		t.Errorf("a guest whose screen locked was waited for only %v", away)
	}
	if err := connected.Err(); err != nil {
		t.Errorf("a guest who waited as long, connected: %v", err)
	}
}

func TestAGuestsGameInARatedEventScoresAndIsNotRated(t *testing.T) {
	h := usual(t)
	ada, ann := member(t, h, "ada"), h.Seat("ann")
	l, err := ledger.Open(h.Setup.Dir)
	h.Must(err)
	defer l.Close()
	h.Must(l.CreateEvent(event.Settings{Name: "Cup", Format: event.Swiss, Rounds: 1, Rated: true, Grace: 60 * clocks.Second, Time: protocol.TimeControl{Initial: 600 * clocks.Second}}))
	h.Eventually("the event", func() bool { return ada.Snapshot().Event != nil && ann.Seen().Event != nil })
	h.Must(<-ada.Submit(view.EnterEvent{}))
	ann.Do(view.EnterEvent{})
	ann.Await("two players", func(s *view.Snapshot) bool { return s.Event.Players == 2 })
	_, err = l.ChangeEvent(event.Number(ann.Seen().Event.Number), (*event.Event).Start)
	h.Must(err)
	for ply, move := range []string{"f3", "e5", "g4", "Qh4"} {
		h.Eventually("the turn for "+move, func() bool {
			for device, s := range map[view.Device]*view.Snapshot{ada: ada.Snapshot(), ann: ann.Seen()} {
				if s.Table != nil && s.Table.MyTurn() && s.Table.State.Position.Ply() == ply {
					return <-device.Submit(view.Line{Text: move}) == nil
				}
			}
			return false
		})
	}
	ann.Await("the event's end", func(s *view.Snapshot) bool { return s.Event.Phase == view.EventOver })
	overview := h.Server.Event()
	rated, _, err := ratings.Compute(l, ledger.Now())
	if h.Must(err); len(rated) > 0 || ann.Seen().Table.Genesis.Terms.Rated || overview.Standings[0].Wins != 1 {
		t.Errorf("the ratings are %v and the standings %+v", rated, overview.Standings)
	}
}
