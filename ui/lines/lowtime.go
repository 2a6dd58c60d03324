package lines

import (
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

// lastWarningAt is when a player who has been warned of low time is warned once more.
const lastWarningAt = 5 * clocks.Second

// warning is the last one given about our clock.
type warning struct {
	game protocol.GameID
	left clocks.Millis
}

// warnOfLowTime tells a player whose running clock has passed a mark. The channel
// says when the next mark is due, and is nil if none is.
func (s *Session) warnOfLowTime() <-chan time.Time {
	t := s.table()
	if !s.canMove() || !t.Ticking {
		return nil
	}
	left := t.Clock(t.Side, s.node.Now())
	for _, mark := range []clocks.Millis{view.LowTime(t.Genesis.Terms.Time.Initial), lastWarningAt} {
		switch {
		case s.warned.game == t.Genesis.ID && s.warned.left <= mark:
		case left > mark:
			return time.After((left - mark).Duration())
		default:
			s.warned = warning{t.Genesis.ID, left}
			s.say("low_time", "Low on time: "+spokenClock(left+clocks.Second/2)+".")
		}
	}
	return nil
}
