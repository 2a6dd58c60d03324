package event

import (
	"slices"
	"strings"
	"testing"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// stage is an event under its director, with everybody there.
type stage struct {
	*testing.T
	*Event
	director *Director
	hall     Hall
}

func newStage(t *testing.T, format Format, players, length int) *stage {
	t.Parallel()
	s := &stage{t, started(t, format, players, length, 1), NewDirector(), Hall{slices.Repeat([]Presence{Ready}, players), map[protocol.GameID]Clock{}}}
	s.pass(clocks.Second)
	return s
}

func (s *stage) pass(time clocks.Millis) {
	for passed := clocks.Millis(0); passed < time; passed += 250 {
		s.director.Advance(s.Event, 250, s.hall)
	}
}

func (s *stage) begin(pairing int, clock Clock) {
	p := &s.Pairings[pairing]
	p.Game = Game{ID: protocol.GameID{byte(pairing + 1)}, Status: game.Pending}
	s.hall.Clocks[p.Game.ID] = clock
}

func (s *stage) set(pairing int, side protocol.Side, presence Presence) PlayerID {
	id := s.Pairings[pairing].Players[side]
	s.hall.Players[id] = presence
	return id
}

func (s *stage) want(pairing int, state State, result Result) {
	s.Helper()
	if p := s.Pairings[pairing]; p.State() != state || p.Result() != result {
		s.Fatalf("pairing %d is %s %s, want %s %s", pairing, p.State(), p.Result(), state, result)
	}
}

func TestNoShowsForfeitAndArePaused(t *testing.T) {
	s := newStage(t, Swiss, 12, 3)
	gone := []PlayerID{s.set(0, protocol.White, Away), s.set(1, protocol.Black, Busy), s.set(2, protocol.White, Away), s.set(2, protocol.Black, Away)}
	s.pass(Countdown)
	s.begin(3, Clock{Running: true, Plies: 1})
	gone = append(gone, s.Pairings[3].Players[protocol.Black])
	s.begin(4, Clock{Running: true, Plies: 2})
	s.pass(s.Grace - 2*clocks.Second)
	s.want(0, Waiting, Undecided)
	s.want(3, Playing, Undecided)
	s.pass(3 * clocks.Second)
	s.want(0, Forfeit, BlackWins)
	s.want(1, Forfeit, WhiteWins)
	s.want(2, Forfeit, BothLose)
	s.want(3, Forfeit, WhiteWins)
	s.want(4, Playing, Undecided)
	s.want(5, Waiting, Undecided) // both are there, so neither is to blame
	for id, p := range s.Players {
		if (p.Status == Paused) != slices.Contains(gone, PlayerID(id)) {
			t.Errorf("%s is %s", p.Name, p.Status)
		}
	}
	finishGame(&s.Pairings[0], protocol.WhiteWins)
	s.want(0, Played, WhiteWins)
}

func TestRestartsAndOutagesForfeitNobody(t *testing.T) {
	s := newStage(t, Swiss, 4, 2)
	s.begin(1, Clock{})
	s.set(0, protocol.White, Away)
	for range 3 {
		s.pass(s.Grace)
		s.director = NewDirector()
	}
	s.want(0, Waiting, Undecided)
	clear(s.hall.Players)
	s.pass(20 * s.Grace)
	s.want(0, Waiting, Undecided)
	s.want(1, Stalled, Undecided)
	if s.Overview().Undecided != 2 {
		t.Error("the round waits in silence")
	}
}

func TestAStalledGameIsShownAndThenSetAside(t *testing.T) {
	s := newStage(t, Swiss, 4, 2)
	finishGame(&s.Pairings[1], protocol.Draw)
	s.begin(0, Clock{Plies: 9})
	s.pass(stalledAfter + clocks.Second)
	s.want(0, Stalled, Undecided)
	s.begin(0, Clock{Running: true, Plies: 9})
	s.pass(10 * s.Grace)
	s.want(0, Playing, Undecided)
	s.begin(0, Clock{Plies: 9})
	s.set(0, protocol.Black, Away)
	s.pass(3*s.Grace + roundBreak + clocks.Second)
	if s.want(0, NoResult, Undecided); s.Round != 2 || !s.Pairings[0].NeedsOrganiser() || len(s.active()) != 4 {
		t.Errorf("round %d, with %d players", s.Round, len(s.active()))
	}
}

func TestArenaEndsOnTimeAfterItsLastGame(t *testing.T) {
	s := newStage(t, Arena, 2, 1)
	finishGame(&s.Pairings[0], protocol.Draw)
	s.pass(clocks.Second)
	s.begin(1, Clock{Running: true, Plies: 2}) // alone, the two meet again
	if s.Pairings[1].Players[protocol.White] != s.Pairings[0].Players[protocol.Black] {
		t.Error("the colours did not change")
	}
	if s.pass(57 * clocks.Second); s.Phase != Running || s.director.TimeLeft(s.Event) != clocks.Second {
		t.Fatalf("%s with %d ms left", s.Phase, s.director.TimeLeft(s.Event))
	}
	if s.pass(clocks.Second); s.Phase != Finishing || s.Enter("late") == nil {
		t.Fatal(s.Phase)
	}
	finishGame(&s.Pairings[1], protocol.Draw)
	if s.pass(clocks.Second); s.Phase != Over || len(s.Pairings) != 2 {
		t.Fatal(s.Phase, s.Pairings)
	}
}

func TestArenaWaitsForAThirdPlayerOnlyForTheGrace(t *testing.T) {
	s := newStage(t, Arena, 3, 10)
	s.hall.Players[3-s.Pairings[0].Players[0]-s.Pairings[0].Players[1]] = Away
	finishGame(&s.Pairings[0], protocol.Draw)
	if s.pass(s.Grace - clocks.Second); len(s.Pairings) != 1 {
		t.Fatal("two met twice in a row")
	}
	if s.pass(2 * clocks.Second); len(s.Pairings) != 2 {
		t.Fatal("the two who are left still wait")
	}
}

func TestTheOrganiserStopsWithdrawsAndScores(t *testing.T) {
	s := newStage(t, Swiss, 8, 3)
	s.begin(2, Clock{Running: true, Plies: 2})
	s.begin(3, Clock{Running: true, Plies: 2})
	out := s.Pairings[0].Players[protocol.Black]
	if s.Withdraw(out); s.Enter(s.NameOf(out)) == nil {
		t.Error("a withdrawn player entered again")
	}
	s.want(0, Forfeit, WhiteWins)
	must(t, s.Stop())
	s.want(1, Waiting, Undecided)
	s.Score(&s.Pairings[2], Draw)
	finishGame(&s.Pairings[2], protocol.WhiteWins)
	s.want(2, ByHand, Draw)
	s.Score(&s.Pairings[2], "")
	if s.want(2, Played, WhiteWins); s.Phase != Finishing {
		t.Fatal(s.Phase)
	}
	must(t, s.Stop())
	if s.want(3, NoResult, Undecided); s.Phase != Over || s.Stop() == nil || s.Start() == nil {
		t.Fatal(s.Phase)
	}
}

func TestCrosstableBreaksTiesAndKeepsNamesText(t *testing.T) {
	e := &Event{Settings: Settings{Format: Swiss}, Pairings: []Pairing{
		{Round: 1, Players: [2]PlayerID{0, 1}, Game: Game{Status: game.Final, Result: protocol.WhiteWins}},
		{Round: 1, Players: [2]PlayerID{2, 3}, Call: BlackAbsent},
		{Round: 1, Players: [2]PlayerID{4, Nobody}},
		{Round: 2, Players: [2]PlayerID{4, 0}, ByHand: Draw},
		{Round: 2, Players: [2]PlayerID{1, 2}, Game: Game{Status: game.Canceled}},
	}}
	for _, name := range []string{`=HYPERLINK("x")`, "bo, jr", "a;@b", "1-2", "＝2pac"} {
		must(t, e.Enter(name))
	}
	var text strings.Builder
	must(t, e.WriteCrosstable(&text))
	const want = `no,rank,name,points,games,buchholz,round 1,round 2
1,1,"'=HYPERLINK(""x"")",1.5,2,1.5,W 4w,D 2b by hand
2,1,'＝2pac,1.5,1,1.5,bye,D 1w by hand
3,3,a;'@b,1,0,0,W 5w forfeit,* 4b no result
4,4,"bo, jr",0,1,2.5,L 1b,* 3w no result
5,5,'1-2,0,0,1,L 3b forfeit,
`
	if text.String() != want {
		t.Errorf("got\n%s", &text)
	}
}

func TestANameStaysTextInASpreadsheet(t *testing.T) {
	for name, guarded := range map[string]bool{
		"1e5": true, "3 PM": true, "$5": true, "Mar 3": true, "june2": true, "TRUE": true, "#N/A": true,
		"June": false, "Marc2": false, "player1": false, "true blue": false,
	} {
		if got := asText(name); (got != name) != guarded {
			t.Errorf("%q is written as %q", name, got)
		}
	}
}

func TestParseResult(t *testing.T) {
	for text, want := range map[string]Result{"1 - 0": WhiteWins, "0:1": BlackWins, "½–½": Draw, "0.5-0.5": Draw, "Draw": Draw, "0-0": BothLose, "CLEAR": ""} {
		if got, err := ParseResult(text); got != want || err != nil {
			t.Errorf("%q is %q, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "1-1", "1", "*"} {
		if _, err := ParseResult(text); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
}
