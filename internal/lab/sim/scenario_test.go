package sim

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/device/node"
	"pawnterm/internal/store"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

var blitz = protocol.TimeControl{Initial: 180 * clocks.Second, Increment: 2 * clocks.Second}

// scene is a game in which ada has White, told move by move.
type scene struct {
	*testing.T
	*World
	ada, bo *Host
}

func newScene(t *testing.T, control protocol.TimeControl, mode protocol.Mode, prepare ...func(*scene)) *scene {
	t.Helper()
	s := &scene{T: t, World: NewWorld(1)}
	if mode != protocol.Offline {
		s.AddArbiter()
	}
	s.ada, s.bo = s.AddHost("ada"), s.AddHost("bo")
	for _, change := range prepare {
		change(s)
	}
	s.ada.Start()
	s.bo.Start()
	s.ada.Ask(view.ChallengePeer{Peer: "bo", Terms: Terms(control, mode, protocol.ColorWhite)})
	s.await("the start", 15*time.Second, func() bool { return s.bo.Table() != nil && s.ada.Table().Link.Measured })
	return s
}

func (s *scene) pass(length time.Duration) { s.World.Run(length) }

func (s *scene) await(what string, patience time.Duration, done func() bool) {
	s.Helper()
	if !s.RunUntil(patience, done) {
		s.Fatalf("%s did not come in %v", what, patience)
	}
}

func (s *scene) try(h *Host, command view.Command) (err error) {
	s.Helper()
	answered := false
	h.Submit(node.Asked{Command: command}, func(e error) { err, answered = e, true })
	s.await("an answer", time.Minute, func() bool { return answered })
	return err
}

func (s *scene) types(h *Host, line string) {
	s.Helper()
	if err := s.try(h, view.Line{Text: line}); err != nil {
		s.Fatalf("%s: %s: %v", h.Name, line, err)
	}
	s.pass(300 * time.Millisecond)
}

func (s *scene) plays(moves string) {
	s.Helper()
	for move := range strings.FieldsSeq(moves) {
		if s.ada.Table().MyTurn() {
			s.types(s.ada, move)
		} else {
			s.types(s.bo, move)
		}
	}
}

func (s *scene) wantClosed(how protocol.Termination) {
	s.Helper()
	for _, h := range []*Host{s.ada, s.bo} {
		s.await("the end", time.Minute, func() bool { return h.Table().Done && h.Table().State.Closed })
		if state := h.Table().State; state.Outcome.Termination != how {
			s.Fatalf("%s ends by %s, want %s", h.Name, state.Outcome.Termination, how)
		}
	}
}

func (s *scene) resume(h *Host) {
	s.Helper()
	h.Start()
	s.await("the lobby", time.Second, func() bool { return h.Snapshot != nil })
	open := h.Snapshot.Unfinished
	if len(open) != 1 {
		s.Fatalf("the lobby offers %d games", len(open))
	}
	if err := s.try(h, view.ResumeGame{Game: open[0].Game, Side: open[0].Side}); err != nil {
		s.Fatal(err)
	}
}

func signed(h *Host, op protocol.Op) bool {
	t := h.Table()
	return slices.ContainsFunc(t.Chains[t.Side], func(e *game.Entry) bool { return e.Op == op })
}

func TestMateClosesInEveryMode(t *testing.T) {
	for _, mode := range []protocol.Mode{protocol.Offline, protocol.Hybrid, protocol.Online} {
		s := newScene(t, blitz, mode)
		s.plays("f3 e5 g4 Qh4")
		s.wantClosed(protocol.Checkmate)
	}
}

func TestPremove(t *testing.T) {
	s := newScene(t, blitz, protocol.Offline)
	s.plays("e4 d5 Nc3")
	s.types(s.ada, "exd5")
	s.types(s.bo, "a6")
	if ply, _ := s.ada.Table().State.LastPly(); ply.SAN != "exd5" || ply.Think != 0 {
		t.Fatalf("the premove gave %s after %d ms", ply.SAN, ply.Think)
	}
	s.types(s.ada, "dxe6")
	s.types(s.bo, "a5")
	if table := s.ada.Table(); !table.MyTurn() || table.HasPremove {
		t.Fatal("an illegal premove was not dropped")
	}
}

