package guest

import (
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/bulkhead"
	"pawnterm/internal/view"
)

// Limits bound what guests can make the host do. docs/guests.md lists them.
type Limits struct {
	// Seats is how many guests may have a session at once.
	Seats int
	// Idle is how long a guest may give no command, and Away how long a seat waits without
	// a connection. Neither holds while a clock runs in a game against a person.
	Idle, Away time.Duration

	InputBytes, Commands, Reads bulkhead.Rate // of one guest; Reads are of its stored games
	// These are the fractions of one processor that all the bots get together, and all reading of stored games.
	BotShare, ReadShare float64

	// StoredGuests is how many guests' games are kept, each in up to StoredBytes.
	StoredGuests int
	StoredBytes  int64
	// A guest's games are kept for KeptFor after its last visit, or KeptAtLeast if others need the room.
	KeptFor, KeptAtLeast time.Duration
}

// DefaultLimits suit a conference's hall on a laptop.
func DefaultLimits() Limits {
	const day = 24 * time.Hour
	return Limits{
		Seats: 200, Idle: 30 * time.Minute, Away: time.Minute,
		// A dragged mouse sends up to a thousand ssh packets a second.
		InputBytes: bulkhead.Rate{PerSecond: 64 << 10, Burst: 256 << 10},
		Commands:   bulkhead.Rate{PerSecond: 20, Burst: 60}, Reads: bulkhead.Rate{PerSecond: 10, Burst: 60},
		BotShare: 0.5, ReadShare: 0.2,
		StoredGuests: 2000, StoredBytes: 8 << 20, KeptFor: 30 * day, KeptAtLeast: day,
	}
}

const (
	botMoveTime clocks.Millis = 200
	botPace     clocks.Millis = 400
)

// The refusals that front ends only pass on.
const (
	ErrFull      view.GuestRefusal = "Sorry, the hall is full. Please try again in a few minutes."
	ErrClosed    view.GuestRefusal = "The hall has closed. Thank you for playing."
	ErrBroken    view.GuestRefusal = "Sorry, something failed here. Come back, and your game will go on."
	ErrTooFast   view.GuestRefusal = "That was too much at once. Please slow down a little."
	ErrNoRoom    view.GuestRefusal = "Your games have filled the room that a guest gets. Please download them, and install pawnterm to play on."
	ErrNotListed view.GuestRefusal = "A guest can play and watch only those in the lobby."
	ErrNotChess  view.GuestRefusal = "Sorry, a guest can't do that."
)
