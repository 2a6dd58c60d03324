package event

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

func started(t testing.TB, format Format, players, length int, seed int64) *Event {
	t.Helper()
	e := &Event{Seed: seed, Phase: Open, Settings: Settings{
		Name: "Friday", Format: format, Time: protocol.TimeControl{Initial: 180 * clocks.Second}, Grace: DefaultGrace,
	}}
	if format == Swiss {
		e.Rounds = length
	} else {
		e.Minutes = length
	}
	for i := range players {
		must(t, e.Enter(fmt.Sprint("p", i)))
	}
	must(t, e.Check())
	must(t, e.Start())
	return e
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func finishGame(p *Pairing, result protocol.Result) {
	p.Game.Status, p.Game.Result = game.Final, result
}

func finishAll(e *Event, random *rand.Rand) {
	for i := range e.Pairings {
		if p := &e.Pairings[i]; p.Open() {
			finishGame(p, []protocol.Result{protocol.WhiteWins, protocol.WhiteWins, protocol.BlackWins, protocol.BlackWins, protocol.Draw}[random.IntN(5)])
		}
	}
}

// checkRound holds the rules that never give way, and returns the round's pairings.
func checkRound(t *testing.T, e *Event) (round []Pairing) {
	t.Helper()
	met, seated := map[[2]PlayerID]bool{}, []PlayerID{}
	for _, p := range e.Pairings {
		pair := [2]PlayerID{slices.Min(p.Players[:]), slices.Max(p.Players[:])}
		if met[pair] {
			t.Fatalf("%d players, seed %d: %v is a repeated pair or a second bye", len(e.Players), e.Seed, pair)
		}
		if met[pair] = true; p.Round == e.Round {
			round, seated = append(round, p), append(seated, p.Players[:]...)
		}
	}
	slices.Sort(seated)
	if len(e.active())%2 == 1 {
		seated = seated[1:]
	}
	if !slices.Equal(seated, e.active()) {
		t.Fatalf("round %d seats %v of %v", e.Round, seated, e.active())
	}
	return round
}

func TestSwissKeepsItsRulesFor2To200Players(t *testing.T) {
	t.Parallel()
	for players := 2; players <= 200; players++ {
		random := rand.New(rand.NewPCG(1, uint64(players)))
		e := started(t, Swiss, players, min(bits.Len(uint(players-1))+1, players-1), int64(players))
		for e.Round < e.Rounds {
			before := e.histories()
			if !e.PairRound() {
				t.Fatalf("%d players have no round %d", players, e.Round+1)
			}
			if round := checkRound(t, e); players >= 12 { // smaller fields must give way to play at all
				checkPreferences(t, e, before, round)
			}
			finishAll(e, random)
		}
	}
}

func checkPreferences(t *testing.T, e *Event, before []history, round []Pairing) {
	t.Helper()
	groups, mixed := map[Points]bool{}, 0
	for id, h := range e.histories() {
		if groups[before[id].points] = true; max(h.whites, -h.whites, h.run, -h.run) > 2 {
			t.Fatalf("%d players, round %d: p%d has %d more Whites, and a run of %d", len(e.Players), e.Round, id, h.whites, h.run)
		}
	}
	for _, p := range round {
		white, black := p.Players[protocol.White], p.Players[protocol.Black]
		switch {
		case black == Nobody && slices.ContainsFunc(before, func(h history) bool { return h.points < before[white].points && !h.met[Nobody] }):
			t.Fatalf("%d players, round %d: the bye passes over a lower score", len(e.Players), e.Round)
		case black != Nobody && before[white].points != before[black].points:
			mixed++
		}
	}
	// An odd group sends one player down. Repeats and colours may force a few more.
	if most := (len(groups) - 1) * 3 / 2; mixed > most {
		t.Fatalf("%d players, round %d: %d games cross the %d score groups", len(e.Players), e.Round, mixed, len(groups))
	}
}

func TestSwissKeepsItsRulesAsPlayersComeAndGo(t *testing.T) {
	t.Parallel()
	for seed := range 200 {
		random := rand.New(rand.NewPCG(2, uint64(seed)))
		e := started(t, Swiss, 2+random.IntN(40), 9, int64(seed))
		for e.Round < e.Rounds && e.PairRound() {
			checkRound(t, e)
			switch id := PlayerID(random.IntN(len(e.Players))); random.IntN(4) {
			case 0:
				e.Withdraw(id)
			case 1:
				e.Pause(id)
			default:
				must(t, e.Enter(fmt.Sprint("late", e.Round)))
			}
			finishAll(e, random)
		}
		if active := len(e.active()); e.Round < e.Rounds && active > 2*e.Round+1 {
			t.Errorf("seed %d: %d players have no round %d", seed, active, e.Round+1)
		}
	}
}

func TestSmallSwissLastsUntilAllHaveMet(t *testing.T) {
	t.Parallel()
	for players := 2; players <= 12; players++ {
		for seed := range 10 {
			e, random := started(t, Swiss, players, MaxRounds, int64(seed)), rand.New(rand.NewPCG(3, uint64(seed)))
			for e.PairRound() {
				checkRound(t, e)
				finishAll(e, random)
			}
			if want := players - 1 + players%2; e.Round != want {
				t.Errorf("%d players, seed %d: %d rounds of %d", players, seed, e.Round, want)
			}
		}
	}
}

func TestPairingFollowsFromTheSeed(t *testing.T) {
	t.Parallel()
	play := func(seed int64) []Pairing {
		e, random := started(t, Swiss, 21, 4, seed), rand.New(rand.NewPCG(4, 4))
		for e.Round < e.Rounds && e.PairRound() {
			finishAll(e, random)
		}
		return e.Pairings
	}
	if first := play(1); !reflect.DeepEqual(first, play(1)) || reflect.DeepEqual(first, play(2)) {
		t.Error("one seed must give one tournament, and another seed another")
	}
}

func TestArenaKeepsItsRulesFor2To200Players(t *testing.T) {
	t.Parallel()
	for players := 2; players <= 200; players++ {
		e, random := started(t, Arena, players, 60, int64(players)), rand.New(rand.NewPCG(5, uint64(players)))
		for range 6 {
			free := slices.DeleteFunc(e.active(), func(id PlayerID) bool {
				return slices.ContainsFunc(e.Pairings, func(p Pairing) bool { return p.Open() && p.Has(id) })
			})
			before, old := e.histories(), len(e.Pairings)
			e.PairFree(free, false)
			checkArena(t, before, free, e.Pairings[old:])
			for i := range e.Pairings {
				if p := &e.Pairings[i]; p.Open() && random.IntN(3) > 0 {
					finishGame(p, protocol.Result(1+random.IntN(3)))
				}
			}
		}
	}
}

func checkArena(t *testing.T, before []history, free []PlayerID, added []Pairing) {
	t.Helper()
	justMet := func(a, b PlayerID) bool { return before[a].lastOpponent == b || before[b].lastOpponent == a }
	left, apart := slices.Clone(free), 0
	for _, p := range added {
		white, black := p.Players[protocol.White], p.Players[protocol.Black]
		if justMet(white, black) || !slices.Contains(left, white) || !slices.Contains(left, black) {
			t.Fatalf("%v have just met, or are not free", p.Players)
		}
		left = slices.DeleteFunc(left, p.Has)
		apart += int(max(before[white].points-before[black].points, before[black].points-before[white].points))
	}
	for i, a := range left {
		if slices.ContainsFunc(left[:i], func(b PlayerID) bool { return !justMet(a, b) }) {
			t.Fatalf("%v are left waiting", left)
		}
	}
	if len(free) < 30 {
		return
	}
	if apart > len(added) {
		t.Fatalf("%d games are %d half points apart in all", len(added), apart)
	}
	if len(left) == 1 && slices.ContainsFunc(free, func(id PlayerID) bool { return before[id].lastPairing > before[left[0]].lastPairing }) {
		t.Fatalf("p%d stays out, although another has waited less", left[0])
	}
}

// mostPairs tries every way to pair the entries that are not in used.
func mostPairs(c costs, used uint) (most int) {
	a := bits.TrailingZeros(^used)
	if a >= len(c) {
		return 0
	}
	most = mostPairs(c, used|1<<a)
	for b := a + 1; b < len(c); b++ {
		if used&(1<<b) == 0 && c[a][b] != forbidden {
			most = max(most, 1+mostPairs(c, used|1<<a|1<<b))
		}
	}
	return most
}

func TestMatchingHasAsManyPairsAsThereCanBe(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(6, 6))
	for range 5000 {
		density := random.Float64() / 2
		c := newCosts(1+random.IntN(13), func(int, int) int64 {
			if random.Float64() > density {
				return forbidden
			}
			return random.Int64N(100)
		})
		m, paired := c.greedy(random.Perm(len(c)), true), 0
		c.improve(m)
		for a, b := range m {
			if b == single {
				continue
			}
			if paired++; m[b] != a || c[a][b] == forbidden {
				t.Fatalf("%v is no matching of %v", m, c)
			}
		}
		if want := mostPairs(c, 0); paired != 2*want {
			t.Fatalf("%v has not the %d pairs of %v", m, want, c)
		}
	}
}

