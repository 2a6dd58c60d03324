package widget

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
)

// Panel shows the protocol at work: the timing, the live checks, the chains,
// and the bytes of one record. Its zero value is ready, and follows the newest record.
type Panel struct {
	// MoreRecords is the rows that a low panel keeps for records past one of each chain.
	MoreRecords int

	faults []view.Fault
	chosen game.Ref // Seq 0 follows the newest
}

// Draw fills a.
func (p *Panel) Draw(a canvas.Area, v *view.Game, hits *Hits) {
	a = a.Box("Protocol, game "+v.Genesis.ID.String()[:8], theme.Rule)
	signers := []protocol.Side{protocol.White, protocol.Black}
	if len(v.Chains[protocol.Arbiter]) > 0 {
		signers = append(signers, protocol.Arbiter)
	}
	chainRows := 1 + 2*len(signers) + p.MoreRecords
	takeFacts := func(facts []Line) {
		spare, _ := a.CutBottom(chainRows)
		_, a = a.CutTop(min(drawFacts(spare, facts), spare.Height()))
	}
	a = p.drawFaults(a, min(a.Height()-chainRows, a.Height()/2))
	takeFacts(timing(v))
	if v.Genesis.Terms.Mode != protocol.Online && (v.Link.Measured || v.Link.Checks != [clocks.CheckCount]clocks.CheckTally{}) {
		takeFacts(checks(a.Look(), v))
	}
	shown := p.shown(v)
	if shown != nil && a.Height()-chainRows >= 2 {
		var bytes canvas.Area
		a, bytes = a.CutBottom(min(bytesRows(a), a.Height()-chainRows))
		drawBytes(bytes, shown)
	}
	if a.Height() > 20 {
		_, a = a.CutTop(1)
	}
	var heading canvas.Area
	heading, a = a.CutTop(1)
	drawRecordRow(heading, [...]string{"seq", "seen", "at", "record", "prev", "id", "sig"}, Muted)
	for i, signer := range signers {
		var chain canvas.Area
		chain, a = a.CutTop(a.Height() / (len(signers) - i))
		p.drawChain(chain, v, signer, shown, hits)
	}
}

func timing(v *view.Game) []Line {
	s, terms := &v.State, &v.Genesis.Terms
	var facts []Line
	if v.Link.Measured {
		facts = append(facts, Line{"round trip", RoundTrip(v.Link.RoundTrip), Strong}, Line{"offset", fmt.Sprintf("%+d ms", v.Link.Offset), Strong})
	}
	if terms.Mode == protocol.Online {
		return append(facts, Line{"clock", "the arbiter's", Strong}, Line{"lag quota", fmt.Sprintf("%d and %d ms", s.Quota[protocol.White], s.Quota[protocol.Black]), Strong})
	}
	budget := Line{"budget", fmt.Sprintf("%d of %d ms", s.PauseLeft, terms.Profile.PauseBudget), Strong}
	if s.PauseLeft < terms.Profile.PauseBudget {
		budget.Style = Warn
	}
	facts = append(facts, Line{"J", fmt.Sprintf("%d ms", s.J), Strong}, budget,
		Line{"floors", fmt.Sprintf("%+d %+d ms", s.Floors[protocol.White], s.Floors[protocol.Black]), Strong})
	if v.Link.Measured {
		facts = append(facts, Line{"lag account", fmt.Sprintf("%d ms", v.Link.LagLeft), Strong})
	}
	if s.Settling {
		facts = append(facts, Line{"link", "settling", Warn})
	}
	if s.Forked {
		facts = append(facts, Line{"chains", "FORKED", Bad})
	}
	return facts
}

func checks(look *theme.Look, v *view.Game) []Line {
	var facts []Line
	for i, tally := range v.Link.Checks {
		f := Line{clocks.Check(i + 1).String(), look.Tick, Good}
		switch {
		case tally.Failed:
			f.Text, f.Style = look.Cross+" FAILED", Bad
		case tally.Passed == 0:
			f.Text, f.Style = "-", Muted
		}
		facts = append(facts, f)
	}
	return facts
}

// drawFacts flows facts over the rows of a, and returns how many it took.
func drawFacts(a canvas.Area, facts []Line) int {
	x, y := 0, 0
	for _, f := range facts {
		if x > 0 && x+len(f.Label)+1+canvas.Width(f.Text) > a.Width() {
			x, y = 0, y+1
		}
		x = a.Text(a.Text(x, y, f.Label, Muted)+1, y, f.Text, f.Style) + 2
	}
	return y + 1
}

func drawRule(a canvas.Area, title string, style canvas.Style) {
	end := a.Text(0, 0, title, style) + 1
	a.Text(end, 0, strings.Repeat(a.Look().Border.Top, max(0, a.Width()-end)), canvas.Style{Fg: theme.Rule})
}

const hexGroup = 8 // digits

func bytesRows(a canvas.Area) int {
	perRow := max(1, (a.Width()+1)/(hexGroup+1))
	return 2 + (2*len(keys.Signature{})/hexGroup+perRow-1)/perRow
}

// drawBytes shows a record as it travels: its fields, then its signature.
func drawBytes(a canvas.Area, e *game.Entry) {
	drawRule(a, fmt.Sprintf("%s %d on the wire, %d bytes", e.Signer, e.Seq, len(e.Wire)), Accent)
	labels := []string{"seq", "seen", "at"}
	if e.Signer == protocol.Arbiter {
		labels = []string{"seq", "seen", "seen", "at"}
	}
	var facts []Line
	rest := e.Wire
	for _, label := range labels {
		_, size := binary.Uvarint(rest)
		facts, rest = append(facts, Line{label, hex.EncodeToString(rest[:size]), Strong}), rest[size:]
	}
	facts = append(facts, Line{"op", hex.EncodeToString(rest[:1]), Accent})
	if len(e.Args) > 0 {
		facts = append(facts, Line{"args", hex.EncodeToString(e.Args), Strong})
	}
	_, a = a.CutTop(1)
	y, x := drawFacts(a, facts), 0
	for group := range slices.Chunk(e.Sig[:], hexGroup/2) {
		if x+hexGroup > a.Width() {
			x, y = 0, y+1
		}
		x = a.Text(x, y, hex.EncodeToString(group), Good) + 1
	}
}

// AddFault shows f above all else, as far as the chains leave room.
func (p *Panel) AddFault(f view.Fault) {
	const kept = 16
	p.faults = append(p.faults[max(0, len(p.faults)-kept+1):], f)
}

// drawFaults shows the newest faults that fit in so many rows at the top of a, and returns the rest.
func (p *Panel) drawFaults(a canvas.Area, rows int) canvas.Area {
	if len(p.faults) == 0 || rows < 2 {
		return a
	}
	drawRule(a, "Faults, newest first", Bad)
	list, y := a.Sub(0, 0, a.Width(), rows), 1
	for i, f := range slices.Backward(p.faults) {
		lines, style := canvas.Wrap(f.Sentence(), a.Width()), Warn
		if i < len(p.faults)-1 {
			if style = Muted; y+len(lines) > rows {
				break
			}
		}
		for _, line := range lines {
			list.Text(0, y, line, style)
			y++
		}
	}
	_, a = a.CutTop(min(y, rows))
	return a
}
