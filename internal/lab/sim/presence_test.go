package sim

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/device/node"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

func (s *scene) ruling() game.State { return s.Arbiter.Referee().Game().State() }

func told(h *Host, words string) bool {
	return slices.ContainsFunc(h.Snapshot.Notices, func(n view.Notice) bool { return strings.Contains(n.Text, words) })
}

// outages are the ways to lose the arbiter for 20 s.
var outages = map[string]func(*Arbiter){
	"restart": func(a *Arbiter) {
		a.Crash()
		a.world.After(20*time.Second, a.Restart)
	},
	"stall":   func(a *Arbiter) { a.Stall(20 * time.Second) },
	"cut off": func(a *Arbiter) { toggle(a.world, &a.Net.Down, 20*time.Second) },
}

func TestAMateDuringAnOutageStandsWhoeverReturnsFirst(t *testing.T) {
	for name, outage := range outages {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, blitz, protocol.Online)
			s.plays("e4 e5 Bc4 Nc6")
			outage(s.Arbiter)
			s.plays("Qh5 Nf6")
			s.bo.Crash()
			s.types(s.ada, "Qxf7")
			s.ada.Crash()
			s.pass(25 * time.Second)
			s.resume(s.bo)
			s.pass(10 * time.Minute)
			if table := s.bo.Table(); table.Done || !table.CanPutAside || !told(s.bo, "waits for ada") {
				t.Fatalf("bo, back alone: %q, notices %v", table.Ending(), s.bo.Snapshot.Notices)
			}
			s.resume(s.ada)
			s.wantClosed(protocol.Checkmate)
			if got := s.ruling().Outcome; got.Result != protocol.WhiteWins {
				t.Fatalf("the arbiter has %v", got)
			}
		})
	}
}

func TestAPlayerWhoLosesOnlyTheArbiterPlaysOn(t *testing.T) {
	s := newScene(t, blitz, protocol.Online)
	s.plays("e4 e5")
	s.ada.Net.NoArbiter = true
	s.plays("Bc4 Nc6")
	s.pass(100 * time.Second)
	if link := s.ada.Table().Link; link.Arbitration != view.ArbiterLostButCarried || link.VerdictAt != 0 || !told(s.ada, "can't be reached") {
		t.Fatalf("ada's screen: %+v", link)
	}
	s.plays("Qh5 Nf6 Qxf7")
	s.wantClosed(protocol.Checkmate)
}

func TestAVerdictIsCountedDownTo(t *testing.T) {
	s := newScene(t, blitz, protocol.Online)
	s.plays("e4 e5")
	s.ada.Net.Down = true
	s.await("the countdown", 10*time.Second, func() bool { return s.ada.Table().Link.VerdictAt != 0 })
	foretold := s.ada.Table().Link.VerdictAt
	s.await("the verdict", time.Minute, func() bool { return s.ruling().Ruled })
	if late := s.ada.Now().Device - foretold; late < -1000 || late > 3000 || !told(s.ada, "that you have left") {
		t.Fatalf("the verdict fell %d ms after the countdown's end; notices %v", late, s.ada.Snapshot.Notices)
	}
}

func TestAPlayerWhoCameBackDuringAnOutageIsAwaited(t *testing.T) {
	s := newScene(t, blitz, protocol.Online)
	s.plays("e4 e5 Bc4 Nc6")
	s.ada.Crash()
	s.pass(10 * time.Second) // the arbiter sees her go
	s.Arbiter.Crash()
	s.resume(s.ada)
	s.pass(2 * time.Second)
	s.plays("Qh5 Nf6")
	s.bo.Crash()
	s.types(s.ada, "Qxf7")
	s.ada.Crash()
	s.Arbiter.Restart()
	s.resume(s.bo)
	s.pass(10 * time.Minute)
	s.resume(s.ada)
	s.wantClosed(protocol.Checkmate)
}

func TestAnOpponentThatOnlyAnswersPingsCannotMakeQuittingALoss(t *testing.T) {
	for _, arbiterReturns := range []bool{true, false} {
		s := newScene(t, blitz, protocol.Online, func(s *scene) {
			s.ada.Launch = func() Actor { return deafToNonces{node.New(s.ada.NodeConfig(), s.ada.Disk, s.ada)} }
		})
		s.plays("e4 e5")
		s.Arbiter.Crash()
		if s.ada.Net.NoArbiter = true; arbiterReturns {
			s.Arbiter.Restart()
		}
		s.pass(10 * time.Minute)
		s.bo.Ask(view.Quit{})
		s.pass(3 * time.Second)
		if signed(s.bo, protocol.OpCancel) {
			t.Errorf("with no clock running, bo quits: %s", s.bo.Table().Ending())
		}
	}
}

// deafToNonces is an honest device that signs no checkpoint for its opponent to carry.
type deafToNonces struct{ Actor }

func (d deafToNonces) Step(event node.Event) error {
	if received, ok := event.(node.Received); ok {
		frame, _ := protocol.ParseFrame(received.Frame)
		if _, isNonce := frame.(protocol.NonceFrame); isNonce {
			return nil
		}
	}
	return d.Actor.Step(event)
}

func TestAWinnerWithLittleTimeKeepsItThroughAnOutage(t *testing.T) {
	for name, outage := range outages {
		for _, winnerFirst := range []bool{true, false} {
			t.Run(fmt.Sprint(name, ", winner first: ", winnerFirst), func(t *testing.T) {
				s := newScene(t, protocol.TimeControl{Initial: 20 * clocks.Second}, protocol.Online)
				s.plays("e4 e5 Bc4 Nc6 Qh5 Nf6")
				s.pass(18 * time.Second)
				outage(s.Arbiter)
				s.bo.Crash()
				s.types(s.ada, "Qxf7")
				s.ada.Crash()
				s.pass(25 * time.Second)
				order := []*Host{s.bo, s.ada}
				if winnerFirst {
					slices.Reverse(order)
				}
				for _, h := range order {
					s.resume(h)
					s.pass(time.Minute)
				}
				if got := s.ruling().Outcome; got.Result != protocol.WhiteWins || s.bo.Table().State.Outcome != got || s.ada.Table().State.Outcome != got {
					t.Fatalf("the arbiter has %v; ada: %s bo: %s", got, s.ada.Table().Ending(), s.bo.Table().Ending())
				}
			})
		}
	}
}