// lateRound is a Swiss before its ninth round, or an arena after eight games each.
func lateRound(t testing.TB, format Format, players int) *Event {
	e, random := started(t, format, players, 9, 7), rand.New(rand.NewPCG(7, 7))
	for range 8 {
		pairAll(e)
		finishAll(e, random)
	}
	return e
}

func pairAll(e *Event) {
	if e.Format == Swiss {
		e.PairRound()
	} else {
		e.PairFree(e.active(), false)
	}
}

// The bound is a hundred times what it takes, so it holds on a busy machine too.
func TestTwoHundredArePairedInUnderASecond(t *testing.T) {
	for _, format := range []Format{Swiss, Arena} {
		e := lateRound(t, format, 200)
		began := time.Now()
		if pairAll(e); time.Since(began) > time.Second || len(e.Pairings) != 900 {
			t.Errorf("%s: %d pairings after %v", format, len(e.Pairings), time.Since(began))
		}
	}
}

func BenchmarkPairing(b *testing.B) {
	for _, format := range []Format{Swiss, Arena} {
		for _, players := range []int{12, 200, MaxPlayers} {
			b.Run(fmt.Sprint(format, "/", players), func(b *testing.B) {
				e := lateRound(b, format, players)
				for b.Loop() {
					pairAll(e.Clone())
				}
			})
		}
	}
}
