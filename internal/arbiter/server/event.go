package server

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/event"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/protocol"
)

const eventInterval = 200 * time.Millisecond

// eventDesk runs the newest event. The ledger is its only memory, and the
// organiser's commands reach it there, so a restart is nothing special.
type eventDesk struct {
	*Server

	mu        sync.Mutex
	followers map[*session]*follower
	claims    int                   // counts the programs that have asked to play
	decided   map[event.Ticket]bool // whose verdicts were stored since the last step

	// The rest belongs to the goroutine that steps.
	current  *ledger.Event // nil if there never was one
	director *event.Director
	table    eventTable
	stepped  clocks.Millis
	failing  bool
}

// follower is a connection that has asked for the event's status.
type follower struct {
	entry   api.Entry
	claim   int // of two programs of one account, the later plays
	refusal string
	sent    *api.EventStatus
}

func newEventDesk(s *Server) *eventDesk {
	return &eventDesk{Server: s, followers: map[*session]*follower{}, decided: map[event.Ticket]bool{}}
}

func (d *eventDesk) hear(s *session, entry api.Entry) {
	for _, g := range s.following() {
		if g.id == entry.PutAside {
			g.disconnect(s, 0)
			s.forget(g)
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	f := d.followers[s]
	if f == nil {
		f = &follower{}
		d.followers[s] = f
	}
	if entry.Event != f.entry.Event {
		d.claims++
		f.claim, f.refusal = d.claims, ""
	}
	if f.entry = entry; entry.Wish != "" {
		f.sent = nil // a wish is answered even if it changes nothing
	}
}

func (d *eventDesk) gameDecided(genesis *protocol.Genesis) {
	if ticket := event.TicketOf(genesis); ticket != 0 {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.decided[ticket] = true
	}
}

func (d *eventDesk) tick() {
	err := d.step()
	if failing := err != nil && !errors.Is(err, ledger.ErrEventChanged); failing != d.failing {
		if d.failing = failing; failing {
			d.log.Error("the event can't go on", "err", err)
		}
	}
}

// step stores what has come due, and only then tells of it.
func (d *eventDesk) step() error {
	now := d.clock.awake()
	passed := now - d.stepped
	d.stepped = now
	before := d.current
	if err := d.read(); err != nil {
		return err
	}
	attendees := d.attendees()
	if d.current != nil && d.current.Phase != event.Over {
		next := d.current.Clone()
		grantWishes(next, attendees)
		d.director.Advance(next, min(passed, clocks.Second), d.look(next, attendees))
		if !sameEvent(d.current.Event, next) {
			saved, err := d.ledger.SaveEvent(d.current, next)
			if err != nil {
				d.announce(before)
				return err
			}
			d.current = saved
		}
	}
	d.announce(before)
	d.tell(attendees)
	return nil
}

func sameEvent(a, b *event.Event) bool {
	return a.Phase == b.Phase && a.Played == b.Played && slices.Equal(a.Players, b.Players) && slices.Equal(a.Pairings, b.Pairings)
}

// read replaces current if the organiser or a verdict has changed it.
func (d *eventDesk) read() error {
	d.mu.Lock()
	decided := maps.Clone(d.decided)
	clear(d.decided)
	d.mu.Unlock()
	latest, err := d.archive.IsLatest(d.current)
	switch {
	case err != nil:
		return err
	case !latest || d.failing && d.current != nil:
		next, err := d.archive.Event(ledger.LatestEvent)
		if err != nil {
			return err
		}
		if d.current == nil || d.current.Number != next.Number {
			d.director = event.NewDirector()
		}
		d.current = next
	case d.current != nil && (d.current.Phase != event.Over || len(decided) > 0):
		next := *d.current
		next.Event = next.Clone()
		if err = d.archive.ReadGames(next.Event, func(p event.Pairing) bool { return p.Open() || decided[p.Ticket] }); !sameEvent(next.Event, d.current.Event) {
			d.current = &next
		}
	}
	return err
}

// attendee is the program that plays for an account, as it stood when a step began.
type attendee struct {
	session *session
	entry   api.Entry
	claim   int
	refusal string
}

func (d *eventDesk) attendees() map[string]*attendee {
	d.mu.Lock()
	defer d.mu.Unlock()
	maps.DeleteFunc(d.followers, func(s *session, _ *follower) bool { return s.ctx.Err() != nil })
	all := map[string]*attendee{}
	for s, f := range d.followers {
		if d.current == nil || f.entry.Event != d.current.Number || f.refusal != "" {
			continue
		}
		if other := all[s.device.Account]; other != nil {
			earlier := d.followers[other.session]
			if f.claim < other.claim {
				earlier = f
			}
			if earlier.refusal = "another program of yours has taken over"; earlier == f {
				continue
			}
		}
		all[s.device.Account] = &attendee{session: s, entry: f.entry, claim: f.claim}
	}
	return all
}

func grantWishes(e *event.Event, attendees map[string]*attendee) {
	for _, account := range slices.Sorted(maps.Keys(attendees)) {
		switch a := attendees[account]; a.entry.Wish {
		case event.Active:
			// One who can't be paired again may still have a game to finish.
			if err := e.Enter(account); err != nil && e.Find(account) == event.Nobody {
				a.refusal = err.Error()
			}
		case event.Paused:
			e.Pause(e.Find(account))
		default:
		}
	}
}

func (d *eventDesk) look(e *event.Event, attendees map[string]*attendee) event.Hall {
	hall := event.Hall{Players: make([]event.Presence, len(e.Players)), Clocks: map[protocol.GameID]event.Clock{}}
	for id, p := range e.Players {
		if a := attendees[p.Name]; a != nil && a.entry.Busy {
			hall.Players[id] = event.Busy
		} else if a != nil {
			hall.Players[id] = event.Ready
		}
	}
	now, _ := d.clock.read()
	for _, p := range e.Pairings {
		if p.Open() {
			hall.Clocks[p.Game.ID] = d.registry.clockOf(p.Game.ID, now)
		}
	}
	return hall
}

func (r *registry) clockOf(id protocol.GameID, now clocks.Millis) event.Clock {
	r.mu.Lock()
	g := r.games[id]
	r.mu.Unlock()
	if g == nil {
		return event.Clock{}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.gone || g.referee == nil {
		return event.Clock{}
	}
	_, running := g.referee.Elapsed(now)
	return event.Clock{Running: running, Plies: g.referee.Game().State().Position.Ply()}
}

// tell sends each follower its status, if that is news.
func (d *eventDesk) tell(attendees map[string]*attendee) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for s, f := range d.followers {
		if a := attendees[s.device.Account]; a != nil && a.session == s && a.entry.Wish == f.entry.Wish {
			f.entry.Wish, f.refusal = "", a.refusal
		} else if f.entry.Wish != "" && f.refusal == "" && d.current != nil && f.entry.Event == d.current.Number {
			continue // it came during this step, and the next answers it
		}
		status := d.statusOf(s.device.Account, attendees)
		if status.Refusal = f.refusal; f.sent != nil && reflect.DeepEqual(*f.sent, status) {
			continue
		}
		f.sent = new(status)
		if status.Number != 0 {
			status.TimeLeft, status.Pairing.StartsIn = d.director.TimeLeft(d.current.Event), d.startsIn(status.Pairing)
		}
		s.send(encode(api.Down{Event: &status}))
	}
}

func (d *eventDesk) startsIn(p api.Pairing) clocks.Millis {
	if p.State != event.Waiting {
		return 0
	}
	return d.director.StartsIn(p.Ticket)
}
