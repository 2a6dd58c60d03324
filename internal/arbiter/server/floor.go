package server

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"pawnterm/internal/arbiter/referee"
	"pawnterm/internal/store"
	"pawnterm/protocol"
)

// floor holds the games that are in memory. The others come back from the
// ledger when a player asks, which is also all there is to a restart.
// A table's lock is taken before the floor's.
type floor struct {
	*Server

	mu     sync.Mutex
	tables map[protocol.GameID]*table
	closed bool
	// underWay counts running games, by the account that brought each into memory.
	underWay tally[string]
}

// visit is a device's claim to a side of a game.
type visit struct {
	device  store.Device
	id      protocol.GameID
	side    protocol.Side
	genesis []byte // may be nil for a game that the arbiter holds
	live    bool   // an anchor, not an upload
}

func anchorVisit(device store.Device, m protocol.ToArbiter) visit {
	if m.Game == (protocol.GameID{}) {
		m.Game = idOf(m.Genesis)
	}
	return visit{device: device, id: m.Game, side: m.Side, genesis: m.Genesis, live: true}
}

func uploadVisit(device store.Device, report protocol.Report) (visit, error) {
	genesis, err := protocol.ParseGenesis(report.Genesis)
	if err != nil {
		return visit{}, refuse(http.StatusBadRequest, "the genesis: %v", err)
	}
	v := visit{device: device, id: genesis.ID, genesis: genesis.Bytes}
	if genesis.Players[protocol.White].Device != device.Key {
		v.side = protocol.Black
	}
	return v, nil
}

func idOf(genesis []byte) protocol.GameID {
	hash := protocol.Sum(genesis)
	return protocol.GameID(hash[:])
}

// visit calls act with the game's table locked, if the claim holds.
func (f *floor) visit(ctx context.Context, v visit, act func(*table)) error {
	if v.side > protocol.Black {
		return refuse(http.StatusBadRequest, "side is 0 for White or 1 for Black, not %d", v.side)
	}
	t, err := f.lock(v.id)
	if err != nil {
		return err
	}
	defer t.mu.Unlock()
	if t.referee == nil {
		if err := f.load(ctx, t, v); err != nil {
			f.remove(t)
			return err
		}
	}
	switch {
	case t.referee.Game().Genesis().Players[v.side].Device != v.device.Key:
		return errNotYours
	case v.live && t.unanchorable != nil:
		return t.unanchorable
	case v.live && t.leave == nil && !t.referee.Over():
		if t.leave = f.underWay.take(v.device.Account, f.cfg.Limits.Games, f.cfg.Limits.GamesPerAccount); t.leave == nil {
			return tooMany("%q has %d games under way, which is the limit", v.device.Account, f.cfg.Limits.GamesPerAccount)
		}
	}
	defer t.refundIfSlow(v.side, time.Now())
	act(t)
	return nil
}

// lock returns a game's table, which is empty if the game was not in memory.
func (f *floor) lock(id protocol.GameID) (*table, error) {
	for {
		f.mu.Lock()
		t, closed := f.tables[id], f.closed
		if t == nil && !closed && len(f.tables) < f.cfg.Limits.Games {
			t = &table{floor: f, id: id}
			f.tables[id] = t
		}
		f.mu.Unlock()
		switch {
		case closed:
			return nil, errStopping
		case t == nil:
			return nil, tooMany("the arbiter holds %d games, which is its limit", f.cfg.Limits.Games)
		}
		if t.mu.Lock(); !t.gone {
			return t, nil
		}
		t.mu.Unlock()
	}
}

// load replays nothing for a device that is no player.
func (f *floor) load(ctx context.Context, t *table, v visit) error {
	if !f.guard.gamesOpened.allow(v.device.Account) {
		return tooMany("%q opens more than %g games a second", v.device.Account, f.cfg.Limits.GamesOpened.PerSecond)
	}
	// The game may have left memory with its last steps still on their way to the disk.
	if err := f.clerk.flush(ctx); err != nil {
		return err
	}
	filed, err := f.ledger.Case(v.id)
	switch {
	case errors.Is(err, store.ErrNoGame):
		return f.begin(t, v)
	case err != nil:
		return err
	case filed.Devices[v.side].Key != v.device.Key:
		return errNotYours
	}
	saved, err := f.ledger.Saved(v.id)
	if err != nil {
		return err
	}
	now, lost := f.pulse.read()
	r, err := referee.Restore(f.referee, saved, now)
	if err == nil {
		t.seat(r, filed.Ruling, lost)
	}
	return err
}

func (f *floor) begin(t *table, v visit) error {
	if v.genesis == nil {
		return errNotYours
	}
	genesis, err := protocol.ParseGenesis(v.genesis)
	switch {
	case err != nil:
		return refuse(http.StatusBadRequest, "the genesis: %v", err)
	case genesis.ID != v.id:
		return refuse(http.StatusBadRequest, "the genesis is that of game %s", genesis.ID)
	case genesis.Players[v.side].Device != v.device.Key:
		return errNotYours
	}
	opponent, err := f.ledger.Device(genesis.Players[v.side.Other()].Device)
	if err != nil {
		return err
	}
	if v.live && opponent.Revoked != 0 {
		return refuse(http.StatusForbidden, "the opponent's device was revoked, so this game gets no receipts and no rating")
	}
	now, lost := f.pulse.read()
	t.seat(referee.New(f.referee, genesis, now), store.Ruling{}, lost)
	if v.live {
		return t.unanchorable
	}
	return nil
}

// remove needs the table's lock.
func (f *floor) remove(t *table) {
	t.retire()
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.tables, t.id)
}

func (f *floor) all() []*table {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Collect(maps.Values(f.tables))
}

// sweep passes over a table that is busy: it is not idle, and it looks for stalls itself.
func (f *floor) sweep() {
	now, lost := f.pulse.read()
	for _, t := range f.all() {
		if !t.mu.TryLock() {
			continue
		}
		switch {
		case t.gone || t.referee == nil:
		case t.idle(now):
			t.shelve()
		case t.lost < lost:
			t.step(referee.Tick{})
		}
		t.mu.Unlock()
	}
}

// close stores every game as it stands, and takes no more steps.
func (f *floor) close() {
	f.mu.Lock()
	f.closed = true
	f.mu.Unlock()
	for _, t := range f.all() {
		t.mu.Lock()
		if !t.gone && t.referee != nil {
			t.shelve()
		}
		t.gone = true
		t.mu.Unlock()
	}
}
