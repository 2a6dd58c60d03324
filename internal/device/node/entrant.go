package node

import (
	"errors"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/event"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

// statusTimeout is how long a connected arbiter gets to speak of events. The first release never does.
const statusTimeout = 10 * clocks.Second

var errNoEvent = errors.New("the arbiter has no event now")

// entrant is the device's part in its arbiter's tournament.
type entrant struct {
	status api.EventStatus
	// known is false until the arbiter's first answer, and fresh while no later connection has ended.
	known, fresh bool
	endsAt       clocks.Millis
	entry, sent  api.Entry
	entersFirst  bool // EnterEvent came before the arbiter's first answer
	connectedAt  clocks.Millis
	shown        *view.Event
	board        eventBoard
}

// EventSaid is the arbiter's word on its tournament.
type EventSaid api.EventStatus

func (e EventSaid) apply(n *Node) {
	t, status := &n.entrant, api.EventStatus(e)
	if status.Number != t.status.Number {
		if t.entry = (api.Entry{}); view.IsGuest(status.You.Name) {
			t.entry.Event = status.Number // a guest who has entered has no other program, and this one ends with the arbiter
		}
	}
	t.status, t.known, t.fresh, t.endsAt = status, true, true, n.now+status.TimeLeft
	if t.board.ticket != status.Pairing.Ticket {
		t.board = eventBoard{ticket: status.Pairing.Ticket, startsAt: n.now + status.Pairing.StartsIn, seat: t.board.seat}
	}
	pairsNoMore := status.Phase == event.Finishing && status.You.Rank != 0 || status.Phase == event.Over
	switch {
	case t.entersFirst:
		if t.entersFirst, t.entry.Event = false, status.Number; status.Number != 0 && status.Phase != event.Over {
			t.entry.Wish = event.Active
		} else if status.Number == 0 {
			n.notify(view.NoticeFailed, "%v; its organiser makes one with `pawnterm arbiter event create`", errNoEvent)
		}
	case status.Refusal != "" && t.entry.Event != 0:
		t.entry = api.Entry{}
		n.notify(view.NoticeFailed, "This program is not in the event: %s.", status.Refusal)
	case status.You.Status == t.entry.Wish || status.You.Status == event.Withdrawn || pairsNoMore:
		t.entry.Wish = ""
	}
	n.showEvent()
}

// ArbiterRefused says that the arbiter has shut this device out for good.
type ArbiterRefused struct{ Cause error }

func (e ArbiterRefused) apply(n *Node) {
	kind := view.NoticeError
	if t := &n.entrant; t.entersFirst || t.entry.Event != 0 {
		kind, t.entersFirst, t.entry = view.NoticeFailed, false, api.Entry{}
		n.showEvent()
	}
	n.notify(kind, "The arbiter refuses this device: %v", e.Cause)
}

func (n *Node) eventConnected(up bool) {
	t := &n.entrant
	if t.fresh, t.connectedAt = false, n.now; !up && !n.playing() && (t.entersFirst || t.entry.Event != 0) {
		n.notify(view.NoticeInfo, "The arbiter does not answer. The event goes on when it does.")
	}
}

func (n *Node) wishInEvent(wish event.Status) error {
	switch t := &n.entrant; {
	case !n.cfg.Joined:
		return errors.New("events are run by an arbiter, and this device has joined none under this name (`pawnterm join ADDR`)")
	case !t.known && wish == event.Active:
		t.entersFirst = true
	case t.shown == nil:
		return errNoEvent
	case t.status.Phase == event.Over:
		return event.ErrOver
	case wish == event.Paused && !t.shown.Inside():
		return errors.New("you have not entered the event")
	case t.shown.Part == view.Withdrawn:
		return errors.New("the organiser has withdrawn you")
	default:
		t.entry.Event, t.entry.Wish = t.status.Number, wish
		n.showEvent()
	}
	return nil
}

// attendEvent keeps the arbiter told of our part, and plays it.
func (n *Node) attendEvent() {
	t := &n.entrant
	if t.entersFirst && n.arbiterUp && n.due(t.connectedAt+statusTimeout) {
		EventSaid{}.apply(n)
	}
	// To sit at the pairing's game, also by resuming it, is to take part.
	if s := n.table; n.playing() && s != t.board.seat && s.ticket == t.board.ticket && t.status.Pairing.State.Open() && t.status.Refusal == "" {
		t.board.seat, t.board.settledAt, t.entry.Event = s, 0, t.status.Number
		n.showEvent()
	}
	if t.fresh && t.entry.Event != 0 {
		n.attendEventBoard()
	}
	s := n.table
	t.entry.Busy = t.entry.Event != 0 && n.playing() && !n.isSolo(s) && !s.view.State.EndStands[s.side] && !t.board.isFor(s) && !s.awaitsOpponent()
	if t.entry != t.sent {
		n.cfg.ToEvent(t.entry)
		t.entry.PutAside = protocol.GameID{}
		t.sent = t.entry
	}
}

func (n *Node) showEvent() {
	t, s := &n.entrant, &n.entrant.status
	if t.shown, n.changed = nil, true; s.Number == 0 {
		return
	}
	e := &view.Event{
		Number: int(s.Number), Name: protocol.Printable(s.Name, protocol.MaxName), Format: printableName(string(s.Format)),
		Time: t.terms().Time, Rated: s.Rated, Phase: view.EventPhase(printableName(string(s.Phase))),
		Round: s.Round, Rounds: s.Rounds, TimeLeft: s.TimeLeft, EndsAt: t.endsAt, Grace: s.Grace,
		Players: s.Players, Boards: s.Boards, You: shownStanding(s.You), Part: view.Part(printableName(string(s.You.Status))),
	}
	if t.entry.Event == 0 {
		e.Part = view.Outside
	} else if t.entry.Wish == event.Active || e.Part == "" {
		e.Part = view.Entering
	}
	for _, leader := range s.Leaders[:min(len(s.Leaders), api.Leaders)] {
		e.Leaders = append(e.Leaders, shownStanding(leader))
	}
	if p := s.Pairing; p.Ticket != 0 && p.Side <= protocol.Black {
		e.Pairing = &view.Pairing{
			Round: p.Round, Side: p.Side, Opponent: printableName(p.Opponent), State: view.PairingState(printableName(string(p.State))),
			Result: printableName(string(p.Result)), StartsAt: t.board.startsAt, Game: p.Game,
		}
	}
	t.shown = e
}

func shownStanding(s event.Standing) view.Standing {
	return view.Standing{Rank: s.Rank, Name: printableName(s.Name), Points: float64(s.Points) / float64(event.Win), Games: s.Games}
}

// terms are casual for a guest and its opponent, even in a rated event.
func (t *entrant) terms() protocol.Terms {
	rated := t.status.Rated && !view.IsGuest(t.status.You.Name) && !view.IsGuest(t.status.Pairing.Opponent)
	return event.Terms(protocol.TimeControl{Initial: t.status.Initial, Increment: t.status.Increment}, rated)
}
