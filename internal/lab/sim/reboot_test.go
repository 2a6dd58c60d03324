package sim

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/device/node"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// rapid has a pause budget of 10 s, and waits 60 s for an opponent.
var rapid = protocol.TimeControl{Initial: 600 * clocks.Second}

const hour = 3600 * clocks.Second

// reboot takes a host down for a while, and steps its wall clock meanwhile.
func (s *scene) reboot(h *Host, downtime time.Duration, step clocks.Millis) {
	s.Helper()
	h.Crash()
	s.pass(downtime)
	h.Reboot()
	h.Clock.WallStep += step
	s.resume(h)
}

// wantThink checks, to the second, what the last move was charged on both screens.
func (s *scene) wantThink(plies int, want time.Duration) {
	s.Helper()
	for _, h := range []*Host{s.ada, s.bo} {
		s.await("the move", 5*time.Second, func() bool { return h.Table().State.Position.Ply() == plies })
		if ply, _ := h.Table().State.LastPly(); (ply.Think.Duration() - want).Abs() > time.Second {
			s.Fatalf("%s charges %d ms for %s, want %v", h.Name, ply.Think, ply.SAN, want)
		}
	}
}

func TestARebootCostsItsTrueLengthWhateverTheDate(t *testing.T) {
	for _, mode := range []protocol.Mode{protocol.Offline, protocol.Hybrid} {
		for _, step := range []clocks.Millis{-hour, -8 * clocks.Second, 0, 20 * clocks.Second, hour} {
			t.Run(fmt.Sprint(mode, step), func(t *testing.T) {
				s := newScene(t, rapid, mode)
				s.plays("f3 e5")
				s.reboot(s.ada, 40*time.Second, step)
				s.pass(5 * time.Second)
				s.plays("g4")
				s.wantThink(3, 45*time.Second)
				s.plays("Qh4")
				s.wantClosed(protocol.Checkmate)
			})
		}
	}
}

func TestARebootOnTheOpponentsTurnIsFree(t *testing.T) {
	for _, step := range []clocks.Millis{-hour, -30 * clocks.Second, hour} {
		t.Run(fmt.Sprint(step), func(t *testing.T) {
			s := newScene(t, rapid, protocol.Offline)
			s.plays("f3 e5 g4")
			s.After(38*time.Second, func() { s.bo.Ask(view.Line{Text: "d6"}) })
			s.reboot(s.ada, 40*time.Second, step)
			s.pass(3 * time.Second)
			s.plays("a3")
			s.wantThink(5, 3*time.Second)
			s.plays("Qh4")
			s.wantClosed(protocol.Checkmate)
		})
	}
}

func TestAFlagThatFellDuringARebootStands(t *testing.T) {
	for _, step := range []clocks.Millis{-hour, 0, hour} {
		t.Run(fmt.Sprint(step), func(t *testing.T) {
			s := newScene(t, rapid, protocol.Offline)
			s.plays("e4 e5")
			s.pass(570 * time.Second)
			s.reboot(s.ada, 32*time.Second, step)
			s.wantClosed(protocol.Timeout)
		})
	}
}

func TestQuittingNeitherTakesNorEscapesAFlagByDate(t *testing.T) {
	s := newScene(t, rapid, protocol.Offline)
	s.plays("e4 e5")
	s.ada.Net.Down = true
	s.reboot(s.ada, 10*time.Second, hour)
	records := s.ada.Table().Records()
	if err := s.try(s.ada, view.Act{Action: view.Leave}); !errors.Is(err, view.ErrFlaggedByDate) {
		t.Errorf("leaving gives %v", err)
	}
	s.pass(3 * time.Second)
	s.ada.Ask(view.Quit{})
	s.pass(100 * time.Millisecond)
	if table := s.ada.Table(); !s.ada.actor.(*node.Node).HasQuit() || table.Records() != records || table.Done {
		t.Fatalf("quitting signs %d records, or does not end", table.Records()-records)
	}
}

func TestASecondRebootLosesNothingThatTheFirstGuessed(t *testing.T) {
	s := newScene(t, rapid, protocol.Hybrid)
	s.plays("f3 e5")
	s.ada.Net.Isolated = true
	s.reboot(s.ada, 10*time.Second, 4*clocks.Second)
	s.plays("g4")
	s.reboot(s.ada, 10*time.Second, -hour)
	s.plays("d6")
	s.pass(3 * time.Second)
	s.ada.Net.Isolated = false
	s.pass(3 * time.Second)
	s.plays("a3 Qh4")
	s.wantClosed(protocol.Checkmate)
}

