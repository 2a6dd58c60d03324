package widget

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
	"pawnterm/ui/canvas"
)

// shown is the chosen record, or the newest that is no mere ACK, or nil.
func (p *Panel) shown(v *view.Game) *game.Entry {
	if chain := v.Chains[p.chosen.Signer]; p.chosen.Seq > 0 && int(p.chosen.Seq) <= len(chain) {
		return chain[p.chosen.Seq-1]
	}
	white, black := NewestAction(v.Chains[protocol.White]), NewestAction(v.Chains[protocol.Black])
	if white == nil || black != nil && black.Seen >= white.Seq {
		return black
	}
	return white
}

// NewestAction is the last record of a chain that is no mere ACK, or nil.
func NewestAction(chain []*game.Entry) *game.Entry {
	for _, e := range slices.Backward(chain) {
		if e.Op != protocol.OpAck {
			return e
		}
	}
	return nil
}

// Step chooses an earlier or a later record of the same chain. Past the last
// one the panel follows the newest again.
func (p *Panel) Step(by int, v *view.Game) {
	if e := p.shown(v); e != nil {
		p.chosen = game.Ref{Signer: e.Signer, Seq: protocol.Seq(max(1, int(e.Seq)+by))}
		if int(p.chosen.Seq) > len(v.Chains[e.Signer]) {
			p.chosen = game.Ref{}
		}
	}
}

// Button chooses a record: the one before, the one after, or the opponent's that this one had seen.
func (p *Panel) Button(v *view.Game) Button {
	return OnEach("shift+up shift+down shift+left shift+right", "choose a record", func(which int) {
		if which < 2 {
			p.Step(2*which-1, v)
		} else if e := p.shown(v); e != nil {
			p.chosen = game.Ref{Signer: protocol.White, Seq: max(1, e.Seen)}
			if e.Signer == protocol.White {
				p.chosen.Signer = protocol.Black
			}
		}
	}).HelpOnly()
}

// Choose takes a RecordHit.
func (p *Panel) Choose(hit Hit) {
	if signer, err := protocol.ParseSide(hit.Key); err == nil {
		p.chosen = game.Ref{Signer: signer, Seq: protocol.Seq(hit.Index)}
	}
}

func (p *Panel) drawChain(a canvas.Area, v *view.Game, signer protocol.Side, shown *game.Entry, hits *Hits) {
	title := signer.String()
	if signer != protocol.Arbiter {
		title += ": " + v.Name(signer)
	}
	drawRule(a, title, Strong)
	chain, rows := v.Chains[signer], max(0, a.Height()-1)
	// A second version of a record stands right below the first.
	forked := func(e *game.Entry) bool {
		return slices.ContainsFunc(v.Branches, func(other *game.Entry) bool { return other.Signer == e.Signer && other.Seq == e.Seq })
	}
	listed := chain
	if i := slices.IndexFunc(v.Branches, func(e *game.Entry) bool { return e.Signer == signer && int(e.Seq) <= len(chain) }); i >= 0 {
		listed = slices.Insert(slices.Clone(chain), int(v.Branches[i].Seq), v.Branches[i])
	}
	end := len(listed)
	if shown != nil && p.chosen.Seq > 0 {
		focus := shown.Seen
		if shown.Signer == signer {
			focus = shown.Seq
		}
		end = min(end, max(rows, int(focus)+rows/2))
	}
	for y, e := range listed[max(0, end-rows):end] {
		prev, style, signature := v.Genesis.Hash, Plain, a.Look().Tick
		if e.Seq > 1 {
			prev = chain[e.Seq-2].ID
		}
		switch {
		case forked(e):
			style, signature = Bad, a.Look().Cross
		case e == shown:
			style = Accent
		case e.Op == protocol.OpAck:
			style = Muted
		}
		if e.Unsigned() {
			signature = "-" // from a compact game, where a later signature covers it
		}
		row := a.Row(y + 1)
		drawRecordRow(row, [...]string{
			strconv.Itoa(int(e.Seq)), strconv.Itoa(int(e.Seen)), fmt.Sprintf("%d.%03d", e.At/clocks.Second, e.At%clocks.Second),
			Describe(e), hex.EncodeToString(prev[:4]), hex.EncodeToString(e.ID[:4]), signature,
		}, style)
		hits.Add(row, Hit{Kind: RecordHit, Key: signer.String(), Index: int(e.Seq)})
	}
}

// Describe names what a record does.
func Describe(e *game.Entry) string {
	if san, _, ok := e.Played(); ok {
		return "MOVE " + san
	}
	return e.Op.String()
}

// drawRecordRow shortens the hashes, then leaves out the time, then the hashes and then seen, so that the record's name is never cut.
func drawRecordRow(a canvas.Area, cells [7]string, style canvas.Style) {
	const seq, seen, at, record, prev, id, sig = 0, 1, 2, 3, 4, 5, 6
	widths := [...]int{seq: 4, seen: 4, at: 8, prev: 4, id: 4, sig: 3}
	switch width := a.Width(); {
	case width >= 57:
		widths[prev], widths[id] = 8, 8
	case width >= 49:
	case width >= 40:
		widths[at] = -1
	case width >= 30:
		widths[at], widths[prev], widths[id] = -1, -1, -1
	default:
		widths = [...]int{seq: 3, seen: -1, at: -1, prev: -1, id: -1, sig: 3}
	}
	widths[record] = a.Width() - (len(widths) - 1)
	for column, width := range widths {
		if column != record {
			widths[record] -= width
		}
	}
	for column, text := range cells {
		var cell canvas.Area
		cell, a = a.CutLeft(widths[column] + 1)
		cell, _ = cell.CutLeft(widths[column])
		switch {
		case column <= at:
			cell.TextRight(0, text, style)
		case column == record:
			cell.Text(0, 0, text, style)
		case column == sig && style == Bad:
			cell.Text(1, 0, text, Bad)
		case column == sig && text != "sig":
			cell.Text(1, 0, text, Good)
		default:
			cell.Text(0, 0, text[:min(len(text), cell.Width())], style)
		}
	}
}
