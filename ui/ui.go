// Package ui is pawnterm's screens. It turns the node's snapshots into frames,
// and keys and clicks into the node's commands. It never blocks the node.
package ui

import (
	"context"
	"errors"
	"time"

	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
	"pawnterm/ui/term"
	"pawnterm/ui/theme"
)

// Collection is the stored games. It is called off the loop that draws.
type Collection interface {
	// List returns at most limit games, newest first, after skipping offset. Each word of
	// the filter must match the opponent, the result or the opening.
	List(filter string, offset, limit int) (Page, error)
	// Replay checks a game's signatures and plays it through. It also returns
	// the side to show at the bottom.
	Replay(protocol.GameID) (*game.Game, protocol.Side, error)
}

// Page is a part of the collection.
type Page struct {
	Games []StoredGame
	Total int // that pass the filter
}

// StoredGame is a row of the games screen.
type StoredGame struct {
	ID      protocol.GameID
	Date    time.Time
	Players [2]string // by side
	Time    protocol.TimeControl
	Plies   int
	Status  game.Status
	Outcome protocol.Outcome
}

// Choice is the terms that a player picks in the lobby.
type Choice struct {
	Time  protocol.TimeControl
	Color protocol.ColorChoice
	Mode  protocol.Mode
	Rated bool
}

// Options is all that the screens are given.
type Options struct {
	// Node is nil if only Review or File is to be shown.
	Node       view.Device
	Collection Collection
	// Review opens that stored game first.
	Review *protocol.GameID
	File   *File

	// Choice is what the lobby starts with, and Terms adds the rules profile to one.
	Choice Choice
	Level  view.BotLevel // the computer's
	Terms  func(Choice) (protocol.Terms, error)
	// Analyst, if not nil, makes the engine that reviews a finished game.
	Analyst func() Analyst

	// Guest hides what only a device of one's own can do. Downloads is the URL of a guest's games, or "".
	Guest     bool
	Downloads string

	Themes    []theme.Theme // the first is used; nil is the built-in ones
	Pieces    theme.PieceStyle
	AutoQueen bool
	AutoEnter bool // a typed move is played as soon as it is complete
	Muted     bool // chat starts muted
	NoBell    bool
	NoMouse   bool
}

// Run shows the screens until the user quits, the device is done, or ctx ends.
// Only the first of these makes the device leave its game.
func Run(ctx context.Context, terminal term.Terminal, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	m := newModel(ctx, options)
	terminal.NoMouse = terminal.NoMouse || options.NoMouse
	err := term.Run(ctx, terminal, m)
	stop()
	m.engines.Wait()
	return errors.Join(err, m.failure)
}
