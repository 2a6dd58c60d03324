package server

import (
	"encoding/json"
	"testing"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/hall"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

func TestSuspensionIsNoResultUntilAPlayerGivesUp(t *testing.T) {
	v := newVenue(t)
	table := v.table("ada", "bo", "e4", "e5", "Nf3", "Nc6")
	table.do(func(b *gametest.Builder) {
		b.Put(b.Draft(white, b.Code("Bc4")))
		b.Now += b.Genesis().Terms.Profile.PauseBudget + 60*clocks.Second
		b.Put(b.Draft(black, protocol.OpAck))
	})
	v.eventually("the game is suspended", func() bool { return ok(v.ledger.Case(table.id)).Status == game.Canceled })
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
}
