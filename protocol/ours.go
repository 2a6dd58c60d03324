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
