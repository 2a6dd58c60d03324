// Package view is what any front end sees and says: snapshots of a device, the
// commands that it takes, and the words for both.
package view

import (
	"pawnterm/clocks"
	"pawnterm/keys"
	"pawnterm/protocol"
)

// Snapshot is all that a screen shows. It never changes once published, and a
// screen may skip snapshots. Every string in it is safe to print.
type Snapshot struct {
	Me         Identity
	Addr       string // where this device listens
	Reachable  string // Addr as somebody on another machine would type it
	WebSocket  string // the ws:// address at which an app can reach this device, or ""
	LANHint    string // why the LAN may seem empty, if the system gives a reason
	Discovery  bool   // other players are found by themselves
	Joined     bool   // this device has an arbiter, so hybrid, online and rated games are open to it
	ArbiterUp  bool   // and that arbiter answers now
	Public     bool   // others may watch our next games, if the opponent agrees
	Rating     Rating // ours
	RatingMove int    // by how much it last changed in this run, or 0
	Peers      []Peer // sorted by name
	Unfinished []Unfinished
	Incoming   []Challenge // oldest first
	Outgoing   *Challenge  // ours, from the search for the peer until the answer
	Table      *Table      // the game on screen; nil in the lobby
	Event      *Event      // the arbiter's tournament, or nil
	Finished   int         // games that this process has played to their end
	Notices    []Notice    // the latest few, oldest first
	Faults     []Fault     // likewise
	// Trouble lasts until it is mended: the disk is full, and the game waits.
	Trouble string
}

// Identity is a device.
type Identity struct {
	Name string
	Key  keys.Public
}

// Trust is what this device remembers of a name.
type Trust uint8

// The kinds of trust.
const (
	TrustNew     Trust = iota // never played this name
	TrustKnown                // the same key as before
	TrustChanged              // a known name with another key: never accepted automatically
)

// Peer is another player on the LAN or in the arbiter's lobby.
type Peer struct {
	Identity
	ID      string   // for ChallengePeer and Watch; lasts while the peer runs
	Addrs   []string // on the LAN; none if it is reached only through the arbiter
	Trust   Trust
	Playing bool
	Public  bool // its game can be watched
	Member  bool // it is in the lobby of our arbiter, so an online game is possible now
	Rating  Rating
	Score   Score
}

// Rating is a member's rating at our arbiter.
type Rating struct {
	Value       int  // 0 is none, or not known
	Provisional bool // it rests on few games
}

// Unfinished is a stored game that this device can go on with.
type Unfinished struct {
	Game     protocol.GameID
	Side     protocol.Side
	Name     string // ours in that game
	Opponent string
	Time     protocol.TimeControl
	Plies    int
}

// ChallengeID names a challenge while it is open.
type ChallengeID uint32

// Stage is how far a challenge has come.
type Stage uint8

// The stages.
const (
	Searching  Stage = iota // ours: the peer is not reached yet
	Confirming              // ours: the peer's key has changed; AcceptChallenge sends it anyway
	Waiting                 // for the answer of the one challenged
	Starting                // accepted; the game is about to start
)

// Challenge is an offer of a game, ours or theirs.
type Challenge struct {
	ID          ChallengeID
	Peer        Identity // while Searching, Name is what the user asked for
	Addr        string
	Relayed     bool // through the arbiter
	Trust       Trust
	Terms       protocol.Terms // Terms.Color is the challenger's
	Differences []string       // from whitepawn/1
	RoundTrip   clocks.Millis  // 0 is "under 1 ms"
	Stage       Stage
	Rematch     bool // with the opponent at the table, on the same terms, colours swapped
	Crossed     bool // theirs, while ours to the same player is open: show this one, or both would wait
}

// Table is a game that this device plays or watches.
type Table struct {
	Game
	Spectating bool
	Solo       bool // against the session's own opponent; challenges still arrive, and accepting one leaves this game
	InEvent    bool // the arbiter's event called for it
	Spectators int
	Chat       []ChatLine // the latest 100, oldest first; empty of the opponent's lines while muted
	Muted      bool
	Score      Score
	// Ratings is ours before and after this game, once the arbiter has rated it.
	Ratings *RatingChange
}

// RatingChange is what one game did to a rating.
type RatingChange struct{ Before, After Rating }

// Score is ours against one opponent over all stored games. It takes in the game
// at the table a moment after that is done.
type Score struct {
	Wins, Draws, Losses int
}

// ChatLine is one line of chat.
type ChatLine struct {
	Number int // counts up through the life of the process
	Mine   bool
	Text   string
}

// NoticeKind says what a Notice is about.
type NoticeKind uint8

// The kinds of notice.
const (
	NoticeInfo   NoticeKind = iota
	NoticeError             // something went wrong, and the program goes on
	NoticeFailed            // our challenge or Watch came to nothing: declined, or the peer was not reached
)

// Notice is news that no command is waiting for.
type Notice struct {
	Number int // counts up through the life of the process
	Kind   NoticeKind
	Text   string
}