func TestWithNoOpponentToAskTheWallClockDecides(t *testing.T) {
	s := newScene(t, rapid, protocol.Offline)
	s.plays("e4 e5")
	s.ada.Net.Down = true
	s.reboot(s.ada, 20*time.Second, 0)
	s.types(s.ada, "Nf3")
	if s.ada.Table().MyTurn() {
		t.Fatal("the move waits for a link")
	}
	s.ada.Net.Down = false
	s.wantThink(3, 20*time.Second)
}

func TestWhatIsTypedBeforeTheFirstPingOutlastsLeaving(t *testing.T) {
	for line, want := range map[string]protocol.Termination{"Qh5": protocol.Checkmate, "/resign": protocol.Resignation} {
		s := newScene(t, rapid, protocol.Hybrid)
		s.plays("e4 f6 d4 g5")
		s.ada.Net.Isolated = true
		s.reboot(s.ada, 10*time.Second, 0)
		s.types(s.ada, line)
		s.ada.Ask(view.Act{Action: view.Leave})
		s.pass(5 * time.Second)
		if got := s.bo.Table().State.Outcome.Termination; got != want {
			t.Errorf("%s ends by %s", line, got)
		}
	}
}

func TestALateFirstPingCostsLittle(t *testing.T) {
	for step, want := range map[clocks.Millis]time.Duration{0: 43 * time.Second, -hour: 44500 * time.Millisecond} {
		s := newScene(t, rapid, protocol.Offline, func(s *scene) { s.bo.Clock.Drift = 50 })
		s.plays("f3 e5")
		s.bo.Crash()
		s.After(30*time.Second, s.bo.Start)
		s.reboot(s.ada, 30*time.Second, step)
		s.pass(10 * time.Second) // ada's link is open, and bo is still in the lobby
		s.resume(s.bo)
		s.pass(3 * time.Second)
		s.plays("g4")
		s.wantThink(3, want)
	}
}

func TestASleepBeforeARebootChangesNothing(t *testing.T) {
	s := newScene(t, rapid, protocol.Offline)
	s.plays("f3 e5")
	toggle(s.World, &s.ada.Net.Down, 15*time.Second)
	s.ada.Stall(5 * time.Second)
	s.pass(8 * time.Second)
	s.reboot(s.ada, 10*time.Second, hour)
	s.pass(2 * time.Second)
	s.plays("g4")
	s.wantThink(3, 20*time.Second)
}

func TestSkipsDoNotPutOffTheEndForAnOpponentThatNeverPings(t *testing.T) {
	for _, mode := range []protocol.Mode{protocol.Offline, protocol.Hybrid} {
		d := newDuel(t, protocol.TimeControl{Initial: 60 * clocks.Second}, mode, protocol.ColorWhite)
		d.moves("e4")
		d.types(d.ada, "e5")
		d.r.Lies.Quiet = true
		d.reboot(d.ada, 5*time.Second, 0)
		for range 90 {
			d.r.Jump(2)
			d.sign(protocol.OpAck)
			d.bo.Post(node.Tick{})
			d.pass(time.Second)
		}
		if d.ada.Table().State.Phase == game.Running {
			t.Errorf("%s: a clock of 60 s has run for 95", mode)
		}
	}
}

func TestASpectatorFollowsASkip(t *testing.T) {
	s := newScene(t, rapid, protocol.Offline, func(s *scene) { makePublic(s.ada, s.bo) })
	s.plays("e4 e5")
	s.bo.Net.Down = true
	s.reboot(s.ada, 40*time.Second, 0)
	cy := s.AddHost("cy")
	cy.Start()
	cy.Ask(view.Watch{Peer: "ada"})
	s.await("the spectator", 5*time.Second, func() bool { return cy.Table() != nil })
	s.bo.Net.Down = false
	s.pass(5 * time.Second)
	clock := func(h *Host) time.Duration { return h.Table().Clock(protocol.White, h.Now().Device).Duration() }
	if (clock(cy) - clock(s.ada)).Abs() > time.Second {
		t.Fatalf("the spectator shows %v, and ada %v", clock(cy), clock(s.ada))
	}
}

func TestTheWallClockAloneFlagsNobody(t *testing.T) {
	s := newScene(t, rapid, protocol.Offline)
	s.plays("e4 e5")
	s.bo.Stall(2 * time.Minute)
	s.reboot(s.ada, 10*time.Second, hour)
	s.types(s.ada, "Nf3")
	s.pass(109 * time.Second)
	if !told(s.ada, "your time ran out") {
		t.Errorf("notices: %v", s.ada.Snapshot.Notices)
	}
	s.wantThink(3, 2*time.Minute)
}

