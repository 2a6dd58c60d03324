package event

import (
	"encoding/binary"
	"fmt"
	"strings"

	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Pairing is one game that the event has asked for, or a bye.
type Pairing struct {
	// Round is a Swiss's. In an arena it is one more than either player's last.
	Round   int
	Players [2]PlayerID // by side
	Ticket  Ticket
	Call    Call
	ByHand  Result // "" unless the organiser has given one
	// Game is read from the stored verdicts, so the result changes when they do.
	Game Game
}

// Game is the game that both players began with a pairing's ticket. It is zero until they have.
type Game struct {
	ID     protocol.GameID
	Status game.Status
	Result protocol.Result
}

// Call is what the arbiter has decided about a pairing that no game has settled.
type Call string

// The calls.
const (
	WhiteAbsent Call = "white_absent"
	BlackAbsent Call = "black_absent"
	BothAbsent  Call = "both_absent"
	Awaited     Call = "awaited"   // nothing has happened for a while, and the round still waits
	SetAside    Call = "set_aside" // the round no longer waits
)

var absent = [2]Call{protocol.White: WhiteAbsent, protocol.Black: BlackAbsent}

// State is how a pairing stands.
type State string

// The states. In the first three a round waits for it.
const (
	Waiting  State = "waiting"
	Playing  State = "playing"
	Stalled  State = "stalled"
	Played   State = "played"
	Bye      State = "bye"
	Forfeit  State = "forfeit"
	ByHand   State = "by_hand"
	NoResult State = "no_result"
)

// State lets a game's verdict outrank any call, since the players may have
// finished it where the arbiter could not hear them.
func (p Pairing) State() State {
	switch {
	case p.Players[protocol.Black] == Nobody:
		return Bye
	case p.ByHand != "":
		return ByHand
	case p.Game.Status == game.Final:
		return Played
	case p.Call == WhiteAbsent || p.Call == BlackAbsent || p.Call == BothAbsent:
		return Forfeit
	case p.Call == SetAside || p.Game.Status == game.Canceled || p.Game.Status == game.Disputed:
		return NoResult
	case p.Game.Status == "":
		return Waiting
	case p.Call == Awaited:
		return Stalled
	}
	return Playing
}

// Open reports whether the event still waits for the pairing's game.
func (p Pairing) Open() bool { return p.State().Open() }

// Open is true of the first three states.
func (s State) Open() bool { return s == Waiting || s == Playing || s == Stalled }

// NeedsOrganiser reports whether the pairing may never get a result but by hand.
func (p Pairing) NeedsOrganiser() bool {
	return p.State() == NoResult || p.Open() && p.Call == Awaited
}

// HasGame leaves out the game of a forfeit, in which at most one move was made.
func (p Pairing) HasGame() bool { return p.Game.Status != "" && p.State() != Forfeit }

// Has reports whether a player is one of the two.
func (p Pairing) Has(id PlayerID) bool {
	return p.Players[protocol.White] == id || p.Players[protocol.Black] == id
}

// SideOf is for a player that the pairing has.
func (p Pairing) SideOf(id PlayerID) protocol.Side {
	if p.Players[protocol.White] == id {
		return protocol.White
	}
	return protocol.Black
}

// Result is a pairing's, as PGN writes it.
type Result string

// The results.
const (
	WhiteWins Result = "1-0"
	BlackWins Result = "0-1"
	Draw      Result = "1/2-1/2"
	BothLose  Result = "0-0"
	Undecided Result = "*"
)

var resultPoints = map[Result][2]Points{WhiteWins: {Win, 0}, BlackWins: {0, Win}, Draw: {Half, Half}}

// Points are by side.
func (r Result) Points() [2]Points { return resultPoints[r] }

// Result is what the pairing counts as.
func (p Pairing) Result() Result {
	switch state := p.State(); {
	case state == ByHand:
		return p.ByHand
	case state == Played:
		return Result(p.Game.Result.String())
	case state == Bye || state == Forfeit && p.Call == BlackAbsent:
		return WhiteWins
	case state == Forfeit && p.Call == WhiteAbsent:
		return BlackWins
	case state == Forfeit:
		return BothLose
	}
	return Undecided
}

// ParseResult reads a result as people type it. "clear" is none.
func ParseResult(text string) (Result, error) {
	switch plain := Result(strings.NewReplacer(" ", "", "–", "-", ":", "-", "½", "1/2", "0.5", "1/2").Replace(strings.ToLower(text))); plain {
	case WhiteWins, BlackWins, Draw, BothLose:
		return plain, nil
	case "draw", "1/2":
		return Draw, nil
	case "clear":
		return "", nil
	}
	return "", fmt.Errorf("a result is 1-0, 0-1, 1/2-1/2 or 0-0, with White's points first, or clear; not %q", text)
}

// Ticket ties a game to its pairing: White begins its nonce with it, so the signed
// genesis says which pairing the game is for, whenever and however it reaches the arbiter.
// The colours are fixed, so the nonce has no toss to keep secret.
type Ticket int64

// Stamp puts the ticket into a fresh nonce.
func (t Ticket) Stamp(nonce protocol.Nonce) protocol.Nonce {
	binary.BigEndian.PutUint64(nonce[:], uint64(t)) //nolint:gosec // only the bits matter
	return nonce
}

// TicketOf is 0 for a game on terms that no event has.
func TicketOf(g *protocol.Genesis) Ticket {
	if t := g.Terms; t.Mode != protocol.Online || t.Color != protocol.ColorWhite || t.Differences() != nil {
		return 0
	}
	nonce := g.ChallengersNonce()
	return Ticket(binary.BigEndian.Uint64(nonce[:])) //nolint:gosec // only the bits matter
}
