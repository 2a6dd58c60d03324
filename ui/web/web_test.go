package web

import (
	"context"
	"encoding/json"
	"errors"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"pawnterm/clocks"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

func atTable(b *gametest.Builder) *view.Snapshot {
	return &view.Snapshot{Table: &view.Table{Game: view.GameOf(b.Game, protocol.White)}}
}

func TestThePhonesPositionsFollowTheGame(t *testing.T) {
	shown, b := newScreen("", ""), gametest.New(gametest.Config{})
	var positions []position
	for round := range 12 {
		b.RandomMoves(round % 4) // a phone may skip snapshots
		snapshot := atTable(b)
		if l := shown.follow(snapshot, 0).Line; l != nil {
			positions = append(positions[:l.Keep], l.Add...)
		}
		if want := positionsOf(b.State().Plies()); !slices.Equal(positions[1:], want) {
			t.Fatalf("the phone has %v, want %v", positions[1:], want)
		}
		if again := shown.follow(snapshot, 1000); !again.empty() {
			t.Fatalf("with nothing new it is sent %+v", again)
		}
	}
}

func TestTheLagQuestionCanBeAnswered(t *testing.T) {
	snapshot := atTable(gametest.New(gametest.Config{}).Move("e4", "e5"))
	snapshot.Table.Asked, snapshot.Table.Link.Unpaid, snapshot.Table.Link.GiveUpAt = true, 12*clocks.Second, 30*clocks.Second
	snapshot.Table.ShowAsSuspended()
	asked := scene{Snapshot: snapshot}.question()
	if text := strings.Join(asked.Lines, " "); !strings.Contains(text, "12.0 s of waiting") || !strings.Contains(text, "in 30 s") {
		t.Errorf("the card says %q", text)
	}
	for i, want := range []view.Action{view.Decline, view.Resume} {
		if got, err := asked.Buttons[i].Request.command(snapshot); got != (view.Act{Action: want}) {
			t.Errorf("%s asks for %v, %v", asked.Buttons[i].Label, got, err)
		}
	}
}

func FuzzRequest(f *testing.F) {
	snapshot := atTable(gametest.New(gametest.Config{}).Move("e4", "e5"))
	snapshot.Peers = []view.Peer{{ID: "listed"}}
	f.Add(`{"do":"move","ply":1,"move":"g1f3","game":"` + snapshot.Table.Genesis.ID.String() + `"}`)
	f.Add(`{"do":"challenge","peer":"listed","time":"5+0","color":"white"}`)
	f.Add(`{"do":"bot","level":8,"time":"1+0","color":"random"}`)
	f.Fuzz(func(t *testing.T, message string) {
		var r request
		if json.Unmarshal([]byte(message), &r) != nil {
			return
		}
		command, _ := r.command(snapshot)
		switch c := command.(type) {
		case view.ChallengePeer:
			if c.Peer != "listed" || c.Terms.Rated || c.Terms.Check() != nil {
				t.Errorf("it challenges with %+v", c)
			}
		case view.Play:
			if !slices.Contains(snapshot.Table.State.Position.Legal(), c.Move) {
				t.Errorf("it plays %v", c.Move)
			}
		case view.Line, view.Watch, view.SetName, view.Quit, view.ResumeGame:
			t.Errorf("it asks for %#v", c)
		}
	})
}

// brittleVisit is a host with one visit, whose device panics at any command.
type brittleVisit struct {
	view.GuestHost
	view.Visit
	observer chan func(*view.Snapshot)
	left     chan struct{}
}

func (v *brittleVisit) NeedsInvite() bool                       { return false }
func (v *brittleVisit) Arrive(view.Arrival) (view.Visit, error) { return v, nil }
func (v *brittleVisit) Observe(see func(*view.Snapshot))        { v.observer <- see }
func (v *brittleVisit) Submit(view.Command) <-chan error        { panic("brittle") }
func (v *brittleVisit) Now() clocks.Millis                      { return 0 }
func (v *brittleVisit) Done() <-chan struct{}                   { return v.left }
func (v *brittleVisit) Token() string                           { return "token" }
func (v *brittleVisit) Input(int) bool                          { return true }
func (v *brittleVisit) Downloads() view.DownloadPath            { return "/" }
func (v *brittleVisit) Leave()                                  { close(v.left) }

func visitBrittle(t *testing.T) (*brittleVisit, *websocket.Conn) {
	t.Parallel()
	visit := &brittleVisit{observer: make(chan func(*view.Snapshot), 1), left: make(chan struct{})}
	server := httptest.NewServer(New(visit))
	t.Cleanup(server.Close)
	conn, _, err := websocket.Dial(t.Context(), server.URL+view.PlayPath+"socket", nil) //nolint:bodyclose // Dial does
	if err == nil {
		t.Cleanup(func() { _ = conn.CloseNow() })
		err = wsjson.Write(t.Context(), conn, greeting{Name: "ann"})
	}
	if err != nil {
		t.Fatal(err)
	}
	return visit, conn
}

func TestAPanicEndsOneConnection(t *testing.T) {
	visit, conn := visitBrittle(t)
	var last farewell
	if err := errors.Join(wsjson.Write(t.Context(), conn, request{Do: "enter"}), wsjson.Read(t.Context(), conn, &last)); err != nil || last.Ended != string(errFault) {
		t.Errorf("the phone heard %+v, %v", last, err)
	}
	<-visit.left
}

// The phone reads nothing, so a device that waited for it would never come round to seeing it go.
func TestAStalledPhoneDelaysNobodyAndIsHungUpOn(t *testing.T) {
	visit, _ := visitBrittle(t)
	publish, snapshot := <-visit.observer, atTable(gametest.New(gametest.Config{}))
	patience, cancel := context.WithTimeout(t.Context(), 6*stallTimeout)
	defer cancel()
	text := strings.Repeat("a", 1<<20) // to fill the system's buffers
	for number := 0; ; number++ {
		next := *snapshot
		next.Notices = []view.Notice{{Number: number, Text: text}}
		began := time.Now()
		if publish(&next); time.Since(began) > stallTimeout/2 {
			t.Fatal("the device waited for the phone")
		}
		select {
		case <-visit.left:
			return
		case <-patience.Done():
			t.Fatal("the phone still holds its connection")
		case <-time.After(10 * time.Millisecond):
		}
	}
}
