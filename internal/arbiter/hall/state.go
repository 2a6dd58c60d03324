package hall

import (
	"pawnterm/clocks"
	"pawnterm/protocol"
)

// How much of a large hall the page lists.
const (
	MaxBoards    = 12
	MaxStandings = 100
	MaxResults   = 50
)

// State is all that the page shows, as served at /state.json.
type State struct {
	Title       string `json:"title"`
	Fingerprint string `json:"fingerprint"`
	// Join is the address that players give to `pawnterm join`.
	Join string `json:"join"`
	// Playing counts the public games under way, also those beyond Boards.
	Playing   int        `json:"playing"`
	Boards    []Board    `json:"boards"`
	Standings []Standing `json:"standings"`
	Results   []Game     `json:"results"`
}

// Game is a public game's heading.
type Game struct {
	ID    protocol.GameID `json:"id"`
	White string          `json:"white"`
	Black string          `json:"black"`
	Time  string          `json:"time"`
	Rated bool            `json:"rated"`
	// Result and Termination are empty while the game goes on.
	Result      string `json:"result"`
	Termination string `json:"termination"`
}

// Board is a game as it stands.
type Board struct {
	Game
	FEN string `json:"fen"`
	// LastMove is in UCI and LastSAN as people write it, with its number.
	LastMove string `json:"last_move"`
	LastSAN  string `json:"last_san"`
	Check    bool   `json:"check"`
	// Clocks and Ratings are White's, then Black's. A rating of 0 is none.
	Clocks  [2]clocks.Millis `json:"clocks_ms"`
	Ratings [2]int           `json:"ratings"`
	// Ticking says that the clock of the side to move runs.
	Ticking bool `json:"ticking"`
}

// Standing is one account's line in the table.
type Standing struct {
	Name        string `json:"name"`
	Rating      int    `json:"rating"`
	Provisional bool   `json:"provisional"`
	Wins        int    `json:"wins"`
	Draws       int    `json:"draws"`
	Losses      int    `json:"losses"`
}
