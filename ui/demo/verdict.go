package demo

import (
	"strings"

	"pawnterm/internal/lab/drill"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
)

func (s *show) isFair() bool { return s.Name == drill.FairGame().Name }

// unexpected is false for a suggested lie, which has no expected outcome.
func (s *show) unexpected() bool { return !s.result.Pass && s.Expected != "" }

// headlines sum up what a drill observed. The first whose words occur in it is taken. A game
// with no result gets no cheer: the cheat did not win, but may have been spared a loss.
var headlines = [...]struct {
	words, text string
	tone        theme.Role
}{
	{"drawn", "No win", theme.Good},
	{"; canceled", "No win", theme.Good},
	{"the cheat loses", "Cheat loses", theme.Good},
	{"disputed", "Disputed", theme.Warn},
	{"canceled", "Canceled", theme.Warn},
	{"refused", "Refused", theme.Good},
	{"no effect", "No effect", theme.Good},
	{"void", "Void", theme.Good},
	{"within J", "Unnoticed", theme.Warn},
	{"both players see", "Caught", theme.Good},
}

// headline is the verdict in a word or two. The result must have been told.
func (s *show) headline() (string, canvas.Style) {
	bold := func(tone theme.Role) canvas.Style { return canvas.Style{Fg: tone, Bold: true} }
	switch {
	case s.unexpected():
		return "Unexpected", bold(theme.Bad)
	case s.isFair():
		return "Fair game", bold(theme.Good)
	case s.Residual:
		return "Only counted", bold(theme.Warn)
	}
	for _, h := range headlines {
		if strings.Contains(s.result.Observed, h.words) {
			return h.text, bold(h.tone)
		}
	}
	return "Held in check", bold(theme.Good)
}

// verdict is what the drill observed, and what it should have if that differs.
func (s *show) verdict() string {
	if s.unexpected() {
		return s.result.Observed + ". Expected: " + s.Expected
	}
	return s.result.Observed
}
