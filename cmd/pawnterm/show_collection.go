package main

import (
	"time"

	"pawnterm/internal/store"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
	"pawnterm/ui"
)

// collection is a store as the screens see it.
type collection struct {
	read    func(func(*store.Store) error) error
	issuers func() (protocol.Issuers, error)
}

func (a *app) collection() collection {
	return collection{issuers: a.issuers, read: func(read func(*store.Store) error) error {
		games, err := a.storeToRead()
		if err != nil {
			return err
		}
		return read(games)
	}}
}

func (c collection) List(filter string, offset, limit int) (page ui.Page, err error) {
	var listed []store.Listed
	err = c.read(func(games *store.Store) (err error) {
		listed, page.Total, err = games.Search(store.Filter{Text: filter}, offset, limit)
		return err
	})
	for _, l := range listed {
		page.Games = append(page.Games, ui.StoredGame{
			ID: l.Game, Date: l.Added.Local(), Players: l.Names, Time: l.Time,
			Plies: l.Plies, Status: l.StatusAt(time.Now()), Outcome: l.Outcome,
		})
	}
	return page, err
}

func (c collection) Replay(id protocol.GameID) (replayed *game.Game, bottom protocol.Side, err error) {
	issuers, err := c.issuers()
	if err != nil {
		return nil, 0, err
	}
	err = c.read(func(games *store.Store) error {
		listed, err := games.Find(id.String())
		if err != nil {
			return err
		}
		if listed.Played[protocol.Black] && !listed.Played[protocol.White] {
			bottom = protocol.Black
		}
		replayed, err = games.Replay(id, issuers)
		return err
	})
	return replayed, bottom, err
}
