package view

import (
	"cmp"
	"fmt"

	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Ending says in one sentence how the game ended, and is "" while it runs.
func (v *Game) Ending() string {
	s := &v.State
	switch won := s.Outcome.Result == protocol.WhiteWins || s.Outcome.Result == protocol.BlackWins; {
	case s.Phase == game.Running:
		return ""
	case !won && s.Forked:
		return "Disputed, with no result: both players signed two versions of the game."
	case !won && s.Phase == game.Suspended && s.EndStands == [2]bool{}:
		return v.suspension()
	}
	return OutcomeInWords(s.Outcome, v.Name(protocol.White), v.Name(protocol.Black))
}

// OutcomeInWords says in one sentence who won, if anybody did, and how.
func OutcomeInWords(o protocol.Outcome, white, black string) string {
	switch o.Result {
	case protocol.WhiteWins:
		return winInWords(o.Termination, white, black)
	case protocol.BlackWins:
		return winInWords(o.Termination, black, white)
	default:
		return cmp.Or(noWinnerInWords[o.Termination], fmt.Sprintf("The game is over (%s).", o.Termination))
	}
}

func (v *Game) suspension() string {
	why := "The game is suspended after a delay."
	if v.Asked {
		why = fmt.Sprintf("The game is suspended: %s of waiting for %s ran on neither clock. A bad link does that, and so would a cheat.",
			inSeconds(v.Link.Unpaid), v.Opponent())
	}
	if v.State.EndedBy.Seq != 0 {
		why += " If you go on, its ending stands."
	}
	return why
}

func winInWords(how protocol.Termination, winner, loser string) string {
	switch how {
	case protocol.Checkmate:
		return fmt.Sprintf("%s wins by checkmate.", winner)
	case protocol.Resignation:
		return fmt.Sprintf("%s wins: %s resigned.", winner, loser)
	case protocol.Timeout:
		return fmt.Sprintf("%s wins on time.", winner)
	case protocol.Abandoned:
		return fmt.Sprintf("%s wins: %s abandoned the game.", winner, loser)
	case protocol.Fork:
		return fmt.Sprintf("%s wins: %s signed two versions of the game.", winner, loser)
	default:
		return fmt.Sprintf("%s wins (%s).", winner, how)
	}
}

var noWinnerInWords = map[protocol.Termination]string{
	protocol.Agreement:            "Draw by agreement.",
	protocol.Stalemate:            "Draw by stalemate.",
	protocol.InsufficientMaterial: "Draw: neither side can mate.",
	protocol.Threefold:            "Draw by threefold repetition.",
	protocol.FiftyMoves:           "Draw by the fifty-move rule.",
	protocol.BothResigned:         "Draw: both players resigned at once.",
	protocol.Timeout:              "Draw: time ran out, but the other side cannot mate.",
	protocol.Abandoned:            "Draw: a player left the game.",
	protocol.Aborted:              "The game was aborted, with no result.",
	protocol.Left:                 "Canceled, with no result: a player left.",
	protocol.OpponentGone:         "Canceled, with no result: a player stopped answering.",
	protocol.Outage:               "Canceled, with no result: play was not resumed after an outage.",
	protocol.Disputed:             "Disputed, with no result.",
}

// LeavingCosts says what quitting now would do to the game.
func (v *Game) LeavingCosts() string {
	terms := v.Genesis.Terms
	rule := terms.Profile.LeaveOffline
	if terms.Mode != protocol.Offline {
		rule = terms.Profile.LeaveWithArbiter
	}
	switch {
	case v.CanPutAside && (terms.Mode == protocol.Hybrid || terms.Mode == protocol.Online && !v.Link.Arbiter):
		return "Quitting leaves the game open to resume. If the arbiter is still running, it may rule that you have left."
	case v.CanPutAside:
		return "Quitting puts the game aside. You can resume it later."
	case v.State.Phase == game.Ended:
		return "The game is over; leaving costs nothing."
	case v.State.Phase == game.Suspended:
		return "Leaving cancels the suspended game, with no result."
	case rule == protocol.LeaveLoses && v.State.Position.CanMate(v.Side.Other()):
		return "Leaving loses the game."
	case rule == protocol.LeaveCancels:
		return "Leaving cancels the game, with no result. The record shows that you left."
	default:
		return "Leaving ends the game in a draw."
	}
}