func TestATypedCaptureIsPremovedOnlyAsACapture(t *testing.T) {
	for reply, want := range map[string]string{"a6": "a6", "exd4": "Nxd4"} {
		s := newScene(t, blitz, protocol.Offline)
		s.plays("Nf3 e5 a3 h6 h3")
		if reply == "exd4" {
			s.plays("a5 d4")
		}
		s.types(s.ada, "Nxd4")
		s.types(s.bo, reply)
		if ply, _ := s.ada.Table().State.LastPly(); ply.SAN != want || s.ada.Table().HasPremove {
			t.Errorf("after %s the last move is %s", reply, ply.SAN)
		}
	}
}

func TestAnOutageWithinTheBudgetIsAPause(t *testing.T) {
	s := newScene(t, blitz, protocol.Offline)
	s.plays("f3 e5")
	toggle(s.World, &s.ada.Net.Down, 3*time.Second)
	s.types(s.ada, "g4")
	s.await("the move", 3200*time.Millisecond, s.boIsToMove)
	if left := s.bo.Table().State.PauseLeft; left < 1500 || left > 2100 {
		t.Fatalf("%d ms of the budget are left after 3 s", left)
	}
	s.types(s.bo, "Qh4")
	s.wantClosed(protocol.Checkmate)
}

func (s *scene) boIsToMove() bool { return s.bo.Table().MyTurn() }

func TestAnAbsentOpponent(t *testing.T) {
	for initial, want := range map[clocks.Millis]protocol.Termination{5 * clocks.Second: protocol.Timeout, 60 * clocks.Second: protocol.OpponentGone} {
		s := newScene(t, protocol.TimeControl{Initial: initial}, protocol.Offline)
		s.plays("e4 e5 Nf3")
		s.bo.Crash()
		s.pass(2 * time.Second)
		if link := s.ada.Table().Link; link.Responsive || link.GiveUpAt == 0 {
			t.Fatalf("the screen shows no countdown: %+v", link)
		}
		s.await("the end", 20*time.Second, func() bool { return s.ada.Table().Done })
		report, _ := s.ada.Disk.Load(s.ada.Table().Genesis.ID)
		if got := s.ada.Table().State.Outcome.Termination; got != want || len(report.Heartbeats) == 0 {
			t.Fatalf("ends by %s with %d heartbeats, want %s", got, len(report.Heartbeats), want)
		}
		s.resume(s.bo) // comes back to a game that is over, and signs its end
		s.wantClosed(want)
	}
}

func TestNoWaitingOnOurOwnTurn(t *testing.T) {
	s := newScene(t, blitz, protocol.Offline)
	s.plays("f3 e5")
	toggle(s.World, &s.bo.Net.Down, 20*time.Second)
	s.bo.Stall(time.Minute)
	s.pass(61 * time.Second)
	s.plays("g4 Qh4")
	s.wantClosed(protocol.Checkmate)
}

func TestAFullDiskSendsNothingAndLosesNothing(t *testing.T) {
	s := newScene(t, blitz, protocol.Offline)
	s.plays("f3 e5")
	s.ada.Disk.Full = true
	s.pass(3 * time.Second)
	s.types(s.ada, "g4")
	s.pass(2 * time.Second)
	if s.boIsToMove() || s.ada.Snapshot.Trouble == "" {
		t.Fatal("the game went on with the disk full")
	}
	s.ada.Disk.Full = false
	s.await("the move", time.Second, s.boIsToMove)
	s.types(s.bo, "Qh4")
	s.wantClosed(protocol.Checkmate)
}

func TestARestoredBackupSignsNothingMore(t *testing.T) {
	s := newScene(t, blitz, protocol.Offline)
	s.plays("e4 e5")
	id := s.ada.Table().Genesis.ID
	backup := copyOf(t, s.ada, id, protocol.White)
	s.plays("Nf3 Nc6")
	s.ada.Crash()
	s.ada.Disk.MemoryStore, s.ada.Net.Down = backup, true
	s.resume(s.ada)
	s.types(s.ada, "d4") // a second record with the number of Nf3
	s.ada.Net.Down = false
	s.await("the retirement", 2*time.Second, func() bool { return s.ada.Table().Done })
	s.pass(time.Minute)
	if seat, _, _ := s.ada.Disk.Seat(id, protocol.White); !seat.Retired || s.bo.Table().State.Forked {
		t.Fatalf("retired %t, forked %t", seat.Retired, s.bo.Table().State.Forked)
	}
}

