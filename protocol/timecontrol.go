package protocol

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"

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

// ParseTimeControl reads minutes+seconds as people write them: "5+3", "5|3", "5 3", "½+0", "0,5+0" or
// "1:30+1". Either part may name its unit ("30s+0", "3 min + 2 sec"), and "5" alone has no increment.
func ParseTimeControl(text string) (TimeControl, error) {
	first, second := splitTimeControl(strings.ToLower(strings.TrimSpace(width.Fold.String(text))))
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

func splitTimeControl(text string) (initial, increment string) {
	if at := strings.IndexAny(text, "+|"); at >= 0 {
		return text[:at], text[at+1:]
	}
	words := strings.Fields(text)
	if last := len(words) - 1; last > 0 && strings.Trim(words[last], "0123456789") == "" {
		return strings.Join(words[:last], " "), words[last]
	}
	// "5,3" and "5m 3s" could each be one span or two.
	if strings.Contains(text, ",") && !strings.HasPrefix(text, "0,") || len(words) > 1 && strings.ContainsAny(strings.Join(words[1:], ""), "0123456789") {
		return "", ""
	}
	return text, "0"
}

// spanWords rewrites a span for time.ParseDuration. Longer words come first.
var spanWords = strings.NewReplacer(
	"hours", "h", "hour", "h", "hrs", "h", "hr", "h", "minutes", "m", "minute", "m", "mins", "m", "min.", "m", "min", "m",
	"seconds", "s", "second", "s", "secs", "s", "sec.", "s", "sec", "s", "sek.", "s", "sek", "s",
	"'", "m", "’", "m", "′", "m", `"`, "s", "”", "s", "″", "s", ",", ".", "½", ".5", "¼", ".25", "¾", ".75",
)

func parseSpan(text, unit string) (clocks.Millis, bool) {
	words := strings.Fields(text)
	if len(words) == 2 && strings.IndexAny(words[1], "hms") == 0 { // "3 min"
		words = []string{words[0] + words[1]}
	}
	text = strings.Join(words, " ")
	text = spanWords.Replace(cmp.Or(map[string]string{"1/2": "½", "1/4": "¼", "3/4": "¾"}[text], text))
	lastUnit := strings.LastIndexAny(text, "hm")
	switch parts := strings.Split(text, ":"); {
	case len(parts) == 2 && isSexagesimal(parts[1]):
		text = parts[0] + "m" + parts[1] + "s"
	case len(parts) == 3 && isSexagesimal(parts[1]) && isSexagesimal(parts[2]):
		text = parts[0] + "h" + parts[1] + "m" + parts[2] + "s"
	case lastUnit > 0 && isSexagesimal(text[lastUnit+1:]): // "1h30"
		text += map[byte]string{'h': "m", 'm': "s"}[text[lastUnit]]
	case strings.Trim(text, "0123456789.") == "":
		text += unit
	}
	d, err := time.ParseDuration(text)
	return clocks.MillisOf(d.Round(time.Millisecond)), err == nil && text[0] != '+'
}

func isSexagesimal(text string) bool { return len(text) == 2 && text >= "00" && text <= "59" }

func (b bounds) spans() string {
	return fmt.Sprintf("%s s to %d hours", seconds(clocks.Millis(b.min)), b.max/hour)
}
