//go:build linux

package main

import (
	"testing"

	"pawnterm/protocol/board"
)

func TestLongGameDoesNotEnd(t *testing.T) {
	position := board.Start()
	for ply, move := range longGame(600) {
		var legal bool
		if position, legal = position.After(move); !legal || position.Ending() != 0 {
			t.Fatalf("ply %d is illegal or ends the game", ply+1)
		}
	}
}

func TestPercentileIsByNearestRank(t *testing.T) {
	times := durations{40, 10, 30, 20}
	if times.median() != 20 || times.percentile(75) != 30 || times.percentile(99) != 40 {
		t.Error(times.median(), times.percentile(75), times.percentile(99))
	}
}
