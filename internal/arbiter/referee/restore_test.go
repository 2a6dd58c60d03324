package referee

import (
	"math/rand/v2"
	"testing"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
)

// scraps is a random part of a game's records and heads.
func scraps(random *rand.Rand, b *gametest.Builder) (report protocol.Report) {
	for _, side := range players {
		chain := b.Chain(side)
		for _, entry := range chain[:random.IntN(len(chain)+1)] {
			switch random.IntN(12) {
			case 0:
			case 1:
				report.Heads = append(report.Heads, entry.Head().Bytes())
			default:
				report.Records[side] = append(report.Records[side], entry.Wire)
			}
		}
	}
	return report
}

// Whatever is sent of two branches, the disk must reopen to the same result, and
// take no record twice: its primary key would stop the arbiter.
func TestAnyDiskReopensToTheSameResult(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		c := newCourt(t, [2]protocol.Mode{protocol.Hybrid, protocol.Online}[seed%2], 60*second)
		c.mute = [2]bool{true, true}
		play := func(b *gametest.Builder, moves ...string) *gametest.Builder {
			for _, move := range moves {
				mover := b.State().Position.Turn()
				b.Put(b.Draft(mover, b.Code(move)))
				b.Put(b.Draft(mover.Other(), protocol.OpAck))
			}
			return b
		}
		play(c.Builder, "f3", "e5")
		branches := [2]*gametest.Builder{play(c.Branch(), "g4", "Qh4"), play(c.Branch(), "a3", "a6", "b3")}
		for range 8 {
			side, report := players[random.IntN(2)], scraps(random, branches[random.IntN(4)/3])
			if random.IntN(2) == 0 {
				c.step(Upload{side, report})
			} else {
				c.say(side, protocol.ToArbiter{Records: [2]protocol.HexList{report.Records[white], report.Records[black]}, Heads: report.Heads})
			}
			if random.IntN(2) == 0 {
				continue
			}
			c.step(Upload{Side: side}) // like a restart, it retries the records that wait
			before := c.referee.Game().State()
			c.crash(second)
			if after := c.referee.Game().State(); after.Outcome != before.Outcome {
				t.Fatalf("seed %d: %v became %v", seed, before.Outcome, after.Outcome)
			}
		}
		for _, side := range players {
			for i, wire := range c.disk.Report.Records[side] {
				if record, err := protocol.ParseRecord(side, wire); err != nil || int(record.Seq) != i+1 {
					t.Fatalf("seed %d: %s's stored record %d is number %d (%v)", seed, side, i+1, record.Seq, err)
				}
			}
		}
	}
}
