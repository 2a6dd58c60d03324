package api

import (
	"pawnterm/clocks"
	"pawnterm/internal/arbiter/event"
	"pawnterm/protocol"
)

// Entry is a program's part in the event. The first one on a connection, even an
// empty one, asks for EventStatus; each later one replaces it.
type Entry struct {
	// Event, unless 0, is the event whose games this program plays for its account.
	Event event.Number `json:"number,omitempty"`
	// Wish is event.Active to enter, or event.Paused. It is sent until the status shows it.
	Wish event.Status `json:"wish,omitempty"`
	// Busy says that the program is in a game that is not its pairing's.
	Busy bool `json:"busy,omitempty"`
	// PutAside is a game that the program no longer follows, as if its connection had ended.
	PutAside protocol.GameID `json:"put_aside,omitzero"`
}

// Leaders is how much of the standings a device is sent.
const Leaders = 10

// EventStatus is the event as it concerns one program. Number is 0 if there is none.
type EventStatus struct {
	Number    event.Number  `json:"number"`
	Name      string        `json:"name,omitempty"`
	Format    event.Format  `json:"format,omitempty"`
	Initial   clocks.Millis `json:"initial_ms,omitempty"`
	Increment clocks.Millis `json:"increment_ms,omitempty"`
	Rated     bool          `json:"rated,omitempty"`
	Grace     clocks.Millis `json:"grace_ms,omitempty"`
	Phase     event.Phase   `json:"state,omitempty"`
	Round     int           `json:"round,omitempty"`
	Rounds    int           `json:"rounds,omitempty"`
	TimeLeft  clocks.Millis `json:"left_ms,omitempty"`
	// Players counts those who have entered, and Boards the pairings that are open.
	Players int              `json:"players,omitempty"`
	Boards  int              `json:"boards,omitempty"`
	Leaders []event.Standing `json:"leaders,omitempty"`

	// You is the account's standing, and Pairing its newest. Each is zero if it has none.
	You     event.Standing `json:"you,omitzero"`
	Pairing Pairing        `json:"pairing,omitzero"`
	// Refusal says why this program does not play for the account, although it asked to.
	Refusal string `json:"refusal,omitempty"`
}

// Pairing is a pairing from one player's side.
type Pairing struct {
	Ticket   event.Ticket  `json:"ticket,string"`
	Round    int           `json:"round"`
	Side     protocol.Side `json:"side"`
	State    event.State   `json:"state"`
	Result   event.Result  `json:"result"`
	Opponent string        `json:"opponent"`
	// Member and Key are the opponent's program, while the game waits to begin and that is connected.
	Member   MemberID          `json:"member,omitempty"`
	Key      protocol.HexBytes `json:"key,omitempty"`
	StartsIn clocks.Millis     `json:"starts_in_ms,omitempty"`
	Game     protocol.GameID   `json:"game_id,omitzero"`
}
