package event

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"pawnterm/protocol"
)

// history is what pairing needs to know of one player.
type history struct {
	points Points
	met    map[PlayerID]bool // Nobody after a bye
	// lastOpponent, lastRound and lastPairing are about the newest pairing, counted from 1.
	lastOpponent           PlayerID
	lastRound, lastPairing int
	// whites is games as White less games as Black. run is the same for the newest games of one colour.
	whites, run int
}

func (e *Event) histories() []history {
	all := make([]history, len(e.Players))
	for id, s := range e.tally() {
		all[id] = history{points: s.Points, met: map[PlayerID]bool{}, lastOpponent: Nobody}
	}
	for i, p := range e.Pairings {
		for side, id := range p.Players {
			if id != Nobody {
				h, opponent := &all[id], p.Players[1-side]
				h.met[opponent], h.lastOpponent, h.lastRound, h.lastPairing = true, opponent, p.Round, i+1
				if opponent != Nobody {
					h.addColour(1 - 2*side)
				}
			}
		}
	}
	return all
}

func (h *history) addColour(white int) {
	if h.run*white < 0 {
		h.run = 0
	}
	h.whites, h.run = h.whites+white, h.run+white
}

// dislikes is how much a player minds one more game as White (1) or as Black (-1).
func (h *history) dislikes(white int) int64 {
	switch whites, run := h.whites*white, h.run*white; {
	case whites >= 2 || run >= 2:
		return colourBreach * int64(max(whites, run)-1)
	case whites == 1:
		return 4
	case whites == 0 && run == 1:
		return 1
	}
	return 0
}

// What a pairing avoids, the worst first.
const (
	lateBye      = 1 << 44 // for each half point of the one who gets the bye; in an arena, for each place in the queue
	colourBreach = 1 << 32 // a third game in a row with one colour, or three more with it than with the other
	gap          = 1 << 10 // times the square of the gap in half points, or in an arena's ranks
)

// colours is what it costs to give a White, and what to give it Black.
func colours(a, b *history) (aWhite, aBlack int64) {
	return a.dislikes(1) + b.dislikes(-1), a.dislikes(-1) + b.dislikes(1)
}

func pairCost(a, b *history, apart int) int64 {
	aWhite, aBlack := colours(a, b)
	return min(aWhite, aBlack) + gap*int64(apart*apart)
}

// random differs with each pairing made, and is the same whenever the event is in the same state.
func (e *Event) random() *rand.Rand {
	return rand.New(rand.NewPCG(uint64(e.Seed), uint64(len(e.Pairings)))) //nolint:gosec // pairings must replay from the seed
}

// field is the players to pair, best first, with Nobody last if their number is odd.
func field(ids []PlayerID, all []history, random *rand.Rand) []PlayerID {
	ids = slices.Clone(ids)
	random.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
	slices.SortStableFunc(ids, func(a, b PlayerID) int { return cmp.Compare(all[b].points, all[a].points) })
	if len(ids)%2 == 1 {
		ids = append(ids, Nobody)
	}
	return ids
}

func (e *Event) addPairing(round int, a, b PlayerID, all []history, random *rand.Rand) {
	if b != Nobody {
		if aWhite, aBlack := colours(&all[a], &all[b]); aBlack < aWhite || aBlack == aWhite && random.IntN(2) == 0 {
			a, b = b, a
		}
	}
	e.Pairings = append(e.Pairings, Pairing{Round: round, Players: [2]PlayerID{protocol.White: a, protocol.Black: b}, Ticket: Ticket(random.Int64() | 1)})
}

