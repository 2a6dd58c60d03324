package server

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"sync/atomic"
	"testing"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/hall"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// endings counts the lines of a log that say so.
type endings struct{ atomic.Int32 }

func (e *endings) Write(line []byte) (int, error) {
	e.Add(int32(bytes.Count(line, []byte("a game ended"))))
	return len(line), nil
}

func TestSuspensionIsNoResultUntilAPlayerGivesUp(t *testing.T) {
	var ended endings
	v := newVenue(t, func(c *Config) { c.Log = slog.New(slog.NewTextHandler(&ended, nil)) })
	table := v.table("ada", "bo", "e4", "e5", "Nf3", "Nc6")
	table.do(func(b *gametest.Builder) {
		b.Put(b.Draft(white, b.Code("Bc4")))
		b.Now += b.Genesis().Terms.Profile.PauseBudget + 60*clocks.Second
		b.Put(b.Draft(black, protocol.OpAck))
	})
	v.eventually("the game is suspended", func() bool { return ok(v.ledger.Replay(table.id, v.referee.Key)).State().Phase == game.Suspended })
	if err := v.committer.flush(t.Context()); err != nil {
		t.Fatal(err)
	}
	if status := ok(v.ledger.Case(table.id)).Status; status != game.Pending || ended.Load() > 0 {
		t.Errorf("the ledger, which events and ratings follow, has it as %s, and %d endings are logged", status, ended.Load())
	}
	state := func() (s hall.State) {
		_, body := v.fetch("state.json")
		if err := json.Unmarshal([]byte(body), &s); err != nil {
			t.Fatal(err)
		}
		return s
	}
	if s := state(); s.Playing != 1 || s.Boards[0].Ticking || len(s.Results) > 0 {
		t.Errorf("the page shows %+v", s)
	}
	table.finish()
	v.eventually("it is canceled, and so not rated", func() bool {
		s := state()
		return s.Playing == 0 && len(s.Results) == 1 && !s.Results[0].Rated
	})
	v.eventually("one ending is logged", func() bool { return ended.Load() == 1 })
}
