package ratings

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestWorkedExampleOfThePaper(t *testing.T) {
	got := Rating{1500, 200, 0.06}.After(
		Game{Rating{1400, 30, 0.06}, 1},
		Game{Rating{1550, 100, 0.06}, 0},
		Game{Rating{1700, 300, 0.06}, 0},
	)
	if math.Abs(got.Value-1464.06) > 0.02 || math.Abs(got.Deviation-151.52) > 0.02 || math.Abs(got.Volatility-0.05999) > 1e-5 {
		t.Errorf("got %+v, want 1464.06, 151.52, 0.05999", got)
	}
}

func TestIdlePeriodOnlyWidensTheDeviation(t *testing.T) {
	got := Rating{1600, 200, 0.06}.After()
	if math.Abs(got.Value-1600) > 1e-9 || math.Abs(got.Deviation-200.27) > 0.01 {
		t.Errorf("got %+v, want 1600 and 200.27", got)
	}
}

func TestWinsRaiseAndLossesLower(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	winner, loser := Initial(), Initial()
	for game := range 20000 {
		if rng.IntN(2) == 0 && game > 5000 { // a long streak first, then upsets
			winner, loser = loser, winner
		}
		w, l := winner.After(Game{loser, 1}), loser.After(Game{winner, 0})
		if !(w.Value > winner.Value && l.Value < loser.Value && w.Deviation < 351) {
			t.Fatalf("game %d: winner %+v -> %+v, loser %+v -> %+v", game, winner, w, loser, l)
		}
		winner, loser = w, l
	}
}
