package sim

import (
	"flag"
	"strings"
	"testing"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/protocol/game"
)

var (
	bullet    = protocol.TimeControl{Initial: 60 * clocks.Second}
	longGames = flag.Uint64("long-games", 2, "how many games TestNobodyIsAskedOnRealWiFi plays on each link")
)

// playOn seats users who avoid every ending, and returns what their screens have shown of suspensions.
func (s *scene) playOn() (shown *[]string) {
	shown = new([]string)
	for _, h := range s.Hosts {
		user := h.SeatUser()
		anyMove := user.Choose
		user.Think = func() time.Duration { return s.Between(100*millisecond, time.Second) }
		user.Choose = func(v *view.Game) (move board.Move) {
			for range 50 {
				move = anyMove(v)
				if after, _ := v.State.Position.After(move); after.Ending() == 0 {
					break
				}
			}
			return move
		}
		was := false
		h.OnSnapshot = func(snapshot *view.Snapshot) {
			is := snapshot.Table.State.Phase == game.Suspended
			if is && !was {
				*shown = append(*shown, snapshot.Table.Ending())
			}
			was = is
			user.look(snapshot)
		}
		h.OnSnapshot(h.Snapshot)
	}
	return shown
}

func (s *scene) awaitPly(ply int) {
	s.Helper()
	s.await("the moves", 10*time.Minute, func() bool { return s.ada.Table().State.Position.Ply() >= ply || s.ada.Table().Done })
	if t := s.ada.Table(); t.Done && t.State.Outcome.Result == protocol.NoResult {
		s.Fatalf("at ply %d: %s %s%s", t.State.Position.Ply(), t.Ending(), t.Explanation, s.bo.Table().Explanation)
	}
}

func TestNobodyIsAskedOnRealWiFi(t *testing.T) {
	for name, c := range map[string]struct {
		control protocol.TimeControl
		link    Conditions
	}{
		"power save, 1+0":            {bullet, Conditions{Delay: 2 * millisecond, PowerSave: true}},
		"power save, 3+2":            {blitz, Conditions{Delay: 2 * millisecond, PowerSave: true}},
		"30 ms and loss, 3+2":        {blitz, Conditions{Delay: 30 * millisecond, Loss: 0.03}},
		"30 to 400 ms and loss, 3+2": {blitz, Conditions{Delay: 30 * millisecond, Jitter: 370 * millisecond, Loss: 0.03}},
		"400 ms and loss, 3+2":       {blitz, Conditions{Delay: 400 * millisecond, Loss: 0.03}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range *longGames {
				// In every other game the link is fast at the challenge.
				s := newScene(t, c.control, protocol.Offline, func(s *scene) {
					if s.Rand = NewWorld(seed).Rand; seed%2 == 0 {
						s.ada.Net = c.link
					}
				})
				shown := s.playOn()
				s.awaitPly(6)
				s.ada.Net = c.link
				if s.awaitPly(120); len(*shown) > 0 {
					t.Errorf("seed %d: %q", seed, *shown)
				}
			}
		})
	}
}

func TestALinkTooSlowForBulletIsAskedAboutAndThenBorne(t *testing.T) {
	s := newScene(t, bullet, protocol.Offline)
	shown := s.playOn()
	s.ada.Net.Delay = 400 * millisecond
	s.awaitPly(40)
	early := len(*shown)
	if s.awaitPly(80); early == 0 || len(*shown) > early || !strings.Contains((*shown)[0], "ran on neither clock") {
		t.Fatalf("%d of these came in the first 20 moves: %q", early, *shown)
	}
}

func TestAPremoveOutlastsASuspensionThatTheDevicesAnswer(t *testing.T) {
	s := newScene(t, bullet, protocol.Offline)
	s.plays("a3 a6")
	for _, h := range s.Hosts {
		h.OnSnapshot = func(snapshot *view.Snapshot) {
			if snapshot.Table.State.Phase != game.Running {
				t.Fatalf("%s is shown: %s", h.Name, snapshot.Table.Ending())
			}
		}
	}
	// bo's machine reads each move late, which soon overdraws the pause budget and never the lag account.
	s.bo.Stall(450 * millisecond)
	s.types(s.ada, "b3")
	for _, file := range "cdefgh" {
		s.types(s.ada, string(file)+"3")
		s.await("bo's turn", time.Second, s.boIsToMove)
		s.pass(500 * millisecond)
		s.bo.Ask(view.Line{Text: string(file) + "6"})
		s.pass(millisecond)
		s.bo.Stall(450 * millisecond)
		s.await("the premove", time.Second, func() bool { return !s.ada.Table().HasPremove })
	}
	if ply := s.ada.Table().State.Position.Ply(); ply != 15 || !signed(s.ada, protocol.OpResume) {
		t.Fatalf("%d plies, suspended %t", ply, signed(s.ada, protocol.OpResume))
	}
}

// outage delivers ada's move after so long that bo is asked.
func (s *scene) outage(move string) {
	s.Helper()
	toggle(s.World, &s.ada.Net.Down, 10*time.Second)
	s.types(s.ada, move)
	s.await("the question", 11*time.Second, s.bo.asks)
}

func (h *Host) asks() bool { return h.Table().AsksToResume() }

