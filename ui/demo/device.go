package demo

import (
	"fmt"
	"strings"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol/game"
	"pawnterm/ui/widget"
)

// device is one player's copy of the game, nil if it has none, and its device time.
type device struct {
	shown *view.Game
	now   clocks.Millis
}

func (s *show) honest() device {
	snapshot, now := s.run.Honest()
	if snapshot.Table == nil {
		return device{}
	}
	return device{&snapshot.Table.Game, now}
}

func (s *show) rogue() device {
	shown, now := s.run.Rogue()
	return device{shown, now}
}

// signed is the device's own chain.
func (d device) signed() []*game.Entry {
	if d.shown == nil {
		return nil
	}
	return d.shown.Chains[d.shown.Side]
}

// status is how the game ended for this device, in brief, or else what it signed last.
func (d device) status() string {
	ending, chain := d.shown.Ending(), d.signed()
	if ending != "" || len(chain) == 0 {
		brief, _, _ := strings.Cut(strings.NewReplacer(":", ".", ",", ".").Replace(ending), ".")
		return brief
	}
	last := chain[len(chain)-1]
	return fmt.Sprintf("Signed %d: %s", last.Seq, d.inWords(last))
}

// inWords names a move's piece, since notation in capitals can't tell a bishop from the b-file.
func (d device) inWords(e *game.Entry) string {
	position := d.shown.State.Position
	if ply, ok := d.shown.State.LastPly(); ok && ply.Record == e.Ref() {
		return fmt.Sprintf("%s %s", position.Parent().At(ply.Move.From).Kind, ply.Move.To)
	}
	return strings.ReplaceAll(e.Op.String(), "_", " ")
}

// latest is the newest record of either player that is no mere ACK.
type latest struct {
	words  string
	isNews bool           // it is newer than the story's last line
	known  [2]*game.Entry // each device's newest
	by     int            // the device that signed it
}

// sentence adds how far the record has come.
func (l *latest) sentence(devices ...device) string {
	seq, other := l.known[l.by].Seq, devices[1-l.by]
	text := fmt.Sprintf("%s, signed as record %d.", l.words, seq)
	if chain := other.signed(); len(chain) > 0 && chain[len(chain)-1].Seen >= seq {
		text += fmt.Sprintf(" %s has checked and acknowledged it.", other.shown.Name(other.shown.Side))
	}
	return text
}

func (l *latest) follow(devices ...device) {
	for i, d := range devices {
		if e := widget.NewestAction(d.signed()); e != nil && e != l.known[i] {
			l.known[i], l.by, l.isNews = e, i, true
			l.words = d.shown.Name(d.shown.Side) + ": " + d.inWords(e)
		}
	}
}
