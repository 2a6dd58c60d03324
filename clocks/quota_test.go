package clocks_test

import (
	"testing"

	"pawnterm/clocks"
)

func TestGainGrowsWithTheGameUpToASecond(t *testing.T) {
	for _, c := range [][3]clocks.Millis{{15_000, 0, 210}, {10_000, 110, 206}, {60_000, 1000, 550}, {300_000, 3000, 1000}} {
		if got := clocks.GainFor(c[0], c[1]); got != clocks.LagGain(c[2]) {
			t.Errorf("%d+%d: %d, want %d", c[0], c[1], got, c[2])
		}
	}
}

func TestQuotaRefundsLagAndNoMore(t *testing.T) {
	for _, c := range []struct{ quota, interval, think, cost, after clocks.Millis }{
		{600, 1100, 1000, 1000, 700},
		{600, 5000, 0, 4400, 200},
		{600, 900, 1000, 900, 800},
		{1300, 1000, 1000, 1000, 1400},
	} {
		if cost, after := clocks.LagGain(200).Charge(c.quota, c.interval, c.think); cost != c.cost || after != c.after {
			t.Errorf("%+v: cost %d, quota %d", c, cost, after)
		}
	}
	if clocks.Grace(700) != 700 || clocks.Grace(7000) != 2000 {
		t.Error("the grace is not the quota, up to two seconds")
	}
}
