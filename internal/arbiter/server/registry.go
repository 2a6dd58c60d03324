package server

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/arbiter/referee"
	"pawnterm/internal/bulkhead"
	"pawnterm/protocol"
)

// registry holds the games that are in memory. The others come back from the
// ledger when a player asks, which is also all there is to a restart.
// A game's lock is taken before the registry's.
type registry struct {
	*Server

	mu     sync.Mutex
	games  map[protocol.GameID]*liveGame
	closed bool
	// underWay counts running games, by the account that brought each into memory.
	underWay bulkhead.Quota[string]
}

// access is a device's claim to a side of a game.
type access struct {
	device  ledger.Device
	id      protocol.GameID
	side    protocol.Side
	genesis []byte // may be nil for a game that the arbiter holds
	live    bool   // an anchor, not an upload
}

func anchorAccess(device ledger.Device, m protocol.ToArbiter) access {
	if m.Game == (protocol.GameID{}) {
		m.Game = idOf(m.Genesis)
	}
	return access{device: device, id: m.Game, side: m.Side, genesis: m.Genesis, live: true}
}

func uploadAccess(device ledger.Device, report protocol.Report) (access, error) {
	genesis, err := protocol.ParseGenesis(report.Genesis)
	if err != nil {
		return access{}, refuse(http.StatusBadRequest, "the genesis: %v", err)
	}
	a := access{device: device, id: genesis.ID, genesis: genesis.Bytes}
	if genesis.Players[protocol.White].Device != device.Key {
		a.side = protocol.Black
	}
	return a, nil
}

func idOf(genesis []byte) protocol.GameID {
	hash := protocol.Sum(genesis)
	return protocol.GameID(hash[:])
}

// withGame calls act with the game locked, if the claim holds.
func (r *registry) withGame(ctx context.Context, a access, act func(*liveGame)) error {
	if a.side > protocol.Black {
		return refuse(http.StatusBadRequest, "side is 0 for White or 1 for Black, not %d", a.side)
	}
	g, err := r.lock(a.id)
	if err != nil {
		return err
	}
	defer g.mu.Unlock()
	if g.referee == nil {
		if err := r.load(ctx, g, a); err != nil {
			r.remove(g)
			return err
		}
	}
	switch {
	case g.referee.Game().Genesis().Players[a.side].Device != a.device.Key:
		return errNotYours
	case a.live && g.unanchorable != nil:
		return g.unanchorable
	case a.live && g.release == nil && !g.referee.Over():
		if g.release = r.underWay.Take(a.device.Account, r.cfg.Limits.Games, r.cfg.Limits.GamesPerAccount); g.release == nil {
			return tooMany("%q has %d games under way, which is the limit", a.device.Account, r.cfg.Limits.GamesPerAccount)
		}
	}
	defer g.refundIfSlow(a.side, time.Now())
	return g.contain(func() { act(g) })
}

// lock returns a game locked, with no referee if it was not in memory.
func (r *registry) lock(id protocol.GameID) (*liveGame, error) {
	for {
		r.mu.Lock()
		g, closed := r.games[id], r.closed
		if g == nil && !closed && len(r.games) < r.cfg.Limits.Games {
			g = &liveGame{registry: r, id: id}
			r.games[id] = g
		}
		r.mu.Unlock()
		switch {
		case closed:
			return nil, errStopping
		case g == nil:
			return nil, tooMany("the arbiter holds %d games, which is its limit", r.cfg.Limits.Games)
		}
		if g.mu.Lock(); !g.gone {
			return g, nil
		}
		g.mu.Unlock()
	}
}

// load replays nothing for a device that is no player.
func (r *registry) load(ctx context.Context, g *liveGame, a access) error {
	if !r.guard.gamesOpened.allow(a.device.Account) {
		return tooMany("%q opens more than %g games a second", a.device.Account, r.cfg.Limits.GamesOpened.PerSecond)
	}
	// The game may have left memory with its last steps still on their way to the disk.
	if err := r.committer.flush(ctx); err != nil {
		return err
	}
	filed, err := r.ledger.Case(a.id)
	switch {
	case errors.Is(err, ledger.ErrNoGame):
		return r.begin(g, a)
	case err != nil:
		return err
	case filed.Devices[a.side].Key != a.device.Key:
		return errNotYours
	}
	saved, err := r.ledger.Saved(a.id)
	if err != nil {
		return err
	}
	now, lost := r.clock.read()
	restored, err := referee.Restore(r.referee, saved, now)
	if err == nil {
		g.start(restored, filed.Ruling, lost)
	}
	return err
}

func (r *registry) begin(g *liveGame, a access) error {
	if a.genesis == nil {
		return errNotYours
	}
	genesis, err := protocol.ParseGenesis(a.genesis)
	switch {
	case err != nil:
		return refuse(http.StatusBadRequest, "the genesis: %v", err)
	case genesis.ID != a.id:
		return refuse(http.StatusBadRequest, "the genesis is that of game %s", genesis.ID)
	case genesis.Players[a.side].Device != a.device.Key:
		return errNotYours
	}
	if _, err := r.referee.Issuers().IssuerOf(genesis); err != nil {
		return refuse(http.StatusForbidden, "this arbiter takes only games in which it certified both players: %v", err)
	}
	opponent, err := r.ledger.Device(genesis.Players[a.side.Other()].Device)
	if err != nil {
		return err
	}
	if a.live && opponent.Revoked != 0 {
		return refuse(http.StatusForbidden, "the opponent's device was revoked, so this game gets no receipts and no rating")
	}
	now, lost := r.clock.read()
	g.start(referee.New(r.referee, genesis, now), ledger.Ruling{}, lost)
	if a.live {
		return g.unanchorable
	}
	return nil
}

// remove needs the game's lock.
func (r *registry) remove(g *liveGame) {
	g.retire()
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.games, g.id)
	if !r.closed { // the page keeps its boards through a restart
		r.hall.Hide(g.id)
	}
}

func (r *registry) all() []*liveGame {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Values(r.games))
}

// sweep passes over a game that is busy: it is not idle, and it looks for stalls itself.
func (r *registry) sweep() {
	now, lost := r.clock.read()
	for _, g := range r.all() {
		if !g.mu.TryLock() {
			continue
		}
		_ = g.contain(func() {
			switch {
			case g.gone || g.referee == nil:
			case g.idle(now):
				g.unload()
			case g.lost < lost:
				g.step(referee.Tick{})
			}
		})
		g.mu.Unlock()
	}
}

// close stores every game as it stands, and takes no more steps.
func (r *registry) close() {
	r.mu.Lock()
	r.closed = true
	r.mu.Unlock()
	for _, g := range r.all() {
		g.mu.Lock()
		if !g.gone && g.referee != nil {
			g.unload()
		}
		g.gone = true
		g.mu.Unlock()
	}
}
