package protocol

// This file holds every constant that PawnTown's draft leaves open. Another
// implementation may have chosen differently; docs/interop.md lists them.

// OpLink says that the signer's records take another path from now on.
const OpLink Op = 234

// NoResult is "*".
const NoResult Result = 0

// The terminations that the draft gives no number.
const (
	Resignation Termination = 128 + iota
	Stalemate
	InsufficientMaterial
	Threefold
	FiftyMoves
	BothResigned
	Aborted
	Left
	OpponentGone
	Outage
	Disputed
)

// SelfIssued is the key_id of a certificate that its own device key signed.
const SelfIssued KeyID = 0

// The tags in front of what a device signs besides PawnTown's messages.
const (
	HeartbeatTag  = "PTBEAT01"
	CheckpointTag = "PTCHKP01"
)

// Version is the version of the frames, which HELLO states.
const Version uint8 = 1

// FrameType is the first byte of a frame.
type FrameType uint8

// The frames of a link.
const (
	TypeHello FrameType = iota + 1
	TypeChallenge
	TypeAccept
	TypeStart
	TypeDecline
	TypeHave
	TypeRecord
	TypePing
	TypePong
	TypeHeartbeat
	TypeHead
	TypeReceipt
	TypeChat
	TypeEcho
	TypeEchoReply
	TypeWatch
	TypeGenesis
	TypeNonce
	TypeCheckpoint

	// FirstOptionalType and those above it are ignored by a peer that lacks them.
	FirstOptionalType FrameType = 128
	// TypeFault is far from the first optional types, which other extensions would take.
	TypeFault FrameType = 250
)

// DeclineReason says why a challenge or another request is turned down.
type DeclineReason uint8

// The reasons to decline. Other values decode too.
const (
	DeclinedByPlayer DeclineReason = iota + 1
	DeclinedBusy
	DeclinedTerms
	DeclinedKey
	DeclinedWithdrawn
	DeclinedNoGame
	DeclinedPrivate
)

// havePublic is the bit of HAVE's flags that allows spectators.
const havePublic = 1 << 0

// Limits on what comes from outside.
const (
	// MaxFrame bounds a frame in bytes. The largest real one, a GENESIS with
	// three names of 255 bytes, takes under 1,500.
	MaxFrame = 2048
	// MaxChat bounds the text of a CHAT or a DECLINE in bytes.
	MaxChat = 500
	// MaxName bounds the name that this device gives itself, in bytes. Other
	// people's certificates may use all the 255 that the format allows.
	MaxName = 64
	// MaxRecords bounds one signer's chain, at about 3,000 moves and their ACKs.
	// The time that a hostile game can take to replay grows with its square.
	MaxRecords = 6000
	// MaxReportEntries bounds all the lists of a report together.
	MaxReportEntries = 4 * MaxRecords
	// MaxReportBytes bounds a report file.
	MaxReportBytes = 32 << 20
)

// bounds is an inclusive range.
type bounds struct{ min, max int64 }

const (
	minute = 60 * 1000
	hour   = 60 * minute
	day    = 24 * hour
)

// The time controls that a game may start with. A stored game may have any.
var (
	initialBounds   = bounds{1000, 7 * day}
	incrementBounds = bounds{0, day}
)

// profileRules holds the profile's keys, from 1. A game starts only within
// play. A stored game is judged within replay, which keeps the arithmetic from
// overflowing and the windows small.
var profileRules = [profileKeys]struct {
	name         string
	play, replay bounds
}{
	{"j_min_ms", bounds{0, minute}, bounds{0, maxU32}},
	{"j_rtt_mult", bounds{0, 100}, bounds{0, 1000}},
	{"sample_window", bounds{1, 1024}, bounds{1, 1024}},
	{"pause_budget_ms", bounds{0, 7 * day}, bounds{0, maxU32}},
	{"ping_interval_ms", bounds{10, minute}, bounds{0, maxU32}},
	{"rate_tolerance_ppm", bounds{1, 1_000_000}, bounds{0, maxU32}},
	{"checkpoint_interval_ms", bounds{100, day}, bounds{0, maxU32}},
	{"away_after_ms", bounds{100, 7 * day}, bounds{0, maxU32}},
	{"leave_with_arbiter", bounds{0, 2}, bounds{0, 2}},
	{"leave_offline", bounds{0, 2}, bounds{0, 2}},
	{"free_first_moves", bounds{0, 1}, bounds{0, maxU32}},
	{"takebacks", bounds{0, 1}, bounds{0, maxU32}},
	{"report_wait_days", bounds{0, 3650}, bounds{0, 36500}},
	{"link_settle", bounds{0, 1024}, bounds{0, 1024}},
}

// The compact form begins with CompactMagic and two digits of its version.
const (
	CompactMagic = "PTGAME"
	compactTag   = CompactMagic + "01"
)