func TestLeavingWhileAnAckWaitsSignsOneCancel(t *testing.T) {
	for after := time.Duration(0); after < time.Second; after += 30 * time.Millisecond {
		s := newScene(t, rapid, protocol.Offline)
		s.plays("e4 e5 Nf3")
		s.ada.Net.Down = true
		s.reboot(s.ada, time.Second, hour)
		s.types(s.ada, "/draw") // with nobody to ask, her clock leaps, and each ACK then suspends the game
		s.pass(3 * time.Second)
		s.ada.Net.Down = false
		s.await("the link", 5*time.Second, func() bool { return s.ada.Table().Link.Links > 0 })
		s.bo.Ask(view.Line{Text: "Nc6"})
		s.pass(after)
		s.ada.Ask(view.Act{Action: view.Leave})
		s.pass(2 * time.Second)
		var left int
		for _, e := range s.ada.Table().Chains[protocol.White] {
			if e.Op == protocol.OpCancel && e.CancelReason() == protocol.CancelLeave {
				left++
			}
		}
		if left > 1 {
			t.Fatalf("leaving after %v signs %d CANCELs", after, left)
		}
	}
}

func TestACrashBeforeTheClockIsConfirmedChangesNothing(t *testing.T) {
	s := newScene(t, rapid, protocol.Offline)
	s.plays("e4 e5")
	s.ada.Net.Down = true
	s.reboot(s.ada, 10*time.Second, hour)
	s.pass(5 * time.Second)
	s.ada.Crash()
	s.resume(s.ada)
	s.pass(5 * time.Second)
	s.ada.Net.Down = false
	s.pass(5 * time.Second)
	s.plays("Nf3")
	s.wantThink(3, 25*time.Second)
}

func TestAnOpponentsClockCannotDrainOursAfterAReboot(t *testing.T) {
	s := newScene(t, rapid, protocol.Offline)
	s.plays("e4 e5")
	s.ada.Crash()
	s.bo.Clock.origin += 5 * time.Minute
	s.reboot(s.ada, 20*time.Second, 0)
	s.pass(5 * time.Second)
	if !told(s.ada, "took 300.0 s longer") {
		t.Errorf("notices: %v", s.ada.Snapshot.Notices)
	}
	s.plays("Nf3")
	s.wantThink(3, 25*time.Second)
}

func TestAFalseClaimDuringARebootIsDisputed(t *testing.T) {
	d := newDuel(t, rapid, protocol.Offline, protocol.ColorWhite)
	d.moves("e4")
	d.types(d.ada, "e5")
	d.moves("Nf3")
	d.pass(570 * time.Second)
	d.ada.Crash()
	d.r.Jump(40 * clocks.Second)
	d.sign(protocol.OpFlagClaim)
	d.reboot(d.ada, 15*time.Second, 0)
	d.await("the dispute", 5*time.Second, func() bool { return signed(d.ada, protocol.OpDispute) })
}

func TestASlowWallClockIsNoDisputeIfThePlayerMoves(t *testing.T) {
	s := newScene(t, rapid, protocol.Offline)
	s.plays("f3 e5")
	s.After(35*time.Second, func() { s.bo.Ask(view.Act{Action: view.OfferDraw}) })
	s.reboot(s.ada, 40*time.Second, -30*clocks.Second)
	s.pass(5 * time.Second)
	s.plays("g4")
	s.await("the question", 5*time.Second, func() bool { return s.bo.Table().AsksToResume() })
	s.types(s.bo, "/resume")
	s.await("the game", 5*time.Second, func() bool { return s.bo.Table().State.Phase == game.Running && s.bo.Table().State.TurnStarted })
	s.plays("Qh4")
	s.wantClosed(protocol.Checkmate)
}

func TestAWallClockSetBackAcrossARebootCannotFork(t *testing.T) {
	s := newScene(t, blitz, protocol.Offline)
	s.plays("e4 e5")
	s.pass(20 * time.Second)
	s.ada.Net.Down = true
	s.reboot(s.ada, 0, -hour)
	s.types(s.ada, "Nf3")
	s.ada.Net.Down = false
	s.await("the move", 2*time.Second, func() bool { return s.bo.Table().State.Position.Ply() == 3 })
	if ply, _ := s.bo.Table().State.LastPly(); s.bo.Table().State.Forked || ply.Think < 20*clocks.Second {
		t.Fatalf("forked %t, think %d ms", s.bo.Table().State.Forked, ply.Think)
	}
}
