package server

import (
	"fmt"
	"math/rand/v2"
	"sync"

	"pawnterm/internal/arbiter/client"
	"pawnterm/internal/testkit/browser"
	"pawnterm/internal/testkit/crowd"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// table is a public hybrid game whose players stay connected, and come back after a restart.
type table struct {
	id      protocol.GameID
	mu      sync.Mutex
	game    *gametest.Builder
	clients [2]*client.Client
}

func (v *venue) table(whiteName, blackName string, moves ...string) *table {
	players := [2]*crowd.Player{v.player(whiteName), v.player(blackName)}
	t := &table{game: v.game(players[white], players[black], protocol.Hybrid).Move(moves...)}
	t.id = t.game.Genesis().ID
	for side, p := range players {
		c := v.connect(p, client.Events{Up: func() { t.do(func(*gametest.Builder) {}) }})
		t.do(func(*gametest.Builder) { t.clients[side] = c })
	}
	v.eventually("the game is public", func() bool {
		filed, err := v.ledger.Case(t.id)
		return err == nil && filed.Public
	})
	return t
}

// tables begins games of "white 1" and "black 1", and so on.
func (v *venue) tables(count int) (tables []*table) {
	for i := 1; i <= count; i++ {
		tables = append(tables, v.table(fmt.Sprint("white ", i), fmt.Sprint("black ", i), "e4", "e5"))
	}
	return tables
}

// do changes the game, and has both players send it.
func (t *table) do(change func(*gametest.Builder)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(t.game)
	for side, c := range t.clients {
		if c != nil {
			m := anchorOf(t.game, protocol.Side(side))
			m.Public = true
			c.Send(m)
		}
	}
}

func (t *table) move(moves ...string) { t.do(func(b *gametest.Builder) { b.Move(moves...) }) }

func (t *table) wander(seed, plies int) {
	t.do(func(b *gametest.Builder) {
		b.Rand = rand.New(rand.NewPCG(uint64(seed), 0))
		b.RandomMoves(plies)
	})
}

// finish has the mover resign, unless the game is over.
func (t *table) finish() { t.do(func(b *gametest.Builder) { b.Close() }) }

// card selects the game on the stage.
func (t *table) card() string { return fmt.Sprintf(".card[data-id='%s']", t.id) }

// expire does to an ended game what half a minute would.
func (v *venue) expire(t *table) {
	v.eventually("the game is closed", func() bool {
		filed, err := v.ledger.Case(t.id)
		return err == nil && filed.Status != game.Pending && filed.Closed
	})
	for _, c := range t.clients {
		c.Close()
	}
	g := ok(v.registry.lock(t.id))
	defer g.mu.Unlock()
	g.unload()
}

func (v *venue) browse(size browser.Size) *browser.Page {
	p := browser.Open(v.T, v.pageURL(), size)
	p.Await(`$("#fingerprint").textContent`)
	return p
}

// shownGames is an expression for the ids on the stage.
const shownGames = `all(".card").map((card) => card.dataset.id)`
