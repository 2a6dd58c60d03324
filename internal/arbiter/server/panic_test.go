package server

import (
	"testing"

	"pawnterm/internal/arbiter/client"
	"pawnterm/internal/arbiter/referee"
	"pawnterm/protocol"
)

func TestAPanicInOneGameStopsNeitherTheArbiterNorTheGame(t *testing.T) {
	for on, step := range map[string]func(*liveGame){
		"its timer":       func(g *liveGame) { g.wakeAt(2, 1) },
		"the sweep":       func(g *liveGame) { g.lost = -1 },
		"a player's exit": func(g *liveGame) { g.sessions[white].hangUp() },
	} {
		t.Run(on, func(t *testing.T) {
			v := newVenue(t)
			ada, bo := v.player("ada"), v.player("bo")
			b := play(v.game(ada, bo, protocol.Online), "e4", "e5")
			up, heard := make(chan bool, 8), make(chan protocol.FromArbiter, 100)
			c := v.connect(ada, client.Events{Up: func() { up <- true }, Message: func(m protocol.FromArbiter) { heard <- m }})
			next(t, up)
			c.Send(anchorOf(b, white))
			next(t, heard)

			g := ok(v.registry.lock(b.Genesis().ID))
			g.referee = &referee.Referee{} // any step of which panics
			step(g)
			g.mu.Unlock()

			next(t, up)
			reply := ok(bo.Remote.Anchor(t.Context(), protocol.ToArbiter{Game: b.Genesis().ID, Side: black}))
			if reply.Held != b.Held() {
				t.Errorf("the arbiter now holds %v, want %v", reply.Held, b.Held())
			}
		})
	}
}
