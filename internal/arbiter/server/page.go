package server

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/hall"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/arbiter/ratings"
	"pawnterm/internal/files/pgn"
	"pawnterm/internal/store"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const maxNameCells = 40

// pageSource gives the page the public games, and nothing of the others.
type pageSource struct {
	*Server
	// downloading keeps strangers to one replay at a time.
	downloading sync.Mutex
}

func (p *pageSource) State() (hall.State, error) {
	rated := p.rater.ratings()
	state := hall.State{
		Title: p.cfg.Title, Join: p.cfg.Join, Fingerprint: p.referee.Key.Public().Fingerprint(),
		Standings: standings(rated), Results: []hall.Game{},
	}
	state.Boards, state.Playing = p.boards(rated)
	err := p.archive.PublicResults(hall.MaxResults, func(c ledger.Case) error {
		state.Results = append(state.Results, heading(c.Summary))
		return nil
	})
	return state, p.logged(err)
}

func (p *pageSource) logged(err error) error {
	if err != nil {
		p.log.Error("the page failed", "err", err)
	}
	return err
}

// publicView is a public game as it stood under its lock.
type publicView struct {
	summary store.Summary
	state   game.State
	loaded  clocks.Millis
	elapsed clocks.Millis
	ticking bool
}

// boards prefers games under way, then the longest-running, and shows them in
// the order of their start, so that none changes place on the screen.
func (p *pageSource) boards(rated ratings.Ratings) (boards []hall.Board, playing int) {
	now, _ := p.clock.read()
	var live, ended []*publicView
	for _, g := range p.registry.all() {
		switch e := g.publicView(now); {
		case e == nil:
		case e.state.Phase != game.Running:
			ended = append(ended, e)
		default:
			live = append(live, e)
		}
	}
	byStart := func(a, b *publicView) int {
		return cmp.Or(cmp.Compare(a.loaded, b.loaded), bytes.Compare(a.summary.Game[:], b.summary.Game[:]))
	}
	slices.SortFunc(live, byStart)
	slices.SortFunc(ended, func(a, b *publicView) int { return byStart(b, a) })
	shown := slices.Concat(live, ended)[:min(len(live)+len(ended), hall.MaxBoards)]
	slices.SortFunc(shown, byStart)
	boards = []hall.Board{}
	for _, e := range shown {
		boards = append(boards, e.board(rated))
	}
	return boards, len(live)
}

// publicView is nil unless the game is public.
func (g *liveGame) publicView(now clocks.Millis) *publicView {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.gone || g.referee == nil || !g.referee.Public() {
		return nil
	}
	e := &publicView{summary: store.Summarize(g.referee.Game()), state: g.referee.Game().State(), loaded: g.loaded}
	e.elapsed, e.ticking = g.referee.Elapsed(now)
	return e
}

func (e *publicView) board(rated ratings.Ratings) hall.Board {
	position := e.state.Position
	b := hall.Board{Game: heading(e.summary), FEN: position.FEN(), Check: position.InCheck(), Clocks: e.state.Clocks}
	if !e.state.TurnFree {
		b.Clocks[position.Turn()] -= e.elapsed
		b.Ticking = e.ticking
	}
	if ply, ok := e.state.LastPly(); ok {
		dots := [2]string{protocol.White: "…", protocol.Black: ". "}[position.Turn()]
		b.LastMove, b.LastSAN = ply.Move.UCI(), fmt.Sprint((position.Ply()+1)/2)+dots+ply.SAN
	}
	for side, name := range e.summary.Names {
		b.Clocks[side], b.Ratings[side] = max(b.Clocks[side], 0), rated[name].Rounded().Value
	}
	return b
}

func heading(s store.Summary) hall.Game {
	g := hall.Game{
		ID: s.Game, Time: s.Time.String(), Rated: s.Rated,
		White: protocol.Printable(s.Names[protocol.White], maxNameCells),
		Black: protocol.Printable(s.Names[protocol.Black], maxNameCells),
	}
	if s.Status != game.Pending {
		g.Result, g.Termination = s.Outcome.Result.String(), s.Outcome.Termination.String()
	}
	return g
}

func standings(rated ratings.Ratings) []hall.Standing {
	list := []hall.Standing{}
	for name, r := range rated {
		list = append(list, hall.Standing{
			Name: name, Rating: r.Rounded().Value, Provisional: r.Provisional(),
			Wins: r.Wins, Draws: r.Draws, Losses: r.Losses,
		})
	}
	slices.SortFunc(list, func(a, b hall.Standing) int {
		return cmp.Or(cmp.Compare(b.Rating, a.Rating), cmp.Compare(a.Name, b.Name))
	})
	return list[:min(len(list), hall.MaxStandings)]
}

func (p *pageSource) publicGame(id protocol.GameID) (*game.Game, ledger.Case, error) {
	filed, err := p.archive.Case(id)
	switch {
	case errors.Is(err, ledger.ErrNoGame) || err == nil && !filed.Public:
		return nil, filed, hall.ErrNoGame
	case err != nil:
		return nil, filed, p.logged(err)
	}
	p.downloading.Lock()
	defer p.downloading.Unlock()
	g, err := p.archive.Replay(id, p.referee.Key)
	return g, filed, p.logged(err)
}

func (p *pageSource) PGN(id protocol.GameID) ([]byte, error) {
	g, filed, err := p.publicGame(id)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = pgn.Write(&text, g, time.UnixMilli(int64(filed.Added)))
	return text.Bytes(), err
}

func (p *pageSource) Report(id protocol.GameID) ([]byte, error) {
	g, _, err := p.publicGame(id)
	if err != nil {
		return nil, err
	}
	return append(g.Report().JSON(), '\n'), nil
}
