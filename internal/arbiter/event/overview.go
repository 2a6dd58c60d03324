package event

import (
	"strconv"
	"time"

	"pawnterm/protocol"
)

// Format is how an event pairs its players.
type Format string

// The formats.
const (
	Arena Format = "arena"
	Swiss Format = "swiss"
)

// Phase is how far an event has come.
type Phase string

// The phases, in their order.
const (
	Open      Phase = "open" // players enter, and wait for the organiser to start
	Running   Phase = "running"
	Finishing Phase = "finishing" // nobody is paired any more; the last games go on
	Over      Phase = "over"
)

// Points are counted in halves, and read as 2.5.
type Points int

// What a game is worth.
const (
	Half Points = 1
	Win  Points = 2
)

func (p Points) String() string { return strconv.FormatFloat(float64(p)/float64(Win), 'f', -1, 64) }

// MarshalJSON writes a number such as 2.5.
func (p Points) MarshalJSON() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalJSON reads a number such as 2.5.
func (p *Points) UnmarshalJSON(text []byte) error {
	value, err := strconv.ParseFloat(string(text), 64)
	*p = Points(value * float64(Win))
	return err
}

// Overview is an event as onlookers see it. Its names are other people's text.
type Overview struct {
	Name   string `json:"name"`
	Format Format `json:"format"`
	Time   string `json:"time"`
	Rated  bool   `json:"rated"`
	Phase  Phase  `json:"state"`
	// Round and Rounds are a Swiss's. Round is 0 before the first.
	Round  int `json:"round,omitempty"`
	Rounds int `json:"rounds,omitempty"`
	// Minutes and Ends are an arena's. Ends is zero until it starts, and moves on by the arbiter's downtime.
	Minutes int       `json:"minutes,omitempty"`
	Ends    time.Time `json:"ends,omitzero"`
	// Standings are best first; once the event is over, the first three ranks are its podium.
	Standings []Standing `json:"standings"`
	// Games are the event's games that have begun and have no result yet.
	Games []protocol.GameID `json:"games,omitempty"`
	// Undecided counts the games that are stalled or were left with no result, and wait for the organiser.
	Undecided int `json:"undecided,omitempty"`
}

// Standing is one player's line in the table.
type Standing struct {
	// Rank is shared by players whom no tie-break parts.
	Rank   int    `json:"rank"`
	Name   string `json:"name"`
	Points Points `json:"points"`
	// Games counts those played to a result, so neither byes nor forfeits.
	Games    int    `json:"games"`
	Wins     int    `json:"wins"`
	Draws    int    `json:"draws"`
	Losses   int    `json:"losses"`
	Buchholz Points `json:"buchholz"`
	Status   Status `json:"status"`
}

// Status says whether a player is to be paired.
type Status string

// The statuses of a player who has entered.
const (
	Active    Status = "active"
	Paused    Status = "paused" // by its own wish, or after a no-show; it may enter again
	Withdrawn Status = "withdrawn"
)
