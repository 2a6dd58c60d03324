package lines

import (
	"fmt"

	"pawnterm/clocks"
	"pawnterm/internal/view"
)

// standingEvent says how the arbiter's event stands for this player.
type standingEvent struct {
	base
	Name    string          `json:"name"`
	Format  string          `json:"format"`
	State   view.EventPhase `json:"state"`
	Round   int             `json:"round"`
	Status  view.Part       `json:"status"`
	Rank    int             `json:"rank"`
	Points  float64         `json:"points"`
	Games   int             `json:"games"`
	Players int             `json:"players"`
	Leaders []view.Standing `json:"leaders"`
}

type pairingEvent struct {
	base
	Round    int               `json:"round"`
	Color    string            `json:"color"`
	Opponent string            `json:"opponent"`
	State    view.PairingState `json:"state"`
	Result   string            `json:"result"`
	StartsIn clocks.Millis     `json:"starts_in_ms"`
}

// tournament speaks of an event only to one who takes part, and not at each result of the others.
func (n *narrator) tournament(e *view.Event) {
	if !e.Inside() || e.Part == view.Entering && e.Phase != view.EventOver {
		return
	}
	now := n.now()
	if p := e.Pairing; p != nil && *p != n.pairingTold {
		n.pairingTold = *p
		said := p.Remark()
		if e.Next() != nil {
			said = e.Prospect(now)
		}
		n.emit(pairingEvent{base{"pairing", said}, p.Round, p.Side.String(), p.Opponent, p.State, p.Result, max(0, p.StartsAt-now)})
		n.notice(e.PairedWarning(n.last.Table))
	}
	told := fmt.Sprint(e.Number, e.Phase, e.Round, e.Part, e.You.Points, e.You.Games)
	if told == n.eventTold {
		return
	}
	n.eventTold = told
	prospect := e.Prospect(now)
	if e.Next() != nil {
		prospect = ""
	} else if e.CanEnter() {
		prospect += " Type /enter to play again."
	}
	n.emit(standingEvent{
		base{"standing", sentences(e.Name+": "+e.Kind()+", "+e.Progress(now)+".", e.Rank(), prospect)},
		e.Name, e.Format, e.Phase, e.Round, e.Part, e.You.Rank, e.You.Points, e.You.Games, e.Players, append([]view.Standing{}, e.Leaders...),
	})
}
