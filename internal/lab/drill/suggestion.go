package drill

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"pawnterm/clocks"
	"pawnterm/protocol/board"
)

const (
	// suggestedAfter is how many moves each side has made when a suggested cheat is tried.
	suggestedAfter = 2
	longestLie     = 60 * second
)

// SuggestionBoard is the position in which a suggested cheat is tried, and the move that the cheat plays first.
func SuggestionBoard() (*board.Position, board.Move) {
	position := board.Start()
	for range 2 * suggestedAfter {
		position, _ = position.After(choose(position, "", false))
	}
	return position, choose(position, "", false)
}

// Suggested is the cheat that someone names: a second move to send in place of the first,
// or a length of time to date a move early by. A bare number is milliseconds.
func Suggested(text string) (Drill, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return Drill{}, errors.New("type a move, such as Nxe5, or a time, such as 20 ms or 3 s")
	}
	length := strings.NewReplacer(" ", "", ",", ".").Replace(strings.ToLower(text))
	if _, err := strconv.ParseFloat(length, 64); err == nil {
		length += "ms"
	}
	if lie, err := time.ParseDuration(length); err == nil {
		return suggestedLie(clocks.MillisOf(lie))
	}
	position, first := SuggestionBoard()
	second, err := position.Parse(text)
	switch {
	case err != nil:
		return Drill{}, err
	case second == first:
		return Drill{}, fmt.Errorf("%s is the first move; sending it again is only a resend", position.SAN(first))
	}
	d, _ := Find("second-thoughts")
	d.Name, d.Title = "suggested-move", "Your second move"
	d.Trick = fmt.Sprintf("The cheat plays %s, and then sends %s under the same number.", position.SAN(first), position.SAN(second))
	d.script = func(s *stage) string {
		s.begin(setup{})
		s.play(suggestedAfter)
		other := s.signOn(s.twin(), second)
		s.move()
		s.wait(s.setup.think / 2)
		s.say("%s has played %s. It sends %s, also as record %d.", s.cheat(), position.SAN(first), position.SAN(second), other.Seq)
		s.sendForged(other.Record)
		return s.conclusion()
	}
	return d, nil
}

// suggestedLie expects no outcome: that is what the room wants to find out.
func suggestedLie(lie clocks.Millis) (Drill, error) {
	if lie < 1 || lie > longestLie {
		return Drill{}, fmt.Errorf("a lie can be from 1 ms to %s", seconds(longestLie))
	}
	return Drill{
		Name: "suggested-lie", Title: "Your lie about time",
		Trick: fmt.Sprintf("The cheat dates a move %d ms before it sends it.", lie),
		Why:   "A lie within J passes for delay on the way. A larger one is paid from the pause budget, or is proved by a ping that the cheat sent in between.",
		script: func(s *stage) string {
			s.begin(setup{wary: true})
			s.play(suggestedAfter)
			s.think()
			s.lies.NoHeartbeats = true
			move, before := s.draftOf(s.planned()), s.state().PauseLeft
			s.wait(lie)
			s.signDraft(move)
			s.awaitAnswer()
			s.say("%s has dated the move %d ms early.", s.cheat(), lie)
			if s.verdict() != goesOn {
				return s.conclusion()
			}
			if paid := before - s.state().PauseLeft; paid > 0 {
				return fmt.Sprintf("no ping fell in between, and %d ms came out of the pause budget", paid)
			}
			return "it passes for delay, within J"
		},
	}, nil
}
