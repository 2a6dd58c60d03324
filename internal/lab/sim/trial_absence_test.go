package sim

import (
	"time"

	"pawnterm/protocol"
)

// absences is the truth about who could reach the arbiter when, kept apart from
// the referee, so that its verdicts can be held against it.
type absences struct {
	world *World
	wasUp bool // the arbiter, at the last poll
	away  map[*Host]bool
	// inSight is how long each host was away after leaving while the arbiter ran.
	inSight     map[*Host]time.Duration
	leftInSight map[*Host]bool
}

const absencePoll = 100 * time.Millisecond

func watchAbsences(w *World) *absences {
	a := &absences{world: w, away: map[*Host]bool{}, inSight: map[*Host]time.Duration{}, leftInSight: map[*Host]bool{}}
	w.After(0, a.poll)
	return a
}

func (a *absences) poll() {
	w := a.world
	w.After(absencePoll, a.poll)
	awake := func(h *Host) bool { return h.Running() && h.busyUntil < w.now+time.Second }
	direct := func(h *Host) bool { return awake(h) && w.Arbiter.reachable(h) }
	for i, h := range w.Hosts[:2] {
		opponent := w.Hosts[1-i]
		carried := awake(h) && direct(opponent) && h.reaches(opponent) && h.Table() != nil && h.Table().Link.Responsive
		away := !direct(h) && !carried
		if away && !a.away[h] {
			a.leftInSight[h] = w.Arbiter.up() || a.wasUp
		}
		if a.away[h] = away; away && a.leftInSight[h] {
			a.inSight[h] += absencePoll
		}
	}
	a.wasUp = w.Arbiter.up()
}

// seenToLeave reports whether the arbiter had cause to rule that a player had left.
func (a *absences) seenToLeave(player protocol.Cert, awayAfter time.Duration) bool {
	for h, away := range a.inSight {
		if h.Key.Public() == player.Device {
			return away > awayAfter/2
		}
	}
	return false
}
