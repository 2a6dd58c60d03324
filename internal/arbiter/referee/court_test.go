package referee

import (
	"encoding/binary"
	"slices"
	"testing"

	"pawnterm/clocks"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const (
	white, black               = protocol.White, protocol.Black
	second                     = clocks.Second
	epoch        clocks.Millis = 1_800_000_000_000
)

// court is a referee with its disk, and two players who sign into one game.
type court struct {
	testing.TB
	*gametest.Builder
	cfg      Config
	referee  *Referee
	disk     Saved
	now      clocks.Millis
	deadline clocks.Millis
	heard    [2][]protocol.FromArbiter
	// mute players answer no nonce.
	mute [2]bool
	sent [2]protocol.Seq
}

func newCourt(t testing.TB, mode protocol.Mode, initial clocks.Millis) *court {
	c := &court{TB: t, now: epoch, Builder: gametest.New(gametest.Config{Mode: mode, Time: protocol.TimeControl{Initial: initial}})}
	var drawn uint64
	c.cfg = Config{Key: c.Keys[protocol.Arbiter], KeyID: gametest.ArbiterID, Nonce: func() (nonce protocol.Nonce) {
		drawn++
		binary.BigEndian.PutUint64(nonce[:], drawn)
		return nonce
	}}
	c.referee = New(c.cfg, c.Genesis(), c.now)
	return c
}

// opened is a court with both players connected and the free moves made.
func opened(t testing.TB, mode protocol.Mode, initial clocks.Millis) *court {
	c := newCourt(t, mode, initial)
	c.connect(white, black)
	c.move("e4")
	c.move("e5")
	return c
}

func (c *court) step(event Event) Output {
	c.Helper()
	out := c.referee.Step(c.now, event)
	if out.Fault != nil || out.Deadline != 0 && out.Deadline <= c.now {
		c.Fatalf("fault %v, deadline %d ms from now", out.Fault, out.Deadline-c.now)
	}
	c.disk.Apply(out.Store)
	c.deadline = out.Deadline
	for side, m := range out.Send {
		if m != nil {
			c.heard[side] = append(c.heard[side], *m)
		}
	}
	for _, side := range players {
		if m := out.Send[side]; m != nil && m.Nonce != nil && !c.mute[side] {
			c.say(side, protocol.ToArbiter{Checkpoints: [][]byte{c.checkpoint(side, c.seen(side), m.Nonce)}})
		}
	}
	return out
}

func (c *court) say(side protocol.Side, m protocol.ToArbiter) Output {
	m.Game, m.Side = c.Genesis().ID, side
	return c.step(Message{m})
}

func (c *court) connect(sides ...protocol.Side) {
	for _, side := range sides {
		c.say(side, protocol.ToArbiter{Genesis: c.Genesis().Bytes})
	}
}

func (c *court) disconnect(side protocol.Side) { c.step(Disconnected{Side: side}) }

func (c *court) seen(side protocol.Side) protocol.Seq {
	if chain := c.Chain(side); len(chain) > 0 {
		return chain[len(chain)-1].Seen
	}
	return 0
}

func (c *court) checkpoint(side protocol.Side, seen protocol.Seq, nonce []byte) []byte {
	checkpoint, err := protocol.NewCheckpoint(c.Keys[side], c.Genesis().Hash, side, seen, nonce)
	if err != nil {
		c.Fatal(err)
	}
	return checkpoint.Bytes()
}

// anchor sends all that was signed since the last time.
func (c *court) anchor(from protocol.Side) {
	var m protocol.ToArbiter
	for _, side := range players {
		m.Records[side], c.sent[side] = c.Report().Records[side][c.sent[side]:], c.Held()[side]
	}
	c.say(from, m)
}

func (c *court) sign(side protocol.Side, op protocol.Op, args ...byte) {
	c.Now = c.now - epoch
	c.Put(c.Draft(side, op, args...))
}

// move is anchored by its player, and the opponent acknowledges it at once.
func (c *court) move(text string) {
	mover := c.State().Position.Turn()
	c.sign(mover, c.Code(text))
	c.sign(mover.Other(), protocol.OpAck)
	c.anchor(mover)
}

func (c *court) wait(d clocks.Millis) {
	end := c.now + d
	for c.deadline != 0 && c.deadline <= end {
		c.now = c.deadline
		c.step(Tick{})
	}
	c.now = end
}

// crash keeps only the disk.
func (c *court) crash(downtime clocks.Millis) {
	c.Helper()
	c.now, c.deadline = c.now+downtime, 0
	var err error
	if c.referee, err = Restore(c.cfg, c.disk, c.now); err != nil {
		c.Fatal(err)
	}
}

// replayed is what a stranger makes of the disk.
func (c *court) replayed() game.State {
	c.Helper()
	report := c.disk.Report
	for side, loose := range c.disk.Loose {
		report.Records[side] = slices.Concat(report.Records[side], loose)
	}
	g, err := game.Replay(report, c.Options)
	if err != nil || len(g.ReceiptFaults()) > 0 {
		c.Fatalf("replay: %v, receipts: %v", err, g.ReceiptFaults())
	}
	return g.State()
}

func (c *court) wantOutcome(result protocol.Result, termination protocol.Termination) {
	c.Helper()
	want := protocol.Outcome{Result: result, Termination: termination}
	if live, stored := c.referee.Game().State().Outcome, c.replayed().Outcome; live != want || stored != want {
		c.Fatalf("the referee has %v and its disk %v, want %v", live, stored, want)
	}
}

func (c *court) wantRunning() {
	c.Helper()
	c.wantOutcome(protocol.NoResult, 0)
}

func (c *court) last(side protocol.Side) protocol.FromArbiter {
	return c.heard[side][len(c.heard[side])-1]
}
