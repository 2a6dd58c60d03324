package server

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/event"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/protocol"
)

const eventInterval = 200 * time.Millisecond

// eventRunner runs the newest event. The ledger is its only memory, and the
// organiser's commands reach it there, so a restart is nothing special.
type eventRunner struct {
	*Server
	overview atomic.Pointer[event.Overview]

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

func newEventRunner(s *Server) *eventRunner {
	return &eventRunner{Server: s, followers: map[*session]*follower{}, decided: map[event.Ticket]bool{}}
}

func (r *eventRunner) hear(s *session, entry api.Entry) {
	for _, g := range s.following() {
		if g.id == entry.PutAside {
			g.disconnect(s, 0)
			s.forget(g)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	f := r.followers[s]
	if f == nil {
		f = &follower{}
		r.followers[s] = f
	}
	if entry.Event != f.entry.Event {
		r.claims++
		f.claim, f.refusal = r.claims, ""
	}
	if f.entry = entry; entry.Wish != "" {
		f.sent = nil // a wish is answered even if it changes nothing
	}
}

func (r *eventRunner) gameDecided(genesis *protocol.Genesis) {
	if ticket := event.TicketOf(genesis); ticket != 0 {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.decided[ticket] = true
	}
}

func (r *eventRunner) tick() {
	err := r.step()
	if failing := err != nil && !errors.Is(err, ledger.ErrEventChanged); failing != r.failing {
		if r.failing = failing; failing {
			r.log.Error("the event can't go on", "err", err)
		}
	}
}

// step stores what has come due, and only then tells of it.
func (r *eventRunner) step() error {
	now := r.clock.awake()
	passed := now - r.stepped
	r.stepped = now
	before := r.current
	if err := r.read(); err != nil {
		return err
	}
	attendees := r.attendees()
	if r.current != nil && r.current.Phase != event.Over {
		next := r.current.Clone()
		grantWishes(next, attendees)
		r.director.Advance(next, min(passed, clocks.Second), r.look(next, attendees))
		if !sameEvent(r.current.Event, next) {
			saved, err := r.ledger.SaveEvent(r.current, next)
			if err != nil {
				r.announce(before)
				return err
			}
			r.current = saved
		}
	}
	r.announce(before)
	r.tell(attendees)
	return nil
}

func sameEvent(a, b *event.Event) bool {
	return a.Phase == b.Phase && a.Played == b.Played && slices.Equal(a.Players, b.Players) && slices.Equal(a.Pairings, b.Pairings)
}

// read replaces current if the organiser or a verdict has changed it.
func (r *eventRunner) read() error {
	r.mu.Lock()
	decided := maps.Clone(r.decided)
	clear(r.decided)
	r.mu.Unlock()
	latest, err := r.archive.IsLatest(r.current)
	switch {
	case err != nil:
		return err
	case !latest || r.failing && r.current != nil:
		next, err := r.archive.Event(ledger.LatestEvent)
		if err != nil {
			return err
		}
		if r.current == nil || r.current.Number != next.Number {
			r.director = event.NewDirector()
		}
		r.current = next
	case r.current != nil && (r.current.Phase != event.Over || len(decided) > 0):
		next := *r.current
		next.Event = next.Clone()
		if err = r.archive.ReadGames(next.Event, func(p event.Pairing) bool { return p.Open() || decided[p.Ticket] }); !sameEvent(next.Event, r.current.Event) {
			r.current = &next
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

func (r *eventRunner) attendees() map[string]*attendee {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.followers, func(s *session, _ *follower) bool { return s.ctx.Err() != nil })
	all := map[string]*attendee{}
	for s, f := range r.followers {
		if r.current == nil || f.entry.Event != r.current.Number || f.refusal != "" {
			continue
		}
		if other := all[s.device.Account]; other != nil {
			earlier := r.followers[other.session]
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

func (r *eventRunner) look(e *event.Event, attendees map[string]*attendee) event.Hall {
	hall := event.Hall{Players: make([]event.Presence, len(e.Players)), Clocks: map[protocol.GameID]event.Clock{}}
	for id, p := range e.Players {
		if a := attendees[p.Name]; a != nil && a.entry.Busy {
			hall.Players[id] = event.Busy
		} else if a != nil {
			hall.Players[id] = event.Ready
		}
	}
	now, _ := r.clock.read()
	for _, p := range e.Pairings {
		if p.Open() {
			hall.Clocks[p.Game.ID] = r.registry.clockOf(p.Game.ID, now)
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
func (r *eventRunner) tell(attendees map[string]*attendee) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for s, f := range r.followers {
		if a := attendees[s.device.Account]; a != nil && a.session == s && a.entry.Wish == f.entry.Wish {
			f.entry.Wish, f.refusal = "", a.refusal
		} else if f.entry.Wish != "" && f.refusal == "" && r.current != nil && f.entry.Event == r.current.Number {
			continue // it came during this step, and the next answers it
		}
		status := r.statusOf(s.device.Account, attendees)
		if status.Refusal = f.refusal; f.sent != nil && reflect.DeepEqual(*f.sent, status) {
			continue
		}
		f.sent = new(status)
		if status.Number != 0 {
			status.TimeLeft, status.Pairing.StartsIn = r.director.TimeLeft(r.current.Event), r.startsIn(status.Pairing)
		}
		s.send(encode(api.Down{Event: &status}))
	}
}

func (r *eventRunner) startsIn(p api.Pairing) clocks.Millis {
	if p.State != event.Waiting {
		return 0
	}
	return r.director.StartsIn(p.Ticket)
}
