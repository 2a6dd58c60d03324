package sim

import (
	"testing"
	"time"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

// heartbeat is the rogue's, dated ahead of its clock.
func (d *duel) heartbeat(ahead clocks.Millis) protocol.HeartbeatFrame {
	g, side := d.r.Game(), d.r.Side()
	return protocol.HeartbeatFrame{Heartbeat: protocol.NewHeartbeat(d.r.Key, g.Genesis().Hash, side, g.Held()[side], d.r.Time()+ahead)}
}

func forged(frame protocol.HeartbeatFrame) protocol.HeartbeatFrame {
	frame.Heartbeat.At++
	return frame
}

func TestOnlyRepeatedForgedHeartbeatsCloseTheLink(t *testing.T) {
	d := newDuel(t, blitz, protocol.Offline, protocol.ColorWhite)
	d.r.Lies = Lies{StayAway: true}
	if d.pass(5 * time.Second); !d.r.Connected() {
		t.Fatal("good heartbeats closed the link")
	}
	d.r.Send(d.heartbeat(0), forged(d.heartbeat(0)), d.heartbeat(0))
	if d.pass(2100 * time.Millisecond); !d.r.Connected() || len(d.ada.Snapshot.Faults) != 1 {
		t.Fatalf("one forged heartbeat gave %v", d.ada.Snapshot.Faults)
	}
	d.r.Send(forged(d.heartbeat(0)), d.heartbeat(0), forged(d.heartbeat(0)))
	if d.pass(2100 * time.Millisecond); d.r.Connected() {
		t.Fatal("the link is still open")
	}
}

func TestOnlyAGoodHeartbeatIsEvidence(t *testing.T) {
	for name, c := range map[string]struct {
		frames func(*duel) []protocol.Frame
		forks  bool
	}{
		"good":   {func(d *duel) []protocol.Frame { return []protocol.Frame{d.heartbeat(500)} }, true},
		"forged": {func(d *duel) []protocol.Frame { return []protocol.Frame{forged(d.heartbeat(500))} }, false},
		"good, then a later forged one": {func(d *duel) []protocol.Frame {
			return []protocol.Frame{d.heartbeat(500), forged(d.heartbeat(900))}
		}, true},
		"good, then one that counts the move": {func(d *duel) []protocol.Frame {
			counting := protocol.NewHeartbeat(d.r.Key, d.r.Game().Genesis().Hash, protocol.White, 1, d.r.Time()+900)
			return []protocol.Frame{d.heartbeat(500), protocol.HeartbeatFrame{Heartbeat: counting}}
		}, true},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDuel(t, blitz, protocol.Offline, protocol.ColorWhite)
			d.r.Send(c.frames(d)...)
			d.moves("e4")
			if forked := stored(t, d.ada, d.ada.Table().Genesis.ID).State().Forked; forked != c.forks {
				t.Errorf("forked is %t", forked)
			}
		})
	}
}