// PairRound adds the next round of a Swiss. It is false if the active players
// can't all be paired without a repeated pair or a second bye.
func (e *Event) PairRound() bool {
	all, random := e.histories(), e.random()
	ids := field(e.active(), all, random)
	if len(e.active()) < 2 {
		return false
	}
	c := newCosts(len(ids), func(i, j int) int64 {
		switch a := &all[ids[i]]; {
		case a.met[ids[j]]:
			return forbidden
		case ids[j] == Nobody:
			return lateBye * int64(a.points)
		default:
			b := &all[ids[j]]
			return pairCost(a, b, int(a.points-b.points))
		}
	})
	candidates := c.candidates(random)
	if !candidates[0].perfect() {
		return false
	}
	if last := len(ids) - 1; ids[last] == Nobody {
		candidates = append(c.cheaperFor(last, candidates[0], random), candidates...)
	}
	e.Round++
	var bye []int
	for i, j := range c.farsighted(candidates, e.Rounds-e.Round, random) {
		if ids[j] == Nobody {
			bye = append(bye, i)
		} else if i < j {
			e.addPairing(e.Round, ids[i], ids[j], all, random)
		}
	}
	for _, i := range bye {
		e.addPairing(e.Round, ids[i], Nobody, all, random)
	}
	return true
}

// cheaperFor returns the perfect matchings that give one entry the cheapest partner that
// it can have, if m does not. Swaps alone can miss them.
func (c costs) cheaperFor(entry int, m matching, random *rand.Rand) []matching {
	for _, most := range slices.Compact(slices.Sorted(slices.Values(c[entry]))) {
		if most == c[entry][m[entry]] {
			break
		}
		narrowed := newCosts(len(c), func(a, b int) int64 {
			if (a == entry || b == entry) && c[a][b] > most {
				return forbidden
			}
			return c[a][b]
		})
		if found := narrowed.candidates(random); found[0].perfect() {
			return found
		}
	}
	return nil
}

// farsighted picks the first candidate that leaves a way to pair the later rounds:
// six players can play three rounds after which no fourth exists.
func (c costs) farsighted(candidates []matching, later int, random *rand.Rand) matching {
	choices := len(c)
	for _, row := range c {
		choices = min(choices, len(slices.DeleteFunc(slices.Clone(row), func(cost int64) bool { return cost == forbidden })))
	}
	// While each can still meet half the field, a perfect matching exists (Dirac's theorem).
	if later = min(later, choices-1); choices-later >= len(c)/2 {
		return candidates[0]
	}
	const tries = 20
	for _, m := range slices.CompactFunc(slices.Clone(candidates), slices.Equal) {
		for range tries {
			if c.lasts(m, later, random) {
				return m
			}
		}
	}
	return candidates[0]
}

// lasts plays m and then some rounds at random, and reports whether each could be paired.
func (c costs) lasts(m matching, rounds int, random *rand.Rand) bool {
	left := newCosts(len(c), func(a, b int) int64 { return c[a][b] })
	for ; rounds > 0 && m.perfect(); rounds-- {
		for a, b := range m {
			left[a][b] = forbidden
		}
		m = left.greedy(random.Perm(len(c)), false)
	}
	return m.perfect()
}

// PairFree pairs those of an arena's players who are free now. Of an odd number,
// the one who has waited least stays out. Two who have just met are paired only if alone.
func (e *Event) PairFree(free []PlayerID, alone bool) {
	if len(free) < 2 {
		return
	}
	all, random := e.histories(), e.random()
	ids := field(free, all, random)
	ranks, queue := map[string]int{}, slices.Clone(free)
	for _, s := range e.Standings() {
		ranks[s.Name] = s.Rank
	}
	slices.SortStableFunc(queue, func(a, b PlayerID) int { return cmp.Compare(all[b].lastPairing, all[a].lastPairing) })
	c := newCosts(len(ids), func(i, j int) int64 {
		switch a, b := ids[i], ids[j]; {
		case b == Nobody:
			return lateBye * int64(slices.Index(queue, a))
		case !alone && (all[a].lastOpponent == b || all[b].lastOpponent == a):
			return forbidden
		default:
			return pairCost(&all[a], &all[b], ranks[e.NameOf(a)]-ranks[e.NameOf(b)])
		}
	})
	for i, j := range c.candidates(random)[0] {
		if i < j && ids[j] != Nobody {
			e.addPairing(1+max(all[ids[i]].lastRound, all[ids[j]].lastRound), ids[i], ids[j], all, random)
		}
	}
}
