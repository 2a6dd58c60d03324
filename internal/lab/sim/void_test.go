package sim

import (
	"strings"
	"testing"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/device/node"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

// wantVoid lets time pass, and wants ada to have told her user and the rogue once, in these words.
func (d *duel) wantVoid(words string) {
	d.Helper()
	var told []string
	d.ada.OnSend = func(raw []byte) {
		if frame, _ := protocol.ParseFrame(raw); frame.Type() == protocol.TypeFault {
			told = append(told, frame.(protocol.FaultFrame).Text)
		}
	}
	d.bo.Post(node.Tick{})
	d.pass(2 * time.Second)
	shown := d.ada.Snapshot.Faults
	if len(shown) != 1 || shown[0].Code != view.FaultVoid || !strings.Contains(shown[0].Cause, words) {
		d.Errorf("ada was shown %v", shown)
	}
	if len(told) != 1 || !strings.Contains(told[0], words) {
		d.Errorf("the peer was told %q", told)
	}
}

func TestAWrongEndIsExplainedInEveryMode(t *testing.T) {
	for _, mode := range []protocol.Mode{protocol.Offline, protocol.Hybrid, protocol.Online} {
		begin := func(t *testing.T) *duel {
			d := newDuel(t, blitz, mode, protocol.ColorWhite)
			d.r.Lies.NoEnd = true
			d.moves("e4")
			d.types(d.ada, "e5")
			return d
		}
		t.Run(mode.String()+"/too early", func(t *testing.T) {
			d := begin(t)
			d.sign(protocol.OpEnd, protocol.Outcome{Result: protocol.WhiteWins, Termination: protocol.Timeout}.Args()...)
			d.wantVoid("the game is still running")
		})
		t.Run(mode.String()+"/wrong winner", func(t *testing.T) {
			d := begin(t)
			d.sign(protocol.OpResign)
			d.sign(protocol.OpEnd, protocol.Outcome{Result: protocol.WhiteWins, Termination: protocol.Resignation}.Args()...)
			d.wantVoid("must say 0-1 resignation")
		})
	}
}

// flagByVerdict plays an online game until the rogue, alone, holds the verdict that its flag has fallen.
func flagByVerdict(t *testing.T) *duel {
	d := newDuel(t, protocol.TimeControl{Initial: 5 * clocks.Second}, protocol.Online, protocol.ColorWhite)
	d.r.Lies.NoEnd = true
	d.moves("e4")
	d.types(d.ada, "e5")
	d.pass(3 * time.Second)
	d.ada.Net.NoArbiter = true
	d.await("the verdict", 4*time.Second, func() bool { return d.r.Game().State().Ruled })
	return d
}

func TestAnEndThatOvertakesItsVerdictIsNoFault(t *testing.T) {
	d := flagByVerdict(t)
	d.sign(protocol.OpEnd, d.r.Game().State().Outcome.Args()...)
	if d.pass(time.Second); d.ada.Table().State.Ruled {
		t.Fatal("the verdict came first")
	}
	d.ada.Net.NoArbiter = false
	if d.pass(10 * time.Second); !d.ada.Table().State.Closed || len(d.ada.Snapshot.Faults) > 0 {
		t.Errorf("closed is %t, with the faults %v", d.ada.Table().State.Closed, d.ada.Snapshot.Faults)
	}
}

func TestAnEndThatMisreadsAVerdictIsExplained(t *testing.T) {
	d := flagByVerdict(t)
	d.ada.Net.NoArbiter = false
	d.sign(protocol.OpEnd, protocol.Outcome{Result: protocol.WhiteWins, Termination: protocol.Timeout}.Args()...)
	d.wantVoid("must say 0-1 timeout")
}

func TestAVoidRecordIsExplainedWhenTheArbiterBringsItFirst(t *testing.T) {
	d := newDuel(t, blitz, protocol.Hybrid, protocol.ColorWhite)
	d.r.Lies.Withhold = true
	d.sign(20)
	d.wantVoid("there are 20 legal moves")
}
