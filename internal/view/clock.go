package view

import "pawnterm/clocks"

// LowTime is where the warning starts on a clock that began at initial: an eighth
// of it, from 10 s to a minute, but never more than half.
func LowTime(initial clocks.Millis) clocks.Millis {
	return min(max(initial/8, 10*clocks.Second), 60*clocks.Second, initial/2) / clocks.Second * clocks.Second
}
