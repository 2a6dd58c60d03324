package ui

import (
	"cmp"
	"slices"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

// setting is one of the terms, as a row of options.
type setting struct {
	key, label string
	options    []string
	chosen     int
	hint       string // what the chosen one means
	choose     func(option int)
}

// timeControls is the usual ones and the one chosen, fastest first.
func (l *lobbyScreen) timeControls() []protocol.TimeControl {
	var controls []protocol.TimeControl
	for _, usual := range [][2]clocks.Millis{{1, 0}, {2, 1}, {3, 0}, {3, 2}, {5, 0}, {5, 3}, {10, 0}, {15, 10}} {
		controls = append(controls, protocol.TimeControl{Initial: usual[0] * 60 * clocks.Second, Increment: usual[1] * clocks.Second})
	}
	if !slices.Contains(controls, l.choice.Time) {
		controls = append(controls, l.choice.Time)
	}
	slices.SortStableFunc(controls, func(a, b protocol.TimeControl) int { return cmp.Compare(a.Estimate(), b.Estimate()) })
	return controls
}

func (l *lobbyScreen) stepTime(step int) {
	controls := l.timeControls()
	l.choice.Time = controls[min(max(slices.Index(controls, l.choice.Time)+step, 0), len(controls)-1)]
}

func (l *lobbyScreen) settings() []setting {
	choice, controls := &l.choice, l.timeControls()
	time := setting{key: "t", label: "Time", chosen: slices.Index(controls, choice.Time), choose: func(i int) { choice.Time = controls[i] }}
	for _, control := range controls {
		time.options = append(time.options, control.String())
	}
	settings := []setting{time, {
		key: "c", label: "Colour", options: []string{"random", "white", "black"},
		chosen: int(choice.Color), choose: func(i int) { choice.Color = protocol.ColorChoice(i) },
	}}
	if !l.model.snapshot.Joined {
		return settings
	}
	rated := 0
	if choice.Rated {
		rated = 1
	}
	return append(settings, setting{
		key: "m", label: "Mode", options: []string{"offline", "hybrid", "online"},
		hint:   [...]string{"no referee", "the arbiter is a witness", "the arbiter keeps the clocks"}[choice.Mode],
		chosen: int(choice.Mode), choose: func(i int) { choice.Mode = protocol.Mode(i) },
	}, setting{
		key: "r", label: "Stakes", options: []string{"casual", "rated"},
		chosen: rated, choose: func(i int) { choice.Rated = i == 1 },
	})
}
