package server

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/arbiter/ratings"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// decision is the one event for a game's result. It comes once the ruling is
// durable, and again whenever later records or a report bear on it.
type decision struct {
	genesis *protocol.Genesis
	status  game.Status
	outcome protocol.Outcome
	changed bool // the result is the game's first, or another than before
	public  bool
}

// decided must not block: every game's receipts wait behind it.
func (s *Server) decided(d decision) {
	players := d.genesis.Players
	// The operator's terminal may be on the projector.
	if d.changed && d.public {
		s.log.Info("a game ended", "game", d.genesis.ID, "white", players[protocol.White].User, "black", players[protocol.Black].User,
			"state", d.status, "result", d.outcome.Result, "termination", d.outcome.Termination)
	}
	if d.changed {
		s.tellPlayers(d.genesis, api.Down{Decided: &d.genesis.ID})
	}
	s.events.gameDecided(d.genesis)
	if d.genesis.Terms.Rated {
		s.rater.add(d.genesis)
	}
}

func (s *Server) tellPlayers(genesis *protocol.Genesis, news api.Down) {
	message := encode(news)
	for _, player := range genesis.Players {
		for _, session := range s.sessions.of(player.Device) {
			session.send(message)
		}
	}
}

// rater holds the ratings, and the rated games that were decided since they were computed.
type rater struct {
	current atomic.Pointer[ratings.Ratings]
	due     chan struct{}

	mu      sync.Mutex
	decided map[protocol.GameID]*protocol.Genesis
}

func (r *rater) ratings() ratings.Ratings { return *r.current.Load() }

func (r *rater) add(genesis *protocol.Genesis) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.decided[genesis.ID] = genesis
	r.wake()
}

func (r *rater) wake() {
	select {
	case r.due <- struct{}{}:
	default:
	}
}

func (r *rater) take() (decided map[protocol.GameID]*protocol.Genesis) {
	r.mu.Lock()
	defer r.mu.Unlock()
	decided, r.decided = r.decided, map[protocol.GameID]*protocol.Genesis{}
	return decided
}

// keepRatings takes at most a twentieth of a processor, however long the history.
func (s *Server) keepRatings(ctx context.Context) {
	for {
		select {
		case <-s.rater.due:
		case <-time.After(time.Minute): // time alone ends the wait for a report
		case <-ctx.Done():
			return
		}
		began := time.Now()
		if err := s.rate(); err != nil {
			s.log.Error("can't compute the ratings", "err", err)
		}
		select {
		case <-time.After(20 * time.Since(began)):
		case <-ctx.Done():
		}
	}
}

// rate computes the ratings, and tells the lobby and the players of the games just decided.
func (s *Server) rate() error {
	decided := s.rater.take()
	all, changes, err := ratings.Compute(s.archive, ledger.Now(), slices.Collect(maps.Keys(decided))...)
	if err != nil {
		return err
	}
	s.rater.current.Store(&all)
	s.lobby.rate(all)
	for _, change := range changes {
		s.tellPlayers(decided[change.Game], api.Down{Rated: &change})
	}
	return nil
}
