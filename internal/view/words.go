package view

import (
	"fmt"
	"strconv"
	"strings"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// UsualTimes are the time controls that a lobby offers, fastest first.
func UsualTimes() (controls []protocol.TimeControl) {
	for _, usual := range [][2]clocks.Millis{{1, 0}, {2, 1}, {3, 0}, {3, 2}, {5, 0}, {5, 3}, {10, 0}, {15, 10}} {
		controls = append(controls, protocol.TimeControl{Initial: usual[0] * 60 * clocks.Second, Increment: usual[1] * clocks.Second})
	}
	return controls
}

// DescribeTerms is such as "3+2 blitz, rated, online".
func DescribeTerms(terms protocol.Terms) string {
	text := fmt.Sprintf("%s %s, ", terms.Time, terms.Time.Speed())
	if terms.Rated {
		text += "rated"
	} else {
		text += "casual"
	}
	if terms.Mode != protocol.Offline {
		text += ", " + terms.Mode.String()
	}
	return text
}

// Colour is what the challenger plays, or else the one challenged.
func (c *Challenge) Colour(challenger bool) string {
	switch {
	case c.Terms.Color == protocol.ColorRandom:
		return "a random colour"
	case c.Terms.Color == protocol.ColorWhite == challenger:
		return "white"
	}
	return "black"
}

// NeedsReading reports whether a challenge must not be accepted unread.
func (c *Challenge) NeedsReading() bool { return c.Trust == TrustChanged || len(c.Differences) > 0 }

// Progress says how far our own challenge has come.
func (c *Challenge) Progress() string {
	return map[Stage]string{
		Searching:  "Looking for " + c.Peer.Name + "...",
		Confirming: "Challenge " + c.Peer.Name + " all the same?",
		Waiting:    "Waiting for " + c.Peer.Name + " to answer...",
		Starting:   "Starting the game with " + c.Peer.Name + "...",
	}[c.Stage]
}

// Counted is such as "1 move" or "3 moves".
func Counted[N ~int | ~int64 | float64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// wholeSeconds rounds up, as a countdown does, and is never negative.
func wholeSeconds(left clocks.Millis) clocks.Millis {
	return (max(0, left) + clocks.Second - 1) / clocks.Second
}

// Points is such as "2½".
func Points(wins, draws int) string {
	text := strconv.Itoa(wins + draws/2)
	if draws%2 == 1 {
		return strings.TrimPrefix(text, "0") + "½"
	}
	return text
}

// Opponent is the other player's name.
func (v *Game) Opponent() string { return v.Name(v.Side.Other()) }

// Tally is the score against the opponent, or "" if there is none.
func (t *Table) Tally() string {
	if t.Score == (Score{}) {
		return ""
	}
	return fmt.Sprintf("Score: you %s, %s %s", Points(t.Score.Wins, t.Score.Draws), t.Opponent(), Points(t.Score.Losses, t.Score.Draws))
}

// Won reports whether we played the game and won it.
func (t *Table) Won() bool { return !t.Spectating && t.State.Outcome.Result == protocol.WinFor(t.Side) }

// Headline is the title of a result.
func (t *Table) Headline() string {
	switch result := t.State.Outcome.Result; {
	case t.State.Status() == game.Disputed:
		return "Disputed"
	case result == protocol.NoResult:
		return "Game over"
	case t.Spectating || result == protocol.Draw:
		return "Game over, " + result.String()
	case t.Won():
		return "You won, " + result.String()
	default:
		return "You lost, " + result.String()
	}
}

// Patience says when this device will stop waiting, and how long that is from now. It is "" if it never will.
func (t *Table) Patience(now clocks.Millis) (text string, left clocks.Millis) {
	if t.Link.GiveUpAt == 0 {
		return "", 0
	}
	left, what := max(0, t.Link.GiveUpAt-now), "The game is canceled"
	if mover := t.State.Position.Turn(); t.Ticking && t.Clock(mover, now) > 0 && t.Clock(mover, now) < left {
		if left, what = t.Clock(mover, now), t.Name(mover)+"'s flag falls"; !t.Spectating && t.MyTurn() {
			what = "Your flag falls"
		}
	}
	return fmt.Sprintf("%s in %d s.", what, wholeSeconds(left)), left
}

// ClocksAtEnd is both clocks at the instant now, if the game has just ended between two moves, and else nil.
// The records hold the mover's clock only as its turn began.
func (v *Game) ClocksAtEnd(before *Game, now clocks.Millis) *[2]clocks.Millis {
	if !before.Ticking || v.State.Phase != game.Ended || v.State.Outcome.Termination == protocol.Timeout {
		return nil
	}
	return &[2]clocks.Millis{before.Clock(protocol.White, now), before.Clock(protocol.Black, now)}
}
