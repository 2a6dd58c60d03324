package view

import "testing"

func TestNoRoundIsPromisedAfterTheLast(t *testing.T) {
	for round, want := range map[int]string{2: "Waiting for the next round.", 3: "Waiting for the final standings."} {
		e := Event{Phase: EventRunning, Part: Entered, Round: round, Rounds: 3}
		if got := e.Prospect(0); got != want {
			t.Errorf("after round %d of 3: %q, want %q", round, got, want)
		}
	}
}
