package game

import (
	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// rules is what all the timelines of one game share.
type rules struct {
	protocol.Terms
	transit clocks.TransitRules
	gain    clocks.LagGain
	start   *line
	stamps  stamps
}

func newRules(terms protocol.Terms) *rules {
	p := terms.Profile
	return &rules{
		Terms: terms,
		transit: clocks.TransitRules{
			JMin: p.JMin, JRTTMult: p.JRTTMult, Window: p.SampleWindow, PauseBudget: p.PauseBudget, Settle: p.LinkSettle,
		},
		gain:  clocks.GainFor(terms.Time.Initial, terms.Time.Increment),
		start: &line{position: board.Start()},
	}
}

func (r *rules) online() bool { return r.Mode == protocol.Online }

func (r *rules) leaveRule() protocol.LeaveRule {
	if r.Mode == protocol.Offline {
		return r.Profile.LeaveOffline
	}
	return r.Profile.LeaveWithArbiter
}

// clocksAfter is the clocks after a move, or at the start for nil.
func (r *rules) clocksAfter(p *played) [2]clocks.Millis {
	if p == nil {
		return [2]clocks.Millis{r.Time.Initial, r.Time.Initial}
	}
	return p.clocks
}