func TestALongOutageAsksAndReadingCostsNothing(t *testing.T) {
	s := newScene(t, blitz, protocol.Offline)
	s.plays("f3 e5")
	s.outage("g4")
	if said := s.bo.Table().Ending(); !strings.Contains(said, "10.") {
		t.Errorf("bo is told %q", said)
	}
	s.pass(8 * time.Second)
	s.bo.Crash() // the question outlasts a restart
	s.resume(s.bo)
	s.pass(time.Second)
	s.types(s.bo, "/resume")
	s.await("the question to ada", time.Second, s.ada.asks)
	s.types(s.ada, "/resume")
	s.types(s.bo, "Qh4")
	s.wantClosed(protocol.Checkmate)
	if ply, _ := s.bo.Table().State.LastPly(); ply.Think > clocks.Second {
		t.Errorf("bo is charged %d ms", ply.Think)
	}
}

func TestTheQuestionRefusedOrUnansweredEndsTheGame(t *testing.T) {
	for _, answer := range []string{"/decline", "/leave", ""} {
		s := newScene(t, blitz, protocol.Offline)
		s.plays("e4 e5 Bc4 Nc6 Qh5 Nf6")
		s.outage("Qxf7")
		s.types(s.bo, answer)
		s.wantClosed(protocol.OpponentGone)
	}
}

func TestALateMateStandsIfItsVictimGoesOn(t *testing.T) {
	for _, winnerStays := range []bool{true, false} {
		s := newScene(t, blitz, protocol.Offline)
		s.plays("e4 e5 Bc4 Nc6 Qh5 Nf6")
		s.outage("Qxf7")
		if !winnerStays {
			s.ada.Crash()
		}
		s.types(s.bo, "/resume")
		s.await("the end", time.Minute, func() bool { return s.bo.Table().Done })
		if !winnerStays {
			s.resume(s.ada)
		}
		s.wantClosed(protocol.Checkmate)
	}
}

func TestOurOwnAbsenceIsNotHeldAgainstTheOpponent(t *testing.T) {
	s := newScene(t, blitz, protocol.Offline)
	s.plays("e4 e5")
	s.bo.Stall(8 * time.Second)
	s.types(s.ada, "Nf3")
	s.await("the question to ada", 10*time.Second, s.ada.asks)
	if table := s.bo.Table(); table.AsksToResume() || table.Link.LagLeft < 4*clocks.Second {
		t.Fatalf("bo is asked %t, with %d ms left", table.AsksToResume(), table.Link.LagLeft)
	}
}

func TestACrashJustAfterALongThinkLeavesNothingUnpaid(t *testing.T) {
	s := newScene(t, blitz, protocol.Offline)
	s.plays("e4 e5")
	s.pass(41 * time.Second)
	s.types(s.ada, "Nf3")
	s.bo.Crash()
	s.resume(s.bo)
	s.pass(time.Second)
	s.plays("Nc6 Bc4")
	if table := s.bo.Table(); table.AsksToResume() {
		t.Fatal(table.Ending())
	}
}

func TestAnEndingSignedDuringTheQuestionStands(t *testing.T) {
	for _, mode := range []protocol.Mode{protocol.Offline, protocol.Hybrid} {
		s := newScene(t, blitz, mode)
		s.plays("e4 e5")
		s.outage("Nf3")
		s.types(s.ada, "/draw")
		s.pass(10 * time.Second)
		s.types(s.ada, "/resign")
		s.wantClosed(protocol.Resignation)
	}
}

func TestAnOutageDoesNotShortenTheTimeToAnswer(t *testing.T) {
	s := newScene(t, bullet, protocol.Offline)
	s.plays("f3 e5")
	s.outage("g4")
	s.pass((s.bo.Table().Link.GiveUpAt - s.bo.Now().Device - 2*clocks.Second).Duration())
	if s.ada.Table().Done || !s.bo.asks() {
		t.Fatalf("before bo's countdown has ended: %s", s.ada.Table().Explanation)
	}
	s.wantClosed(protocol.OpponentGone)
}

// The ACK of a player who was away is late, and the suspension that it causes needs both to resume.
func TestAnEndingStandsWhenItsVictimReturnsAfterItsSignerHasGone(t *testing.T) {
	for name, c := range map[string]struct {
		lines  []string
		want   protocol.Termination
		quitIn time.Duration
	}{
		"mate":                 {[]string{"Qh4"}, protocol.Checkmate, time.Minute},
		"mate, and no END":     {[]string{"Qh4"}, protocol.Checkmate, 10 * time.Second},
		"a move, then resigns": {[]string{"a6", "/resign"}, protocol.Resignation, time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, blitz, protocol.Hybrid)
			s.plays("f3 e5 g4")
			s.ada.Crash()
			for _, line := range c.lines {
				s.types(s.bo, line)
			}
			s.pass(c.quitIn)
			s.bo.Crash()
			s.resume(s.ada)
			s.await("the end", 2*time.Minute, func() bool { return s.ada.Table().Done })
			if here, there := s.ada.Table().State.Outcome, s.ruling().Outcome; here.Termination != c.want || there != here {
				t.Fatalf("ada has %s and the arbiter %s, want %s", here.Termination, there.Termination, c.want)
			}
		})
	}
}

// White's ACK sorts before a resignation of Black's that it has not seen.
func TestAResignationBehindALateRecordStands(t *testing.T) {
	for _, first := range []string{"a6", "/draw"} {
		for _, absence := range []string{"crash", "stall", "outage"} {
			s := newScene(t, blitz, protocol.Offline)
			s.plays("f3 e5 g4")
			switch absence {
			case "crash":
				s.ada.Crash()
			case "stall":
				s.ada.Stall(8 * time.Second)
			default:
				toggle(s.World, &s.ada.Net.Down, 8*time.Second)
			}
			s.types(s.bo, first)
			s.types(s.bo, "/resign")
			if s.pass(8 * time.Second); absence == "crash" {
				s.resume(s.ada)
			}
			s.wantClosed(protocol.Resignation)
		}
	}
}
