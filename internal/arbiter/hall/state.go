package hall

import (
	"bytes"
	"cmp"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/event"
	"pawnterm/protocol"
)

// How much of a long history the page lists.
const (
	MaxStandings = 1000
	MaxResults   = 50
)

// State is all that the page shows, as served at /state.json.
type State struct {
	Overview
	// Playing counts the games under way. Boards also has those that just ended.
	Playing int     `json:"playing"`
	Boards  []Board `json:"boards"`
}

// Overview is all but the boards.
type Overview struct {
	Venue
	Event     *event.Overview `json:"event"`
	Standings []Standing      `json:"standings"`
	Results   []Game          `json:"results"`
}

// Venue says where the hall is and how to take part.
type Venue struct {
	Title       string `json:"title"`
	Fingerprint string `json:"fingerprint"`
	// Join is the address that players give to `pawnterm join`, and Page the page's own.
	Join string `json:"join"`
	Page string `json:"page"`
	// Invite says that joining takes a code. The code itself is never shown.
	Invite bool `json:"invite"`
	// SSH is a command and Play a link by which a guest can play, if one can.
	SSH  string `json:"ssh,omitempty"`
	Play string `json:"play,omitempty"`
}

// Game is a public game's heading.
type Game struct {
	ID    protocol.GameID `json:"id"`
	White string          `json:"white"`
	Black string          `json:"black"`
	Time  string          `json:"time"`
	// Rated is false for a game that ended with no result, whatever its terms.
	Rated bool `json:"rated"`
	// These three are empty while the game goes on. Ending is a sentence.
	Result      string `json:"result"`
	Termination string `json:"termination"`
	Ending      string `json:"ending"`
}

// Board is a game as it stands.
type Board struct {
	Game
	// Began orders the boards, and is the same after a restart.
	Began clocks.Millis `json:"began_ms"`
	FEN   string        `json:"fen"`
	// LastMove is in UCI and LastSAN as people write it, with its number.
	LastMove string `json:"last_move"`
	LastSAN  string `json:"last_san"`
	Check    bool   `json:"check"`
	// Clocks and Ratings are White's, then Black's. A rating of 0 is none.
	Clocks  [2]clocks.Millis `json:"clocks_ms"`
	Ratings [2]int           `json:"ratings"`
	// Ticking says that the clock of Turn has run since Since, by Source.Now.
	Ticking bool          `json:"ticking"`
	Turn    protocol.Side `json:"-"`
	Since   clocks.Millis `json:"-"`
}

// at is the board with its clocks as they read now.
func (b Board) at(now clocks.Millis) Board {
	if b.Ticking {
		b.Clocks[b.Turn] -= max(now-b.Since, 0)
	}
	b.Clocks = [2]clocks.Millis{max(b.Clocks[0], 0), max(b.Clocks[1], 0)}
	return b
}

func byStart(a, b Board) int {
	return cmp.Or(cmp.Compare(a.Began, b.Began), bytes.Compare(a.ID[:], b.ID[:]))
}

// Standing is one account's line in the table of ratings.
type Standing struct {
	Name        string `json:"name"`
	Rating      int    `json:"rating"`
	Provisional bool   `json:"provisional"`
	Wins        int    `json:"wins"`
	Draws       int    `json:"draws"`
	Losses      int    `json:"losses"`
}
