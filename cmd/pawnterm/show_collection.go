package main

import (
	"time"

	"pawnterm/internal/store"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
	"pawnterm/ui"
)

// collection is the store as the screens see it.
type collection struct{ app *app }

func (c collection) List(filter string, offset, limit int) (page ui.Page, err error) {
	games, err := c.app.storeToRead()
	if err != nil {
		return page, err
	}
	listed, total, err := games.Search(store.Filter{Text: filter}, offset, limit)
	page.Total = total
	for _, l := range listed {
		page.Games = append(page.Games, ui.StoredGame{
			ID: l.Game, Date: l.Added.Local(), Players: l.Names, Time: l.Time,
			Plies: l.Plies, Status: l.StatusAt(time.Now()), Outcome: l.Outcome,
		})
	}
	return page, err
}

func (c collection) Replay(id protocol.GameID) (*game.Game, protocol.Side, error) {
	games, err := c.app.storeToRead()
	if err != nil {
		return nil, 0, err
	}
	issuers, err := c.app.issuers()
	if err != nil {
		return nil, 0, err
	}
	listed, err := games.Find(id.String())
	if err != nil {
		return nil, 0, err
	}
	bottom := protocol.White
	if listed.Played[protocol.Black] && !listed.Played[protocol.White] {
		bottom = protocol.Black
	}
	replayed, err := games.Replay(id, issuers)
	return replayed, bottom, err
}
