package view

import (
	"slices"

	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Changes is what happened between two snapshots, however many were skipped between them.
type Changes struct {
	Challenges []Challenge // that have arrived
	Outgoing   *Challenge  // ours, if it is new or has reached another stage
	Notices    []Notice
	Faults     []Fault
	Trouble    bool // began or ended

	// The rest is about the later snapshot's table.
	NewGame   bool       // the moves that it already has are not in Plies
	TakenBack int        // plies that left the board, before Plies came
	Plies     []game.Ply // that were played
	Offers    []OfferChange
	Link      bool       // the opponent began or ceased to answer
	Phase     bool       // the game was suspended, resumed or ended, or its outcome changed
	Chat      []ChatLine // the opponent's
	Done      bool       // the device has just finished with the game
}

// Moved reports whether the position has changed.
func (c *Changes) Moved() bool { return c.TakenBack > 0 || len(c.Plies) > 0 }

// OfferKind is what is offered, as the word for it.
type OfferKind string

// The kinds of offer.
const (
	DrawOffer     OfferKind = "draw"
	TakebackOffer OfferKind = "takeback"
)

// OfferChange is an offer that was made or, if it no longer Stands, was declined or has lapsed.
type OfferChange struct {
	Kind   OfferKind
	By     protocol.Side
	Stands bool
}

// Diff compares two snapshots of one device.
func Diff(before, after *Snapshot) Changes {
	c := Changes{
		Challenges: added(before.Incoming, after.Incoming, func(c Challenge) ChallengeID { return c.ID }),
		Notices:    added(before.Notices, after.Notices, func(n Notice) Notice { return n }),
		Faults:     added(before.Faults, after.Faults, func(f Fault) int { return f.Number }),
		Trouble:    (before.Trouble == "") != (after.Trouble == ""),
	}
	if was, is := before.Outgoing, after.Outgoing; is != nil && (was == nil || was.ID != is.ID || was.Stage != is.Stage) {
		c.Outgoing = is
	}
	if after.Table != nil {
		c.compareTables(before.Table, after.Table)
	}
	return c
}

// added is the items of after whose id is not in before.
func added[T any, ID comparable](before, after []T, id func(T) ID) (items []T) {
	for _, item := range after {
		if !slices.ContainsFunc(before, func(old T) bool { return id(old) == id(item) }) {
			items = append(items, item)
		}
	}
	return items
}

func (c *Changes) compareTables(was, is *Table) {
	for _, line := range is.Chat {
		if !line.Mine && was != nil && (len(was.Chat) == 0 || line.Number > was.Chat[len(was.Chat)-1].Number) {
			c.Chat = append(c.Chat, line)
		}
	}
	if c.NewGame = was == nil || was.Genesis.ID != is.Genesis.ID; c.NewGame {
		was = &Table{}
	} else if was.State.Position != is.State.Position {
		c.compareMoves(&was.State, &is.State)
	}
	c.compareOffers(DrawOffer, was.State.DrawOffer, is.State.DrawOffer, is)
	c.compareOffers(TakebackOffer, was.State.TakebackOffer, is.State.TakebackOffer, is)
	c.Link = was.Link.Responsive != is.Link.Responsive
	c.Phase = was.State.Phase != is.State.Phase || is.State.Phase == game.Ended && was.State.Outcome != is.State.Outcome
	c.Done = is.Done && !was.Done
}

func (c *Changes) compareMoves(was, is *game.State) {
	if ply, ok := is.LastPly(); ok && is.Position.Parent() == was.Position {
		c.Plies = []game.Ply{ply}
		return
	}
	old, plies, same := was.Plies(), is.Plies(), 0
	for same < min(len(old), len(plies)) && old[same].Move == plies[same].Move {
		same++
	}
	c.TakenBack, c.Plies = len(old)-same, plies[same:]
}

func (c *Changes) compareOffers(kind OfferKind, was, is game.Offer, t *Table) {
	switch {
	case is.Stands && is != was:
		c.Offers = append(c.Offers, OfferChange{kind, is.By, true})
	case was.Stands && !is.Stands && t.State.Phase == game.Running && c.TakenBack == 0:
		c.Offers = append(c.Offers, OfferChange{kind, was.By, false})
	}
}
