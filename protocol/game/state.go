package game

import (
	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// Phase says whether play goes on.
type Phase uint8

// The phases.
const (
	Running   Phase = iota
	Suspended       // the pause budget ran out; two RESUMEs undo that
	Ended
)

// Status is a game's standing, as a verdict names it.
type Status string

// The statuses.
const (
	Pending  Status = "pending"
	Final    Status = "final"
	Canceled Status = "canceled"
	Disputed Status = "disputed"
)

// Offer is an offer of a draw or a takeback.
type Offer struct {
	Stands bool
	By     protocol.Side
	Seq    protocol.Seq // an answer must have seen this record
}

// Ref names a record. The zero Ref, with Seq 0, names none.
type Ref struct {
	Signer protocol.Side
	Seq    protocol.Seq
	Op     protocol.Op
}

// Ply is a move on the board.
type Ply struct {
	Move     board.Move
	SAN      string
	Think    clocks.Millis    // as its player signed it; also for a free move
	Clocks   [2]clocks.Millis // after the move
	Position *board.Position  // after the move
	Record   Ref
}

// State is a game at one moment. It never changes, and is safe to share
// between goroutines. Arrays of two are indexed by side.
type State struct {
	Position *board.Position
	Clocks   [2]clocks.Millis // the mover's is as its turn began; below 0 only online
	Phase    Phase
	Outcome  protocol.Outcome // what an END must state
	EndedBy  Ref              // in a suspension, the ending that is held back, if any
	HeldBack protocol.Outcome // that ending's outcome
	Outranks bool             // the players' own ending has made the arbiter's verdicts void
	Ruled    bool             // the arbiter has given a valid verdict
	Closed   bool
	Forked   bool

	TurnGivenBy Ref // the move or TAKEBACK_ACCEPT; none for White's first turn
	TurnStarted bool
	TurnFree    bool
	TurnStart   clocks.Millis // on the mover's clock

	DrawOffer, TakebackOffer Offer
	EndStands, Resumed       [2]bool

	PauseLeft, J clocks.Millis
	Floors       [2]clocks.Millis // by sender
	Samples      [2]int           // in each window
	Settling     bool
	Settles      int // closed so far

	// Online games only.
	Quota       [2]clocks.Millis
	TurnStamped bool          // TurnGivenBy has a receipt
	TurnSince   clocks.Millis // the server's time in that receipt

	last *played
}

// Status is the game's standing.
func (s State) Status() Status {
	switch {
	case s.Phase == Running:
		return Pending
	case s.Outcome.Result != protocol.NoResult:
		return Final
	case s.Outcome.Termination == protocol.Disputed:
		return Disputed
	}
	return Canceled
}

// Plies lists the moves on the board in a new slice.
func (s State) Plies() []Ply {
	if s.last == nil {
		return nil
	}
	plies := make([]Ply, s.last.line.position.Ply())
	for p, i := s.last, len(plies)-1; p != nil; p, i = p.before, i-1 {
		plies[i] = p.ply()
	}
	return plies
}

// LastPly is the newest move on the board, if there is one.
func (s State) LastPly() (Ply, bool) {
	if s.last == nil {
		return Ply{}, false
	}
	return s.last.ply(), true
}

// LastThought is the Think of the newest move on the board, without the cost of naming the move.
func (s State) LastThought() clocks.Millis {
	if s.last == nil {
		return 0
	}
	return s.last.think
}

// FlagAt is the server's time at which the mover of an online game has used up
// its clock and its grace. It is false while no clock runs.
func (s State) FlagAt() (clocks.Millis, bool) {
	if s.Phase != Running || s.TurnFree || !s.TurnStamped {
		return 0, false
	}
	mover := s.Position.Turn()
	return s.TurnSince + s.Clocks[mover] + clocks.Grace(s.Quota[mover]), true
}
