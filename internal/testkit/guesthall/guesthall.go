// Package guesthall runs a real arbiter with a host of guests, in a test's own process and on loopback.
package guesthall

import (
	"context"
	"log/slog"
	"net/http"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/server"
	"pawnterm/internal/device/guest"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

// Hall is both. Its methods end the test if they fail.
type Hall struct {
	*guest.Host
	Server *server.Server
	Setup  server.Config
	t      *testing.T
}

// Open takes changes to the defaults, or nil.
func Open(t *testing.T, adjust func(*server.Config, *guest.Limits)) *Hall {
	t.Helper()
	h, limits := &Hall{t: t}, guest.DefaultLimits()
	h.Setup = server.Config{Dir: t.TempDir(), Limits: server.DefaultLimits(), Log: slog.New(slog.NewTextHandler(t.Output(), nil))}
	if adjust != nil {
		adjust(&h.Setup, &limits)
	}
	var err error
	h.Setup.API, h.Setup.Page, err = server.Listen("127.0.0.1:0", "", "")
	h.Must(err)
	h.Server, err = server.Open(h.Setup)
	h.Must(err)
	h.Host, err = guest.Open(guest.Config{Arbiter: h.Server, Dir: filepath.Join(h.Setup.Dir, "guests"), Limits: limits, Log: h.Setup.Log})
	h.Must(err)
	h.Server.OpenToGuests(server.GuestDoors{Pages: map[string]http.Handler{guest.DownloadsPath: h.Downloads()}})
	ctx, stop := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := h.Server.Serve(ctx); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(func() {
		h.Close()
		stop()
		serving.Wait()
	})
	return h
}

// Must ends the test on an error.
func (h *Hall) Must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

// Eventually waits for long enough to fail only a test that is wrong.
func (h *Hall) Eventually(what string, holds func() bool) {
	h.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			h.t.Fatalf("never: %s", what)
		}
	}
}

// Guest is a visit and the newest that it has seen.
type Guest struct {
	view.Visit
	hall *Hall
	seen atomic.Pointer[view.Snapshot]
}

// Arrival is somebody on this machine.
func Arrival(name string) view.Arrival {
	return view.Arrival{Name: name, From: "127.0.0.1:1"}
}

// Seat brings a new guest.
func (h *Hall) Seat(name string) *Guest {
	h.t.Helper()
	return h.Follow(h.Arrive(Arrival(name)))
}

// Follow takes what Arrive or Return gave.
func (h *Hall) Follow(visit view.Visit, err error) *Guest {
	h.t.Helper()
	h.Must(err)
	g := &Guest{Visit: visit, hall: h}
	g.Observe(g.seen.Store)
	g.Await("the arbiter", func(s *view.Snapshot) bool { return s.ArbiterUp })
	return g
}

// Seen is the newest snapshot.
func (g *Guest) Seen() *view.Snapshot { return g.seen.Load() }

// Await waits for a snapshot.
func (g *Guest) Await(what string, holds func(*view.Snapshot) bool) {
	g.hall.t.Helper()
	g.hall.Eventually(what, func() bool { return g.Seen() != nil && holds(g.Seen()) })
}

// Do carries a command out.
func (g *Guest) Do(command view.Command) {
	g.hall.t.Helper()
	g.hall.Must(<-g.Submit(command))
}

// Terms give the challenger White, and an hour.
func Terms(rated bool) protocol.Terms {
	terms := protocol.Terms{Time: protocol.TimeControl{Initial: 3600 * clocks.Second}, Rated: rated, Color: protocol.ColorWhite}
	terms.Profile = protocol.WhitePawn(terms.Time, rated, terms.Mode)
	return terms
}

// Game is between two guests.
type Game struct {
	Players [2]*Guest
	plies   int
}

// StartGame has one guest challenge another.
func (h *Hall) StartGame(white, black *Guest) *Game {
	h.t.Helper()
	name := black.Seen().Me.Name
	h.Eventually("a challenge to "+name, func() bool {
		for _, peer := range white.Seen().Peers {
			if peer.Name == name {
				return <-white.Submit(view.ChallengePeer{Peer: peer.ID, Terms: Terms(false)}) == nil
			}
		}
		return false
	})
	black.Await("the challenge", func(s *view.Snapshot) bool { return len(s.Incoming) > 0 })
	black.Do(view.Line{Text: "/accept"})
	return &Game{Players: [2]*Guest{white, black}}
}

// Play waits for the other side to see each move.
func (g *Game) Play(moves ...string) {
	g.Players[0].hall.t.Helper()
	for _, move := range moves {
		mover := g.Players[g.plies%2]
		mover.Await("the turn for "+move, func(s *view.Snapshot) bool { return s.Table != nil && s.Table.MyTurn() })
		mover.Do(view.Line{Text: move})
		g.plies++
		g.Players[g.plies%2].Await(move, func(s *view.Snapshot) bool { return s.Table != nil && s.Table.State.Position.Ply() == g.plies })
	}
}