func TestDriftCostsAClassicalGameLittleOfItsBudget(t *testing.T) {
	classical := protocol.TimeControl{Initial: 30 * 60 * clocks.Second}
	s := newScene(t, classical, protocol.Offline, func(s *scene) { s.bo.Clock.Drift = 900 })
	for move := range strings.FieldsSeq("a3 a6 b3 b6 c3 c6 d3 d6 e3 e6 f3 f6 g3 g6 h3 h6 a4 a5 b4 b5 c4 c5 d4 d5 e4 e5 f4 f5 g4 g5 h4 h5") {
		s.pass(20 * time.Second)
		s.plays(move)
	}
	if state := s.ada.Table().State; state.Phase != game.Running || state.PauseLeft < 18*clocks.Second || !signed(s.ada, protocol.OpLink) {
		t.Fatalf("phase %v, %d ms of 20 s left, LINK signed: %t", state.Phase, state.PauseLeft, signed(s.ada, protocol.OpLink))
	}
}

func TestADiskThatIsSlowOnlyForMovesIsNoLie(t *testing.T) {
	s := newScene(t, blitz, protocol.Offline, func(s *scene) { s.ada.Disk.ColdLatency = 60 * time.Millisecond })
	s.ada.SeatUser().Think = func() time.Duration { return 500 * time.Millisecond }
	s.bo.SeatUser().Think = func() time.Duration { return 0 }
	s.ada.OnSnapshot(s.ada.Snapshot)
	s.await("40 moves", time.Minute, func() bool { return s.bo.Table().State.Position.Ply() >= 80 || s.bo.Table().Done })
	if tally := s.bo.Table().Link.Checks[clocks.Asymmetry-1]; tally.Failed || tally.Passed == 0 {
		t.Fatalf("the asymmetry check: %+v", tally)
	}
}

func TestLeavingWhileTheOpponentIsAwayTakesASecond(t *testing.T) {
	s := newScene(t, blitz, protocol.Offline)
	s.plays("e4 e5")
	s.bo.Crash()
	if err := s.try(s.ada, view.Act{Action: view.Leave}); err != nil {
		t.Fatal(err)
	}
	s.await("the end", 1100*time.Millisecond, func() bool { return s.ada.Table().Done })
	if state := s.ada.Table().State; state.Outcome.Termination != protocol.Left || !state.EndStands[protocol.White] {
		t.Fatalf("ends by %s", state.Outcome.Termination)
	}
}

func TestOnlyAGamePublicOnBothSidesCanBeWatched(t *testing.T) {
	for _, public := range []int{1, 2} {
		s := newScene(t, blitz, protocol.Offline, func(s *scene) { makePublic(s.Hosts[:public]...) })
		s.plays("f3 e5")
		cy := s.AddHost("cy")
		cy.Start()
		cy.Ask(view.Watch{Peer: "ada"})
		s.pass(time.Second)
		s.plays("g4 Qh4")
		if watched := cy.Table() != nil && cy.Table().State.Closed; watched != (public == 2) {
			t.Fatalf("public on %d sides, watched to the end: %t", public, watched)
		}
	}
}

func TestAStrangerGetsNoSeat(t *testing.T) {
	s := newScene(t, blitz, protocol.Offline)
	s.plays("e4 e5 Nf3")
	id := s.bo.Table().Genesis.ID
	s.bo.Crash()
	thief := s.AddHost("bo")
	thief.Disk.MemoryStore = copyOf(t, s.bo, id, protocol.Black)
	thief.Start()
	if err := s.try(thief, view.ResumeGame{Game: id, Side: protocol.Black}); err == nil {
		t.Fatal("a copy of the store without its key resumed the game")
	}
	s.pass(3 * time.Second)
	if s.ada.Table().Link.Responsive {
		t.Fatal("another key at the opponent's address carries the game")
	}
}

func copyOf(t *testing.T, h *Host, id protocol.GameID, side protocol.Side) (copied node.MemoryStore) {
	t.Helper()
	report, _ := h.Disk.Load(id)
	seat, _, _ := h.Disk.Seat(id, side)
	g, err := game.Replay(report, game.Options{})
	if err == nil {
		err = copied.Commit(store.Batch{Game: id, Genesis: g.Genesis(), Records: slices.Concat(g.Chain(protocol.White), g.Chain(protocol.Black)), Seat: &seat})
	}
	if err != nil {
		t.Fatal(err)
	}
	return copied
}
