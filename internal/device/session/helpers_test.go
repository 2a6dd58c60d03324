package session_test

import (
	"context"
	"testing"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/device/node"
	"pawnterm/internal/device/session"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

// patience only ends a test that has already failed.
const patience = time.Minute

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func configOf(name string) session.Config {
	key := gametest.Key(name)
	return session.Config{
		Device: node.Config{Key: key, Cert: protocol.SelfIssue(key, name, protocol.UnixSecondsOf(time.Now()))},
		Store:  &node.MemoryStore{},
		LAN:    &session.LAN{Listen: "127.0.0.1:0"},
	}
}

func longGame() protocol.Terms {
	terms := protocol.Terms{Time: protocol.TimeControl{Initial: 3600 * clocks.Second}, Mode: protocol.Offline, Color: protocol.ColorWhite}
	terms.Profile = protocol.WhitePawn(terms.Time, false, terms.Mode)
	return terms
}

type user struct {
	*session.Session
	t *testing.T
}

func start(t *testing.T, cfg session.Config, goal session.Goal) user {
	t.Helper()
	s, err := session.Open(context.Background(), cfg)
	must(t, err)
	t.Cleanup(s.Close)
	must(t, s.Start(goal))
	return user{s, t}
}

func (u user) await(what string, holds func(*view.Snapshot) bool) *view.Snapshot {
	u.t.Helper()
	ctx, cancel := context.WithTimeout(u.t.Context(), patience)
	defer cancel()
	for s := range u.Latest(ctx) {
		if s.Me.Name != "" && holds(s) {
			return s
		}
	}
	u.t.Fatalf("%s never came: %v %v", what, u.Err(), u.Snapshot().Notices)
	return nil
}

func (u user) addr() string {
	return u.await("the lobby", func(*view.Snapshot) bool { return true }).Addr
}

func (u user) do(command view.Command) {
	u.t.Helper()
	must(u.t, <-u.Submit(command))
}

func atPly(ply int) func(*view.Snapshot) bool {
	return func(s *view.Snapshot) bool {
		return s.Table != nil && s.Table.State.Position.Ply() == ply && s.Table.State.TurnStarted && s.Table.Link.Responsive
	}
}
