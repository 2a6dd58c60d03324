package protocol

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"pawnterm/clocks"
)

// Speed is the class of a time control.
type Speed uint8

// The speeds.
const (
	Bullet Speed = iota
	Blitz
	Rapid
	Classical
)

func (s Speed) String() string { return nameOf([]string{"bullet", "blitz", "rapid", "classical"}, s) }

// Estimate is one player's time in a game of 40 moves.
func (tc TimeControl) Estimate() clocks.Millis { return tc.Initial + 40*tc.Increment }

// Speed classes tc by its estimate.
func (tc TimeControl) Speed() Speed {
	switch estimate := tc.Estimate(); {
	case estimate < 3*minute:
		return Bullet
	case estimate < 8*minute:
		return Blitz
	case estimate < 25*minute:
		return Rapid
	}
	return Classical
}

// String is "5+3" or, if the initial time is not whole minutes, "30s+0".
func (tc TimeControl) String() string {
	if tc.Initial%minute == 0 {
		return fmt.Sprintf("%d+%s", tc.Initial/minute, seconds(tc.Increment))
	}
	return seconds(tc.Initial) + "s+" + seconds(tc.Increment)
}

func seconds(ms clocks.Millis) string {
	return strconv.FormatFloat(float64(ms)/float64(clocks.Second), 'f', -1, 64)
}

// ParseTimeControl reads minutes+seconds, as in "5+3" or "0.5+0". Either part
// may name its unit ("30s+0", "1h+100ms"), and "5" alone has no increment.
func ParseTimeControl(text string) (TimeControl, error) {
	first, second, found := strings.Cut(strings.ToLower(text), "+")
	if !found {
		second = "0"
	}
	initial, okInitial := parseSpan(first, "m")
	increment, okIncrement := parseSpan(second, "s")
	switch {
	case !okInitial || !okIncrement:
		return TimeControl{}, fmt.Errorf("%q is not a time control: write minutes+seconds, such as 5+3 or 30s+0", text)
	case initialBounds.check("", int64(initial)) != nil:
		return TimeControl{}, fmt.Errorf("time control %q: the initial time must be from %s", text, initialBounds.spans())
	case incrementBounds.check("", int64(increment)) != nil:
		return TimeControl{}, fmt.Errorf("time control %q: the increment must be from %s", text, incrementBounds.spans())
	}
	return TimeControl{initial, increment}, nil
}

func parseSpan(text, unit string) (clocks.Millis, bool) {
	text = strings.TrimSpace(text)
	if strings.Trim(text, "0123456789.") == "" {
		text += unit
	}
	d, err := time.ParseDuration(text)
	return clocks.MillisOf(d.Round(time.Millisecond)), err == nil && text[0] != '+'
}

func (b bounds) spans() string {
	return fmt.Sprintf("%s s to %d hours", seconds(clocks.Millis(b.min)), b.max/hour)
}
