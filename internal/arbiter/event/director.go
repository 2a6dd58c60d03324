package event

import (
	"slices"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

const (
	// Countdown is the time from a pairing to the start of its game.
	Countdown = 5 * clocks.Second
	// roundBreak lets the last game of a round be signed by both, which can still change its verdict.
	roundBreak = 2 * clocks.Second
	// stalledAfter is longer than it takes a hall to connect again.
	stalledAfter = 10 * clocks.Second
	// saveEvery is the most time that a crash gives back to an arena.
	saveEvery = 5 * clocks.Second
)

// Presence is what the arbiter hears of a player.
type Presence uint8

// The kinds of presence.
const (
	Away  Presence = iota
	Busy           // connected, and in a game that is not its pairing's
	Ready          // for its pairing's game, or in it
)

// Clock is how a game under way stands. The zero value is a game that nobody is connected to.
type Clock struct {
	Running bool // false while an outage has stopped it
	Plies   int
}

// Hall is what the arbiter sees at one moment.
type Hall struct {
	Players []Presence // by PlayerID
	Clocks  map[protocol.GameID]Clock
}

// hears reports whether the arbiter hears so many that it can't be the one who is cut off.
func (h Hall) hears(e *Event) bool {
	active := e.active()
	return 2*len(slices.DeleteFunc(slices.Clone(active), func(id PlayerID) bool { return h.Players[id] == Away })) >= len(active)
}

// Director moves one event on as time passes. It holds only how long it has waited
// for what, and none of that is stored: after a restart every wait begins anew.
type Director struct {
	waits   map[Ticket]*wait
	away    map[PlayerID]clocks.Millis
	idle    clocks.Millis // since a Swiss round's last game
	unsaved clocks.Millis // of an arena's time
}

// wait is about one open pairing.
type wait struct {
	age    clocks.Millis
	absent [2]clocks.Millis
	// still is how long the game has not begun, or its clock has been as it is.
	// heard is the part of that in which the arbiter was surely not cut off.
	clock        Clock
	begun        bool
	still, heard clocks.Millis
}

// NewDirector has waited for nothing yet.
func NewDirector() *Director {
	return &Director{waits: map[Ticket]*wait{}, away: map[PlayerID]clocks.Millis{}}
}

// StartsIn is what is left of a pairing's countdown.
func (d *Director) StartsIn(t Ticket) clocks.Millis {
	if w := d.waits[t]; w != nil {
		return max(0, Countdown-w.age)
	}
	return Countdown
}

// TimeLeft is an arena's, more exactly than is stored.
func (d *Director) TimeLeft(e *Event) clocks.Millis { return max(0, e.TimeLeft()-d.unsaved) }

// Advance changes e by what has come due in the time passed, which leaves out the arbiter's own stalls.
func (d *Director) Advance(e *Event, passed clocks.Millis, hall Hall) {
	if e.Phase != Running && e.Phase != Finishing {
		return
	}
	hears, waits := hall.hears(e), map[Ticket]*wait{}
	for i := range e.Pairings {
		if p := &e.Pairings[i]; p.Open() {
			if waits[p.Ticket] = d.waits[p.Ticket]; waits[p.Ticket] == nil {
				waits[p.Ticket] = &wait{}
			}
			waits[p.Ticket].watch(e, p, passed, hall, hears)
		}
	}
	d.waits = waits
	switch {
	case e.Phase == Finishing || len(e.Pairings) >= MaxPairings:
		e.finish()
	case e.Format == Arena:
		d.runArena(e, passed, hall)
	default:
		d.runSwiss(e, passed, hears)
	}
}

func (w *wait) watch(e *Event, p *Pairing, passed clocks.Millis, hall Hall, hears bool) {
	begun, clock := p.State() != Waiting, hall.Clocks[p.Game.ID]
	if w.age += passed; !begun && w.age <= Countdown {
		return
	}
	if begun != w.begun || clock != w.clock {
		w.begun, w.clock, w.still, w.heard = begun, clock, 0, 0
	}
	here := [2]Presence{hall.Players[p.Players[protocol.White]], hall.Players[p.Players[protocol.Black]]}
	if w.still += passed; hears || here != [2]Presence{} {
		w.heard += passed
		for side, presence := range here {
			if presence != Ready {
				w.absent[side] += passed
			}
		}
	}
	late := func(side protocol.Side) bool { return here[side] != Ready && w.absent[side] >= e.Grace }
	switch white, black := protocol.White, protocol.Black; {
	case clock.Running && clock.Plies < 2 && w.still >= e.Grace: // no clock runs for a first move
		e.forfeit(p, absent[clock.Plies])
	case clock.Running:
		p.Call = ""
	case !begun && late(white) && late(black):
		e.forfeit(p, BothAbsent)
	case !begun && late(white):
		e.forfeit(p, WhiteAbsent)
	case !begun && late(black):
		e.forfeit(p, BlackAbsent)
	case w.heard >= 3*e.Grace:
		// Nobody can be blamed: the one who is missing may have won while the arbiter was down.
		p.Call = SetAside
	case begun && w.still >= stalledAfter || w.still > e.Grace+stalledAfter:
		p.Call = Awaited
	}
}

func (e *Event) forfeit(p *Pairing, call Call) {
	p.Call = call
	for side, id := range p.Players {
		if call == BothAbsent || call == absent[side] {
			e.Pause(id)
		}
	}
}

func (d *Director) runArena(e *Event, passed clocks.Millis, hall Hall) {
	if d.unsaved += passed; d.unsaved >= min(saveEvery, e.TimeLeft()) {
		e.Played, d.unsaved = e.Played+d.unsaved, 0
	}
	if e.TimeLeft() == 0 {
		e.finish()
		return
	}
	paired := map[PlayerID]bool{}
	for _, p := range e.Pairings {
		if p.Open() {
			paired[p.Players[protocol.White]], paired[p.Players[protocol.Black]] = true, true
		}
	}
	var free []PlayerID
	company := 0
	for _, id := range e.active() {
		if d.away[id] += passed; hall.Players[id] != Away {
			d.away[id] = 0
		}
		if d.away[id] < e.Grace {
			company++
		}
		if hall.Players[id] == Ready && !paired[id] {
			free = append(free, id)
		}
	}
	e.PairFree(free, company == 2)
}

func (d *Director) runSwiss(e *Event, passed clocks.Millis, hears bool) {
	if slices.ContainsFunc(e.Pairings, Pairing.Open) {
		d.idle = 0
		return
	}
	d.idle += passed
	someonePaused := slices.ContainsFunc(e.Players, func(p Player) bool { return p.Status == Paused })
	switch {
	case e.Round > 0 && d.idle < roundBreak:
	case e.Round >= e.Rounds:
		e.finish()
	case e.PairRound():
		d.idle = 0
	case !someonePaused || hears && d.idle >= 3*e.Grace: // one who enters again may make a round possible
		e.finish()
	}
}
