package server

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/hall"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/arbiter/ratings"
	"pawnterm/internal/files/pgn"
	"pawnterm/internal/view"
	"pawnterm/net"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// PageAddress is the page's URL for somebody on another machine, or "" if there is no page.
func (s *Server) PageAddress() string { return s.pageAddress }

func addressOfPage(cfg Config) string {
	if cfg.Page == nil {
		return ""
	}
	return "http://" + net.Reachable(cfg.Page.Addr().String(), "") + "/"
}

// page is all that is served on the page's port.
func (s *Server) page() http.Handler {
	routes := s.hall.Routes(s.pageAddress)
	for pattern, handler := range s.guestDoors.Pages {
		routes.Handle(pattern, handler)
	}
	return s.guard.byAddress(hall.Secure(routes))
}

// pageSource gives the page the public games, and nothing of the others.
type pageSource struct {
	*Server
	// downloading keeps strangers to one replay at a time.
	downloading sync.Mutex
}

func (p *pageSource) Now() clocks.Millis {
	now, _ := p.clock.read()
	return now
}

func (p *pageSource) Overview() (hall.Overview, error) {
	o := hall.Overview{Venue: p.venue(), Event: p.Event(), Standings: standings(p.rater.ratings()), Results: []hall.Game{}}
	results, err := p.archive.PublicResults(hall.MaxResults)
	for _, c := range results {
		o.Results = append(o.Results, heading(c.Summary))
	}
	return o, p.logged(err)
}

func (p *pageSource) venue() hall.Venue {
	venue := hall.Venue{
		Title: p.cfg.Title, Fingerprint: p.referee.Key.Public().Fingerprint(),
		Join: p.cfg.Join, Page: p.pageAddress, Invite: p.NeedsInvite(), SSH: p.guestDoors.SSH,
	}
	if p.guestDoors.Pages[view.PlayPath] != nil {
		venue.Play = view.PlayPath
	}
	return venue
}

func (p *pageSource) logged(err error) error {
	if err != nil {
		p.log.Error("the page failed", "err", err)
	}
	return err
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

func (p *pageSource) Board(id protocol.GameID) (hall.Board, error) {
	g, _, err := p.publicGame(id)
	if err != nil {
		return hall.Board{}, err
	}
	return boardOf(g, p.rater.ratings()), nil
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
