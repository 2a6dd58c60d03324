package guest_test

import (
	"strings"
	"testing"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/client"
	"pawnterm/internal/arbiter/event"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/arbiter/ratings"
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
	overview, _ := h.Server.Event()
	rated, _, err := ratings.Compute(l, ledger.Now())
	if h.Must(err); len(rated) > 0 || ann.Seen().Table.Genesis.Terms.Rated || overview.Standings[0].Wins != 1 {
		t.Errorf("the ratings are %v and the standings %+v", rated, overview.Standings)
	}
}
