package protocol

import (
	"crypto/sha256"
	"encoding/hex"

	"pawnterm/clocks"
)

// Side is a player's colour or, as the signer of a record, also the arbiter.
type Side uint8

// The three signers.
const (
	White Side = iota
	Black
	Arbiter
)

// Other is the opponent of a player.
func (s Side) Other() Side { return s ^ 1 }

func (s Side) String() string {
	switch s {
	case White:
		return "white"
	case Black:
		return "black"
	case Arbiter:
		return "arbiter"
	}
	return ""
}

// Seq counts one signer's records from 1; 0 means none.
type Seq uint32

// Hash is a SHA-256 digest.
type Hash [32]byte

// Sum is the protocol's H.
func Sum(data []byte) Hash { return sha256.Sum256(data) }

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// GameID is the first half of the genesis hash.
type GameID [16]byte

func (id GameID) String() string { return hex.EncodeToString(id[:]) }

// Op says what a record is. Up to MaxMoveCode it is a move code.
type Op uint8

// The ops of PawnTown's draft. OpLink is in ours.go.
const (
	MaxMoveCode       Op = 217
	OpResign          Op = 218
	OpDrawOffer       Op = 219
	OpDrawAccept      Op = 220
	OpDrawDecline     Op = 221
	OpTakebackOffer   Op = 222
	OpTakebackAccept  Op = 223
	OpTakebackDecline Op = 224
	OpAbort           Op = 225
	OpFlagged         Op = 226
	OpFlagClaim       Op = 227
	OpEnd             Op = 229
	OpAck             Op = 230
	OpDispute         Op = 231
	OpResume          Op = 232
	OpCancel          Op = 233
	OpVerdictFlag     Op = 240
	OpVerdictAbandon  Op = 241
	OpVerdictResult   Op = 242
)

// IsMove reports whether o is a move code.
func (o Op) IsMove() bool { return o <= MaxMoveCode }

// CancelReason is the argument of CANCEL.
type CancelReason uint8

// The two reasons to cancel.
const (
	CancelLeave        CancelReason = 1
	CancelOpponentGone CancelReason = 2
)

// Result is who won.
type Result uint8

// The results of PawnTown's draft. NoResult is in ours.go.
const (
	WhiteWins Result = 1
	BlackWins Result = 2
	Draw      Result = 3
)

// Termination is how a game ended; 0 while it has not.
type Termination uint8

// The terminations seen in PawnTown's examples. The others are in ours.go.
const (
	Checkmate Termination = 1
	Timeout   Termination = 3
	Agreement Termination = 11
	Abandoned Termination = 12
	Fork      Termination = 17
)

// Outcome is what END states.
type Outcome struct {
	Result      Result
	Termination Termination
}

// Mode is the part that an arbiter plays in a game.
type Mode uint8

// The modes.
const (
	Offline Mode = iota
	Hybrid
	Online
)

// ColorChoice is the colour that the challenger asks for.
type ColorChoice uint8

// The choices.
const (
	ColorRandom ColorChoice = iota
	ColorWhite
	ColorBlack
)

// TimeControl is each player's time.
type TimeControl struct {
	Initial, Increment clocks.Millis
}

// DisputeReason is the live check that a DISPUTE says has failed. Any value decodes.
type DisputeReason uint8

// The reasons to dispute.
const (
	LateAck   = DisputeReason(clocks.LateAck)
	EarlySend = DisputeReason(clocks.EarlySend)
	Future    = DisputeReason(clocks.Future)
	ClockRate = DisputeReason(clocks.ClockRate)
	Asymmetry = DisputeReason(clocks.Asymmetry)
)

// WinFor is the result by which a player wins.
func WinFor(s Side) Result { return WhiteWins + Result(s) }
