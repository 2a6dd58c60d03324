package view

import (
	"errors"
	"fmt"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

// These are a player's words for why it did something, or refused to.

// Errors for a request that comes at the wrong time.
var (
	ErrOver          = errors.New("the game is over")
	ErrSuspended     = errors.New("the game is suspended: /resume to go on, or /decline to end it")
	ErrNotSuspended  = errors.New("the game is not suspended")
	ErrNoOffer       = errors.New("there is no offer to answer")
	ErrFlaggedByDate = errors.New("by this computer's date your time ran out: wait for your opponent, /resign, or quit and resume later")
)

// NotNow refuses a request whose record would be void.
func NotNow(why string) error { return fmt.Errorf("not now: %s", why) }

// Why a device signs nothing more.
const (
	RecordLimitReached = "The game has reached the limit on records."
	RestoredFromBackup = "This device once signed more of this game than it now holds, as after restoring a backup. " +
		"It signs nothing more here, so that it can't contradict itself."
)

// CannotSign is for any other cause.
func CannotSign(cause error) string {
	return fmt.Sprintf("This device can sign nothing more in this game: %v.", cause)
}

// Absence is what an opponent failed to do, as the words for it.
type Absence string

// The kinds of absence.
const (
	Silent            Absence = "was silent"
	NoAcknowledgement Absence = "left a record unacknowledged"
	OutOfTime         Absence = "was out of time, with no claim possible,"
)

// WaitedInVain says why the device gave up on its opponent.
func WaitedInVain(opponent string, what Absence, length clocks.Millis) string {
	return fmt.Sprintf("%s %s for %d s.", opponent, what, length/clocks.Second)
}

// TooMuchLag is for a game that was ended over its lag account.
func TooMuchLag(opponent string, unpaid clocks.Millis) string {
	return fmt.Sprintf("%s of waiting for %s ran on neither clock.", inSeconds(unpaid), opponent)
}

// ClocksDisagree is for a reboot that took longer by the opponent's clock than we can take on trust.
func ClocksDisagree(opponent string, by clocks.Millis) string {
	return fmt.Sprintf("By the clock of %s, your restart took %s longer. Move soon: until then you seem away.", opponent, inSeconds(by))
}

// FlaggedByDate is for a reboot that outlasted our clock, if the date is right.
func FlaggedByDate(opponent string) string {
	return fmt.Sprintf("By this computer's date, your time ran out. Waiting for %s to confirm it; /resign ends the game now.", opponent)
}

// FalseClaim is the proof against a flag claim.
func FalseClaim(opponent string, left clocks.Millis) string {
	return fmt.Sprintf("%s claimed your flag while your clock still had %d ms.", opponent, left)
}

// SuspensionUndone is for a late record that let our clock run unseen.
func SuspensionUndone(opponent string, by protocol.Op, lasted clocks.Millis) string {
	return fmt.Sprintf("A late %s from %s undid a suspension that had lasted %d ms, so the clocks can't be fair.", by, opponent, lasted)
}

// FailedCheck is what a live check has proved.
func FailedCheck(opponent string, proof clocks.Proof) string {
	format := map[clocks.Check]string{
		clocks.LateAck:   "%s dated an acknowledgement %d ms after answering a ping that followed the record; %d ms could be chance.",
		clocks.EarlySend: "%s dated a record %d ms before a ping or pong that it sent first; %d ms could be chance.",
		clocks.Future:    "%s dated a record at least %d ms after it had arrived here; %d ms could be chance.",
		clocks.ClockRate: "The clock of %s strayed at least %d ms further than the agreed rate allows; %d ms could be chance.",
		clocks.Asymmetry: "The records of %s all took at least %d ms longer than the slowest ping; %d ms is allowed.",
	}[proof.Check]
	return fmt.Sprintf(format, opponent, proof.Off, proof.Allowed)
}

// DisputedBy is for the opponent's DISPUTE.
func DisputedBy(opponent string, reason protocol.DisputeReason) string {
	return fmt.Sprintf("The device of %s signed a dispute, giving the reason %q.", opponent, reason)
}

// ArbiterRefused passes on an arbiter's refusal.
func ArbiterRefused(why string) string {
	return "The arbiter does not follow this game: " + protocol.Printable(why, protocol.MaxChat)
}

// ReceiptsOutOfOrder is for a gap or a branch in the chain of receipts.
func ReceiptsOutOfOrder(fault error) string {
	return "The arbiter's receipts are not in order: " + fault.Error()
}

// Arbitration is how a game stands with its arbiter.
type Arbitration uint8

// The states of arbitration.
const (
	ArbiterFine           Arbitration = iota // or the game has none
	WitnessLost                              // a hybrid game's, which costs nothing
	ArbiterLost                              // an online game's, which may rule that we have left
	ArbiterLostButCarried                    // the opponent's device passes our word on
	ArbiterAwaitsOpponent                    // after an outage, with the clocks stopped
)

// Describe says what that means to the player. verdictIn is 0 if no verdict is coming.
func (a Arbitration) Describe(opponent string, verdictIn clocks.Millis) string {
	switch {
	case a == WitnessLost:
		return "The arbiter can't be reached. The game goes on without it."
	case a == ArbiterLost && verdictIn > 0:
		return fmt.Sprintf("The arbiter can't be reached. If it still hears %s, it rules in %d s that you have left.", opponent, wholeSeconds(verdictIn))
	case a == ArbiterLost:
		return "The arbiter can't be reached. Trying again; you can still move."
	case a == ArbiterLostButCarried:
		return fmt.Sprintf("The arbiter can't be reached. You depend on the device of %s to pass your moves on.", opponent)
	case a == ArbiterAwaitsOpponent:
		return fmt.Sprintf("After an outage the arbiter waits for %s, with the clocks stopped. You can quit, and resume later.", opponent)
	}
	return "The arbiter follows the game again."
}

func inSeconds(length clocks.Millis) string {
	return fmt.Sprintf("%.1f s", length.Duration().Seconds())
}
