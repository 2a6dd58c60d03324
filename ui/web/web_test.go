package web

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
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
	log      strings.Builder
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

// pipes is a listener in memory, so that a test's time can be synctest's.
type pipes chan net.Conn

func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }
func (p pipes) Close() error   { close(p); return nil }

func (p pipes) Accept() (net.Conn, error) {
	if conn, open := <-p; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) dial(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	p <- far
	return near, nil
}

func connect(t *testing.T) (*brittleVisit, *websocket.Conn) {
	visit := &brittleVisit{observer: make(chan func(*view.Snapshot), 1), left: make(chan struct{})}
	listener, server := make(pipes), &http.Server{Handler: New(visit, slog.New(slog.NewTextHandler(&visit.log, nil)))}
	go server.Serve(listener) //nolint:errcheck // until Close
	t.Cleanup(func() { _ = server.Close() })
	options := &websocket.DialOptions{HTTPClient: &http.Client{Transport: &http.Transport{DialContext: listener.dial}}}
	conn, _, err := websocket.Dial(t.Context(), "http://hall"+view.PlayPath+"socket", options) //nolint:bodyclose // Dial does
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.CloseNow() })
	return visit, conn
}

func visitBrittle(t *testing.T) (*brittleVisit, *websocket.Conn) {
	visit, conn := connect(t)
	if err := wsjson.Write(t.Context(), conn, greeting{Name: "ann"}); err != nil {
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
	if <-visit.left; !strings.Contains(visit.log.String(), "panic: brittle") {
		t.Errorf("the log has %q", visit.log.String())
	}
}

func TestAPhoneThatNeverGreetsIsHungUpOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, conn := connect(t)
		began := time.Now()
		if _, _, err := conn.Read(t.Context()); err == nil || time.Since(began) != greetingTimeout {
			t.Errorf("after %v: %v", time.Since(began), err)
		}
	})
}

// The phone reads nothing, so a device that waited for it would never come round to seeing it go.
func TestAStalledPhoneDelaysNobodyAndIsHungUpOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		visit, _ := visitBrittle(t)
		publish, snapshot := <-visit.observer, atTable(gametest.New(gametest.Config{}))
		began := time.Now()
		for number := range 100 {
			next := *snapshot
			next.Notices = []view.Notice{{Number: number, Text: "news"}}
			publish(&next)
			synctest.Wait()
		}
		if time.Since(began) > 0 {
			t.Error("the device waited for the phone")
		}
		if <-visit.left; time.Since(began) != stallTimeout {
			t.Errorf("the phone held its connection for %v", time.Since(began))
		}
	})
}
