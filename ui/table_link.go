package ui

import (
	"fmt"
	"strings"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/ui/canvas"
	"pawnterm/ui/widget"
)

// linkGauge is the link as the screen shows it: steadier than it is.
type linkGauge struct {
	measured  bool
	roundTrip clocks.Millis
	heldUntil clocks.Millis // the round trip does not change before this
	down      bool
	downAt    clocks.Millis // when an outage gets shown; 0 while there is none
}

const (
	roundTripHold = 5 * clocks.Second
	// outageGrace hides the moment between a game's start and its first pong.
	outageGrace clocks.Millis = 300
)

func (g *linkGauge) follow(t *view.Table, now clocks.Millis) {
	if t.Link.Measured && now >= g.heldUntil && (!g.measured || t.Link.RoundTrip != g.roundTrip) {
		g.measured, g.roundTrip, g.heldUntil = true, t.Link.RoundTrip, now+roundTripHold
	}
	up := t.Link.Responsive
	if t.Genesis.Terms.Mode == protocol.Online { // moves go through the arbiter
		up = t.Link.Arbiter || t.Link.Arbitration == view.ArbiterLostButCarried
	}
	switch {
	case up || t.Spectating || t.Done:
		g.downAt = 0
	case g.downAt == 0:
		g.downAt = now + outageGrace
	}
	g.down = g.downAt != 0 && now >= g.downAt
}

// linkFacts lists what there is to say about the link, most important first.
func (t *tableScreen) linkFacts() []string {
	mode, facts := t.Genesis.Terms.Mode, []string{"connected"}
	switch {
	case t.Spectating:
		return []string{"watching, every signature checked"}
	case t.link.down:
		facts[0] = "reconnecting"
	case mode != protocol.Online && t.link.measured:
		facts[0] = "ping " + widget.RoundTrip(t.link.roundTrip)
	}
	if t.Link.Arbitration != view.ArbiterFine && t.Link.Arbitration != view.ArbiterAwaitsOpponent {
		facts = append(facts, "no arbiter")
	}
	if mode != protocol.Online && t.Link.Unpaid >= clocks.Second/2 { // an account that is as good as full is no news
		facts = append(facts, fmt.Sprintf("%d s left for lag", max(0, t.Link.LagLeft)/clocks.Second))
	}
	if t.Spectators > 0 {
		facts = append(facts, fmt.Sprintf("%d watching", t.Spectators))
	}
	return facts
}

// drawLink ends a row with the link's state, and returns what is left of it.
func (t *tableScreen) drawLink(a canvas.Area) canvas.Area {
	const roomForKeys = 10
	mark, style := a.Look().Dot, widget.Good
	switch {
	case t.Spectating:
		mark = a.Look().Tick
	case t.Done || t.Solo:
		return a
	case t.link.down:
		mark, style = a.Look().Ring, widget.Warn
	}
	facts := t.linkFacts()
	for len(facts) > 1 && len(strings.Join(facts, "  "))+roomForKeys > a.Width() {
		facts = facts[:len(facts)-1]
	}
	x := a.TextRight(0, strings.Join(facts, "  "), widget.Muted) - canvas.Width(mark) - 1
	a.Text(x, 0, mark, style)
	a, _ = a.CutLeft(x - 2)
	return a
}
