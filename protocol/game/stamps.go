package game

import (
	"sort"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

// stamps holds, for each player, the receipts that raised its head.
type stamps [2][]stamp

type stamp struct {
	upTo protocol.Seq
	time clocks.Millis
}

// of is E(r): the time of the first receipt at or past a record. Every receipt
// is past the zero Ref, which so stands for the genesis.
func (s *stamps) of(r Ref) (clocks.Millis, bool) {
	list := s[r.Signer]
	i := sort.Search(len(list), func(i int) bool { return list[i].upTo >= r.Seq })
	if i == len(list) {
		return 0, false
	}
	return list[i].time, true
}

// extend takes the next receipt, and returns the last records whose stamps it leaves as they were.
func (s *stamps) extend(r *protocol.Receipt) (unchanged [2]protocol.Seq) {
	for side, head := range r.Heads {
		list := s[side]
		if len(list) > 0 {
			if unchanged[side] = list[len(list)-1].upTo; head.Seq <= unchanged[side] {
				unchanged[side] = protocol.MaxRecords
				continue
			}
		}
		s[side] = append(list, stamp{head.Seq, r.ServerTime})
	}
	return unchanged
}

// Stamp is the server's time in the first receipt at or past a player's record.
// Seq 0 is the genesis.
func (g *Game) Stamp(player protocol.Side, seq protocol.Seq) (clocks.Millis, bool) {
	return g.rules.stamps.of(Ref{Signer: player, Seq: seq})
}

// restampAfter forgets the part of an online game's replay that used stamps past these records.
func (g *Game) restampAfter(unchanged [2]protocol.Seq) {
	if g.rules.online() {
		g.replays.rewind(func(t *table) bool {
			return t.placed[protocol.White] <= unchanged[protocol.White] && t.placed[protocol.Black] <= unchanged[protocol.Black]
		})
	}
}

func (g *Game) restamp() {
	g.rules.stamps = stamps{g.rules.stamps[protocol.White][:0], g.rules.stamps[protocol.Black][:0]}
	for _, r := range g.receipts.list {
		if !r.offChain {
			g.rules.stamps.extend(&r.Receipt)
		}
	}
	g.restampAfter([2]protocol.Seq{})
}
