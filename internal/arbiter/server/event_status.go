package server

import (
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/event"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/protocol"
)

// shownAfterEnd is how long devices are told of an event that is over.
const shownAfterEnd = 15 * 60 * clocks.Second

// eventTable is what is worked out once for each change of the event.
type eventTable struct {
	common    api.EventStatus
	standings map[string]event.Standing
	newest    map[string]event.Pairing
}

// Event is the current or last event, or nil if there never was one. It must not be altered.
func (s *Server) Event() *event.Overview { return s.events.overview.Load() }

// announce does nothing unless the event is another than before.
func (r *eventRunner) announce(before *ledger.Event) {
	if r.current == before {
		return
	}
	e := r.current.Event
	overview := e.Overview()
	if e.Format == event.Arena && e.Phase == event.Running {
		overview.Ends = time.Now().Add(r.director.TimeLeft(e).Duration())
	}
	r.overview.Store(overview)
	r.table = tableOf(e, overview.Standings)
	if before == nil || before.Number != e.Number {
		before = &ledger.Event{Event: &event.Event{}}
	}
	r.logChanges(before.Event, e)
}

func tableOf(e *event.Event, standings []event.Standing) eventTable {
	t := eventTable{standings: map[string]event.Standing{}, newest: map[string]event.Pairing{}, common: api.EventStatus{
		Number: e.Number, Name: e.Name, Format: e.Format, Initial: e.Time.Initial, Increment: e.Time.Increment, Rated: e.Rated, Grace: e.Grace,
		Phase: e.Phase, Round: e.Round, Rounds: e.Rounds, Players: len(e.Players), Leaders: standings[:min(len(standings), api.Leaders)],
	}}
	for _, s := range standings {
		t.standings[s.Name] = s
	}
	for _, p := range e.Pairings {
		t.newest[e.NameOf(p.Players[protocol.White])], t.newest[e.NameOf(p.Players[protocol.Black])] = p, p
		if p.Open() {
			t.common.Boards++
		}
	}
	return t
}

// statusOf leaves out the times, which change without being news.
func (r *eventRunner) statusOf(account string, attendees map[string]*attendee) api.EventStatus {
	e := r.current
	if e == nil || e.Ended != 0 && ledger.Now() > e.Ended+shownAfterEnd {
		return api.EventStatus{}
	}
	status := r.table.common
	status.You = r.table.standings[account]
	p, paired := r.table.newest[account]
	if !paired {
		return status
	}
	side := protocol.Black
	if e.NameOf(p.Players[protocol.White]) == account {
		side = protocol.White
	}
	status.Pairing = api.Pairing{
		Ticket: p.Ticket, Round: p.Round, Side: side, State: p.State(), Result: p.Result(), Opponent: e.NameOf(p.Players[side.Other()]), Game: p.Game.ID,
	}
	if opponent := attendees[status.Pairing.Opponent]; opponent != nil && p.State() == event.Waiting {
		status.Pairing.Member, status.Pairing.Key = opponent.session.id, opponent.session.device.Key[:]
	}
	return status
}

func (r *eventRunner) logChanges(before, e *event.Event) {
	if before.Phase != e.Phase || before.Round != e.Round {
		r.log.Info("the event", "name", e.Name, "state", e.Phase, "round", e.Round, "players", len(e.Players))
	}
	if before.Number == 0 && e.Phase == event.Over {
		return
	}
	for i, p := range e.Pairings {
		known := i < len(before.Pairings)
		if known && before.Pairings[i] == p {
			continue
		}
		log := r.log.With("round", p.Round, "white", e.NameOf(p.Players[protocol.White]), "black", e.NameOf(p.Players[protocol.Black]))
		switch {
		case p.NeedsOrganiser() && p.Open():
			log.Warn("the event waits for a game that stands still; `pawnterm arbiter event result` settles it")
		case p.NeedsOrganiser():
			log.Warn("a game of the event has no result; `pawnterm arbiter event result` gives it one")
		case p.State() == event.Forfeit && known && before.Pairings[i].State() != event.Forfeit:
			log.Info("a forfeit", "result", p.Result())
		}
	}
}
