package event

import (
	"cmp"
	"slices"

	"pawnterm/protocol"
)

// Standings are by points, and then by Buchholz in a Swiss and by wins in an arena.
func (e *Event) Standings() []Standing {
	table := e.tally()
	tieBreak := func(s Standing) int {
		if e.Format == Swiss {
			return int(s.Buchholz)
		}
		return s.Wins
	}
	byMerit := func(a, b Standing) int {
		return cmp.Or(cmp.Compare(b.Points, a.Points), cmp.Compare(tieBreak(b), tieBreak(a)))
	}
	slices.SortFunc(table, func(a, b Standing) int { return cmp.Or(byMerit(a, b), cmp.Compare(a.Name, b.Name)) })
	for i := range table {
		if table[i].Rank = i + 1; i > 0 && byMerit(table[i-1], table[i]) == 0 {
			table[i].Rank = table[i-1].Rank
		}
	}
	return table
}

// tally is by PlayerID, with no ranks.
func (e *Event) tally() []Standing {
	table := make([]Standing, len(e.Players))
	for id, p := range e.Players {
		table[id] = Standing{Name: p.Name, Status: p.Status}
	}
	for _, p := range e.Pairings {
		state, points := p.State(), p.Result().Points()
		for side, id := range p.Players {
			if id != Nobody {
				table[id].add(points[side], state == Played || state == ByHand)
			}
		}
	}
	for _, p := range e.Pairings {
		if white, black := p.Players[protocol.White], p.Players[protocol.Black]; black != Nobody {
			table[white].Buchholz += table[black].Points
			table[black].Buchholz += table[white].Points
		}
	}
	return table
}

func (s *Standing) add(points Points, played bool) {
	if s.Points += points; !played {
		return
	}
	s.Games++
	switch points {
	case Win:
		s.Wins++
	case Half:
		s.Draws++
	default:
		s.Losses++
	}
}

// Overview leaves Ends to the caller, who has a clock.
func (e *Event) Overview() *Overview {
	o := &Overview{
		Name: e.Name, Format: e.Format, Time: e.Time.String(), Rated: e.Rated, Phase: e.Phase,
		Round: e.Round, Rounds: e.Rounds, Minutes: e.Minutes, Standings: e.Standings(),
	}
	for _, p := range e.Pairings {
		if p.Open() && p.State() != Waiting {
			o.Games = append(o.Games, p.Game.ID)
		}
		if p.NeedsOrganiser() {
			o.Undecided++
		}
	}
	return o
}
