package lines

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pawnterm/clocks"
	"pawnterm/internal/device/node"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

func snapshotOf(b *gametest.Builder) *view.Snapshot {
	return &view.Snapshot{Table: &view.Table{Game: view.GameOf(b.Game, protocol.White)}}
}

func narrate(snapshots ...*view.Snapshot) (said []string) {
	n := narrator{last: &view.Snapshot{}, emit: func(e Event) { said = append(said, e.Spoken()) }}
	for _, s := range snapshots {
		n.tell(s)
	}
	return said
}

func TestSkippedSnapshotsLoseNoMoveThatStands(t *testing.T) {
	b := gametest.New(gametest.Config{White: "ada", Black: "bo"}).Move("e4", "e5")
	before := snapshotOf(b)
	b.Act(protocol.Black, protocol.OpTakebackOffer).Act(protocol.White, protocol.OpTakebackAccept).Move("c5", "Nf3")
	want := []string{"1 move taken back.", "bo: pawn c7 to c5.", "You: knight g1 to f3."}
	got := narrate(before, snapshotOf(b))[1:]
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got %q", got)
	}
}

func TestUnreadOutputLosesNoGame(t *testing.T) {
	ends := 0
	s := New(node.NewRunner(), func(e Event) {
		if _, isEnd := e.(endEvent); isEnd {
			ends++
		}
	}, false)
	for _, white := range []string{"ada", "cy", "di"} {
		running := snapshotOf(gametest.New(gametest.Config{White: white}))
		for range maxBacklog + 10 {
			s.collect(running)
		}
		done := snapshotOf(gametest.Played(gametest.Config{White: white}, "e4"))
		done.Table.Done = true
		s.collect(done)
	}
	held := len(s.backlog)
	if s.catchUp(); ends != 3 || held > maxBacklog+3 {
		t.Errorf("%d ends from %d snapshots", ends, held)
	}
}

func TestMovesAreSpokenWithoutNotation(t *testing.T) {
	for moves, want := range map[string]string{
		"e4 a6 e5 d5 exd6":                    "pawn e5 takes pawn on d6 en passant",
		"e4 e5 Nf3 Nf6 Be2 Be7 O-O":           "castles kingside",
		"d4 a6 Nc3 a5 Bf4 a4 Qd2 a3 O-O-O":    "castles queenside",
		"e4 d5 exd5 c6 dxc6 a6 cxb7 a5 bxa8N": "pawn b7 takes rook on a8, promotes to knight",
		"e4 f5 Qh5":                           "queen d1 to h5, check",
		"f3 e5 g4 Qh4":                        "queen d8 to h4, checkmate",
	} {
		state := gametest.New(gametest.Config{}).Move(strings.Fields(moves)...).State()
		if ply, _ := state.LastPly(); spokenMove(ply) != want {
			t.Errorf("%s: got %q", moves, spokenMove(ply))
		}
	}
}

func TestTimeControlsAreSpoken(t *testing.T) {
	for text, want := range map[string]string{
		"1+0": "1 minute", "5+3": "5 minutes plus 3 seconds a move", "90s+1": "1 minute 30 seconds plus 1 second a move", "10s+0.1": "10 seconds plus 0.1 seconds a move",
	} {
		if control, err := protocol.ParseTimeControl(text); err != nil || spokenTime(control) != want {
			t.Errorf("%s: got %q, %v", text, spokenTime(control), err)
		}
	}
}

func TestNewsIsToldOnce(t *testing.T) {
	notices := []view.Notice{{Number: 1, Text: "One."}, {Number: 2, Kind: view.NoticeError, Text: "Two."}}
	got := narrate(&view.Snapshot{Notices: notices[:1]}, &view.Snapshot{Notices: notices, Trouble: "Full."}, &view.Snapshot{Notices: notices, Trouble: "Full."}, &view.Snapshot{})
	if want := []string{"One.", "Two.", "Full.", "The game is being saved again."}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestManualListsEveryFieldOfAnEvent(t *testing.T) {
	manual, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	for name, e := range map[string]Event{
		"listening": listeningEvent{}, "challenge": challengeEvent{}, "start": startEvent{}, "move": moveEvent{}, "takeback": takebackEvent{},
		"offer": offerEvent{}, "link": linkEvent{}, "chat": chatEvent{}, "end": endEvent{}, "error": messageEvent{}, "peer_fault": faultEvent{},
	} {
		_, row, _ := strings.Cut(string(manual), "\n| `"+name+"`")
		row, _, _ = strings.Cut(row, "\n")
		for field := range reflect.TypeOf(e).Fields() {
			if tag, _, _ := strings.Cut(field.Tag.Get("json"), ","); tag != "" && !strings.Contains(row, "`"+tag+"`") {
				t.Errorf("the row of %s lacks %s", name, tag)
			}
		}
	}
}

func TestAnotherGameDuringAnEventSaysWhatItMayCost(t *testing.T) {
	const challenged, paired = "You are in Friday blitz. If it pairs you during this game, you may forfeit there.", "You are paired with cy. End this game soon, or you forfeit that one."
	entered := view.Event{Name: "Friday blitz", Phase: view.EventRunning, Part: view.Entered}
	paused, waiting := entered, entered
	paused.Part, waiting.Pairing = view.Paused, &view.Pairing{Opponent: "cy", State: view.PairingWaiting}
	incoming, table := []view.Challenge{{ID: 1, Stage: view.Waiting}}, snapshotOf(gametest.New(gametest.Config{})).Table
	solo, over := *table, *table
	solo.Solo, over.Done = true, true
	for name, c := range map[string]struct {
		snapshot view.Snapshot
		want     []string
	}{
		"challenged":              {view.Snapshot{Event: &entered, Incoming: incoming}, []string{challenged}},
		"challenging":             {view.Snapshot{Event: &entered, Outgoing: &incoming[0]}, []string{challenged}},
		"challenged while paused": {view.Snapshot{Event: &paused, Incoming: incoming}, nil},
		"challenged, no event":    {view.Snapshot{Incoming: incoming}, nil},
		"paired in a game":        {view.Snapshot{Event: &waiting, Table: table}, []string{paired}},
		"paired in a solo game":   {view.Snapshot{Event: &waiting, Table: &solo}, nil},
		"paired after a game":     {view.Snapshot{Event: &waiting, Table: &over}, nil},
		"paired in the lobby":     {view.Snapshot{Event: &waiting}, nil},
	} {
		var got []string
		n := narrator{last: &view.Snapshot{}, now: func() clocks.Millis { return 0 }, emit: func(e Event) {
			if notice, ok := e.(messageEvent); ok && notice.Event == "notice" && notice.Message == e.Spoken() {
				got = append(got, notice.Message)
			}
		}}
		n.tell(&c.snapshot)
		if n.tell(&c.snapshot); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
