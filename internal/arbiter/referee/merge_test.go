package referee

import (
	"encoding/json"
	"slices"
	"testing"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

func TestReportsMergeByUnion(t *testing.T) {
	c := newCourt(t, protocol.Offline, 60*second)
	c.Move("f3", "e5", "g4", "Qh4").Close()
	for _, side := range players {
		var half protocol.Report
		half.Records[side] = c.Report().Records[side]
		slices.Reverse(half.Records[side])
		c.step(Upload{side, half})
		c.crash(second)
	}
	c.wantOutcome(protocol.BlackWins, protocol.Checkmate)
	if out := c.step(Upload{white, c.Report()}); !out.Store.Empty() || out.Reply.Error != "" || out.Reply.Held != c.Held() {
		t.Errorf("the same again wrote %+v and answered %+v", out.Store, out.Reply)
	}
	if len(c.disk.Report.Receipts) > 0 {
		t.Error("a game that was never anchored has receipts")
	}
}

func TestForksAreFoundAndKept(t *testing.T) {
	for name, cheat := range map[string]func(*court){
		"two anchors": func(c *court) {
			other := c.Branch()
			c.move("Nf3")
			c.say(black, protocol.ToArbiter{Records: [2]protocol.HexList{{other.Put(other.Draft(white, other.Code("Qh5"))).Wire}}})
		},
		"a head off the chain": func(c *court) {
			other := c.Branch()
			c.say(white, protocol.ToArbiter{Heads: [][]byte{other.Put(other.Draft(white, other.Code("Qh5"))).Head().Bytes()}})
			c.crash(second)
			c.connect(black)
			c.move("Nf3")
		},
		"a rewritten report": func(c *court) {
			other := c.Branch()
			c.move("Nf3")
			other.Put(other.Draft(white, other.Code("Qh5")))
			c.step(Upload{white, other.Report()})
		},
		"a move dated before a heartbeat": func(c *court) {
			beat := protocol.NewHeartbeat(c.Keys[white], c.Genesis().Hash, white, c.Held()[white], 50*second)
			c.step(Upload{black, protocol.Report{Heartbeats: [][]byte{beat.Bytes()}}})
			c.move("Nf3")
		},
	} {
		for _, mode := range []protocol.Mode{protocol.Hybrid, protocol.Online} {
			t.Run(name+" "+mode.String(), func(t *testing.T) {
				c := opened(t, mode, 60*second)
				cheat(c)
				c.wantOutcome(protocol.BlackWins, protocol.Fork)
				if !slices.ContainsFunc(c.heard[black], func(m protocol.FromArbiter) bool { return len(m.Heads)+len(m.Heartbeats) > 0 }) {
					t.Error("Black was sent no evidence")
				}
				c.crash(second)
				c.connect(white)
				c.wantOutcome(protocol.BlackWins, protocol.Fork)
			})
		}
	}
}

func TestHybridReceiptNamesABareHead(t *testing.T) {
	c := opened(t, protocol.Hybrid, 60*second)
	move := c.Put(c.Draft(white, c.Code("Nf3")))
	reply := c.step(Anchor{protocol.ToArbiter{Heads: [][]byte{move.Head().Bytes()}, Receipts: 1000}}).Reply
	receipt, err := protocol.ParseReceipt(reply.Receipts[0])
	if want := (protocol.Anchored{Seq: move.Seq, ID: move.ID}); err != nil || receipt.Heads[white] != want {
		t.Errorf("the receipt names %v (%v), want %v", receipt.Heads[white], err, want)
	}
}

func TestBadRecordsAreNamedAndChangeNothing(t *testing.T) {
	c := opened(t, protocol.Online, 60*second)
	c.sign(white, c.Code("Nf3"))
	c.sign(white, protocol.OpDrawOffer)
	wires := c.Report().Records[white][c.sent[white]:]
	forged := slices.Clone(wires[0])
	forged[len(forged)-40]++
	for name, wire := range map[string][]byte{"forged": forged, "after a gap": wires[1], "no record": {1, 2}} {
		out := c.say(white, protocol.ToArbiter{Records: [2]protocol.HexList{{wire}}})
		if !out.Store.Empty() || out.Send[white].Error == "" || out.Send[black] != nil {
			t.Errorf("%s: %+v", name, out)
		}
	}
}

// FuzzMessage holds that no message makes the referee sign or store what its own restart refuses.
func FuzzMessage(f *testing.F) {
	seed := opened(f, protocol.Online, 60*second)
	move := seed.Put(seed.Draft(white, seed.Code("Nf3")))
	for _, m := range []protocol.ToArbiter{
		{Records: [2]protocol.HexList{{move.Wire}}, Held: [3]protocol.Seq{9, 0, 1}, Receipts: -1},
		{Heads: [][]byte{move.Head().Bytes()}, Checkpoints: [][]byte{seed.checkpoint(white, 1, make([]byte, 16))}},
	} {
		data, _ := json.Marshal(m)
		f.Add(data, uint16(0))
	}
	f.Fuzz(func(t *testing.T, data []byte, wait uint16) {
		var m protocol.ToArbiter
		if json.Unmarshal(data, &m) != nil || m.Side > black {
			return
		}
		c := opened(t, protocol.Online, 60*second)
		c.step(Anchor{m})
		c.wait(clocks.Millis(wait))
		c.step(Message{m})
		before := c.referee.Game().State().Outcome
		c.crash(0)
		c.wantOutcome(before.Result, before.Termination)
	})
}
