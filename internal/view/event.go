package view

import (
	"fmt"
	"strings"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

// EnterEvent enters the arbiter's event, or ends a pause. From then on its games start by themselves.
type EnterEvent struct{}

// PauseEvent keeps us from later pairings.
type PauseEvent struct{}

func (EnterEvent) isCommand() {}
func (PauseEvent) isCommand() {}

// Event is the arbiter's tournament, as it concerns this device. Its instants are device time.
type Event struct {
	Number int
	Name   string
	Format string // "arena" or "swiss"
	Time   protocol.TimeControl
	Rated  bool
	Phase  EventPhase

	Round, Rounds int           // a Swiss's
	TimeLeft      clocks.Millis // an arena's, until it runs
	EndsAt        clocks.Millis // and while it does
	// Grace is the time for a first move.
	Grace clocks.Millis

	Players, Boards int // who have entered; games that are not over
	Leaders         []Standing

	Part Part
	You  Standing // Rank is 0 until the account has entered
	// Pairing is our newest, or nil.
	Pairing *Pairing
}

// EventPhase is how far an event has come.
type EventPhase string

// The phases.
const (
	EventOpen      EventPhase = "open"
	EventRunning   EventPhase = "running"
	EventFinishing EventPhase = "finishing"
	EventOver      EventPhase = "over"
)

// Part is this program's part in an event.
type Part string

// The parts.
const (
	Outside   Part = "outside"
	Entering  Part = "entering" // the arbiter has not answered yet
	Entered   Part = "active"
	Paused    Part = "paused"
	Withdrawn Part = "withdrawn"
)

// Standing is a line of an event's table.
type Standing struct {
	Rank   int     `json:"rank"`
	Name   string  `json:"name"`
	Points float64 `json:"points"`
	Games  int     `json:"games"`
}

// Pairing is a game that the event has given us, or a bye.
type Pairing struct {
	Round    int
	Side     protocol.Side
	Opponent string // "" for a bye
	State    PairingState
	Result   string
	StartsAt clocks.Millis
	Game     protocol.GameID // zero until it has begun
}

// PairingState is how a pairing stands.
type PairingState string

// The states that have words of their own.
const (
	PairingWaiting  PairingState = "waiting"
	PairingPlaying  PairingState = "playing"
	PairingStalled  PairingState = "stalled"
	PairingBye      PairingState = "bye"
	PairingForfeit  PairingState = "forfeit"
	PairingByHand   PairingState = "by_hand"
	PairingNoResult PairingState = "no_result"
)

// Inside reports whether this program plays the event's games. e may be nil.
func (e *Event) Inside() bool { return e != nil && e.Part != Outside }

// CanEnter reports whether EnterEvent would change anything. e may be nil.
func (e *Event) CanEnter() bool {
	if e == nil {
		return false
	}
	pairs := e.Phase == EventOpen || e.Phase == EventRunning
	return e.Part == Paused && pairs || e.Part == Outside && (pairs || e.Phase == EventFinishing && e.You.Rank != 0)
}

// CanPause is the same for PauseEvent.
func (e *Event) CanPause() bool {
	return e != nil && e.Part == Entered && (e.Phase == EventOpen || e.Phase == EventRunning)
}

// Next is the pairing whose game is about to start, or nil.
func (e *Event) Next() *Pairing {
	if e.Inside() && e.Pairing != nil && e.Pairing.State == PairingWaiting {
		return e.Pairing
	}
	return nil
}

// Kind is such as "Swiss, 3+2, rated".
func (e *Event) Kind() string {
	kind := "Arena, "
	if e.Rounds > 0 {
		kind = "Swiss, "
	}
	if kind += e.Time.String(); e.Rated {
		kind += ", rated"
	}
	return kind
}

// Progress is the round or the time left.
func (e *Event) Progress(now clocks.Millis) string {
	switch {
	case e.Phase == EventOver:
		return "over"
	case e.Phase == EventFinishing:
		return "last games"
	case e.Rounds > 0 && e.Round > 0:
		return fmt.Sprintf("round %d of %d", e.Round, e.Rounds)
	case e.Rounds > 0:
		return Counted(e.Rounds, "round")
	case e.Phase == EventOpen:
		return Counted(int(e.TimeLeft/(60*clocks.Second)), "minute")
	}
	left := wholeSeconds(e.EndsAt - now)
	return fmt.Sprintf("%d:%02d left", left/60, left%60)
}

// Rank says where we stand, and is "" before there is anything to say.
func (e *Event) Rank() string {
	if e.You.Rank == 0 || e.Phase == EventOpen {
		return ""
	}
	return fmt.Sprintf("Your rank: %d of %d, %s.", e.You.Rank, e.Players, Counted(e.You.Points, "point"))
}

// Prospect says what comes next for us, but for how to enter.
func (e *Event) Prospect(now clocks.Millis) string {
	p := e.Pairing
	switch {
	case e.Phase == EventOver:
		return e.winners()
	case e.Next() != nil && now < p.StartsAt:
		return fmt.Sprintf("You play %s against %s in %d s.", p.Side, p.Opponent, wholeSeconds(p.StartsAt-now))
	case e.Next() != nil:
		return "Waiting for " + p.Opponent + " to appear."
	case p != nil && (p.State == PairingPlaying || p.State == PairingStalled || p.State == PairingWaiting):
		return "You have a game against " + p.Opponent + "."
	case e.Part == Outside:
		return Counted(e.Players, "player") + " so far."
	case e.Part == Entering:
		return "Entering..."
	case e.Part == Withdrawn:
		return "The organiser has withdrawn you."
	case e.Phase == EventFinishing:
		return "Waiting for " + Counted(e.Boards, "game") + " to end."
	case e.Part == Paused:
		return "You are paused, and get no games."
	case e.Phase == EventOpen:
		return "You are in. Waiting for the organiser to start."
	case e.Rounds == 0:
		return "Waiting for an opponent."
	case e.Boards > 0:
		return "Waiting for " + Counted(e.Boards, "game") + " to end."
	case e.Round == e.Rounds:
		return "Waiting for the final standings."
	}
	return "Waiting for the next round."
}

// FirstMoveWarning is for a player whose first move in an event's game is due.
func (e *Event) FirstMoveWarning() string {
	return fmt.Sprintf("You have %d s for your first move, or you forfeit.", e.Grace/clocks.Second)
}

// ChallengeWarning says what accepting a challenge may cost while the event pairs us, and is "" otherwise. e may be nil.
func (e *Event) ChallengeWarning() string {
	if !e.CanPause() {
		return ""
	}
	return "You are in " + e.Name + ". If it pairs you during this game, you may forfeit there."
}

// PairedWarning says what the game at t costs while the event's game waits for us, and is "" otherwise. Both may be nil.
func (e *Event) PairedWarning(t *Table) string {
	if e.Next() == nil || t == nil || t.Done || t.InEvent || t.Spectating || t.Solo {
		return ""
	}
	return "You are paired with " + e.Pairing.Opponent + ". End this game soon, or you forfeit that one."
}

func (e *Event) winners() string {
	var names []string
	for _, s := range e.Leaders {
		if s.Rank == 1 && s.Points > 0 {
			names = append(names, s.Name)
		}
	}
	switch len(names) {
	case 0:
		return "Nobody has scored."
	case 1:
		return names[0] + " wins the event."
	}
	return strings.Join(names, ", ") + " share first place."
}

// Remark explains a pairing that no game has settled, and is "" for any other. p may be nil.
func (p *Pairing) Remark() string {
	switch {
	case p == nil:
		return ""
	case p.State == PairingBye:
		return fmt.Sprintf("Round %d is your bye, which is worth a point.", p.Round)
	case p.State == PairingForfeit && p.Result == protocol.WinFor(p.Side).String():
		return "You win by forfeit against " + p.Opponent + "."
	case p.State == PairingForfeit:
		return "You forfeited the game against " + p.Opponent + "."
	case p.State == PairingByHand:
		return "The organiser has scored your game against " + p.Opponent + " " + p.Result + "."
	case p.State == PairingNoResult:
		return "Your game against " + p.Opponent + " has no result. The organiser can give it one."
	case p.State == PairingStalled:
		return "Your game against " + p.Opponent + " stands still. The organiser has been told."
	}
	return ""
}
