package ui

import (
	"fmt"
	"image"
	"strings"
	"testing"
	"unicode"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"pawnterm/clocks"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

func TestEndingAGameAsksOnce(t *testing.T) {
	for script, want := range map[string]view.Command{
		"<^r>": view.Act{Action: view.Resign}, "/resign<enter>": view.Act{Action: view.Resign}, "/RESIGN now<enter>": view.Act{Action: view.Resign},
		"/leave<enter>": view.Act{Action: view.Leave}, "<^c>": view.Quit{}, "/quit<enter>": view.Quit{},
	} {
		r := newRig(t, 80, 24).midGame()
		r.keys(script + "<enter>e4n")
		r.submitted()
		r.keys(script + "y")
		r.submitted(want)
	}
}

func TestQuittingSaysWhatItCosts(t *testing.T) {
	r := newRig(t, 80, 24).sit(protocol.White, gametest.Config{Mode: protocol.Hybrid}, "e4", "e5")
	r.keys("<^c>")
	r.shows("Leaving loses the game.")
	r.keys("<^c>")
	r.submitted(view.Quit{})
	if r.shows("Leaving the game"); r.quit {
		t.Fatal("the screens ended before the node had signed what it owes")
	}
	if r.keys("<^c>"); !r.quit {
		t.Fatal("there is no way out of the wait")
	}
}

func TestTheScreensEndWithTheNode(t *testing.T) {
	r := newRig(t, 80, 24)
	r.done = make(chan struct{})
	close(r.done)
	<-r.arrived
	if msg := r.Init()(); msg != (tea.QuitMsg{}) {
		t.Fatalf("got %#v", msg)
	}
}

func TestAQuestionLapsesWithTheGame(t *testing.T) {
	r := newRig(t, 80, 24).midGame()
	r.keys("<^r>")
	r.game.Act(protocol.Black, protocol.OpResign).Close()
	r.sync()
	r.hides("Resign?")
	r.shows("You won", "ada wins: bo resigned.")
}

func TestOffersAreAnsweredByKeyOrClickAtAnySize(t *testing.T) {
	for _, size := range []image.Point{{80, 24}, {56, 13}} {
		r := newRig(t, size.X, size.Y).midGame()
		r.game.Act(protocol.Black, protocol.OpTakebackOffer)
		r.sync()
		r.keys("<^y>")
		r.clickOn("decline")
		r.game.Act(protocol.Black, protocol.OpDrawOffer)
		r.sync()
		r.shows("bo offers a draw.")
		r.clickOn("accept")
		r.submitted(view.Act{Action: view.AcceptTakeback}, view.Act{Action: view.DeclineTakeback}, view.Act{Action: view.Accept})
	}
}

func TestADeclinedOfferIsAnnounced(t *testing.T) {
	r := newRig(t, 80, 24).midGame()
	r.game.Act(protocol.White, protocol.OpDrawOffer)
	r.sync()
	r.shows("You offered a draw.")
	r.game.Act(protocol.Black, protocol.OpDrawDecline)
	r.sync()
	r.shows("bo declined the draw.")
}

func TestASuspensionTakesOneKeyAndNoMoveCancelsIt(t *testing.T) {
	r := newRig(t, 80, 24).midGame()
	r.suspend()
	r.keys("nf3<esc><enter>")
	r.submitted()
	r.wait(2000)
	r.shows("6.2 s", "cheat.", "canceled in 25 s")
	r.keys("nfy")
	r.submitted(view.Act{Action: view.Resume})
}

func TestWithTheLinkDownAPlayerCanStillMove(t *testing.T) {
	r := newRig(t, 80, 24).midGame()
	r.change(func(t *view.Table) { t.Link.Responsive, t.Link.GiveUpAt = false, r.clock+30_000 })
	r.hides("econnecting")
	r.wait(r.wakeIn)
	r.wait(r.wakeIn)
	r.shows("reconnecting", "canceled in 30 s")
	if r.click("c3", "b5"); r.lastMove() != "c3b5" {
		t.Fatal(r.lastMove())
	}
}

func TestLeavingAResultThatIsNotSignedYet(t *testing.T) {
	for script, want := range map[string][]view.Command{
		"":  {view.CloseTable{}},
		"y": {view.Act{Action: view.Leave}, view.CloseTable{}},
		"n": nil,
	} {
		r := newRig(t, 80, 24).sit(protocol.White, gametest.Config{}, opera...)
		r.shows("Waiting for bo to sign.")
		r.keys("<esc>")
		r.shows("bo has not signed")
		r.submitted()
		r.keys(script)
		r.game.Close()
		r.sync()
		r.settle()
		r.hides("Leave now?")
		r.submitted(want...)
	}
}

func TestAFullDiskHidesNoOfferAndStopsNoMove(t *testing.T) {
	for _, size := range []image.Point{{80, 24}, {56, 13}, {120, 40}} {
		r := newRig(t, size.X, size.Y)
		screens["trouble"](r)
		r.shows("can't be saved", "bo offers a draw.")
		if r.click("c3", "b5"); r.lastMove() != "c3b5" {
			t.Fatal(r.lastMove())
		}
	}
}

func TestRematch(t *testing.T) {
	r := newRig(t, 80, 24)
	screens["result"](r)
	r.keys("<^r>")
	r.state.Incoming = []view.Challenge{{ID: 7, Peer: identity("bo"), Rematch: true, Stage: view.Waiting}}
	r.publish()
	r.shows("bo offers a rematch.", "you 2½, bo ½")
	r.keys("<^y><esc>")
	r.submitted(view.Rematch{}, view.AcceptChallenge{ID: 7}, view.CloseTable{})
}

func TestASpectatorCanOnlyLook(t *testing.T) {
	r := newRig(t, 80, 24)
	screens["spectator"](r)
	r.keys("nxb5<enter><^r><^o><^y><left>")
	r.click("c3", "b5")
	r.submitted()
	r.move("Nxb5")
	r.shows("17 of 19")
}

func TestTitleAndBellSayWhoseTurnItIs(t *testing.T) {
	r := newRig(t, 80, 24).sit(protocol.White, gametest.Config{})
	expect := func(title string, bell bool) {
		t.Helper()
		if rang := r.frame.Bell; !strings.HasPrefix(r.frame.Title, title) || rang != bell {
			t.Fatalf("title %q and bell %v, want %q and %v", r.frame.Title, rang, title, bell)
		}
		r.frame.Bell = false
	}
	expect("Your turn", true)
	r.move("e4")
	expect("Waiting for bo", false)
	r.move("e5")
	expect("Your turn", true)
	r.wait(1000)
	expect("Your turn", false)
	r.wait(280_000)
	r.shows("low on time")
	expect("Your turn", true)
	r.NoBell = true
	r.move("Nf3", "Nc6")
	expect("Your turn", false)
}

func TestTheScreenWakesExactlyWhenADigitChanges(t *testing.T) {
	r := newRig(t, 80, 24).sit(protocol.White, gametest.Config{Time: protocol.TimeControl{Initial: 13 * clocks.Second}})
	if r.wakeIn != 0 {
		t.Fatal("woken while no clock runs")
	}
	r.move("e4", "e5")
	wakes := 0
	for ; r.wakeIn > 0; wakes++ {
		before, wait := r.text(), r.wakeIn
		if r.wait(wait - 1); r.text() != before {
			t.Fatalf("changed too early:\n%s", r.text())
		}
		if r.wait(1); r.text() == before {
			t.Fatalf("woken for nothing:\n%s", before)
		}
	}
	if r.resize(80, 18); !strings.Contains(r.text(), "0:00.0") || wakes != 3+100 {
		t.Errorf("%d wake-ups", wakes)
	}
}

func TestThePanelStepsThroughRecords(t *testing.T) {
	r := newRig(t, 120, 40).sit(protocol.White, gametest.Config{})
	r.keys("<tab><shift+up>")
	r.move("e4", "e5", "Nf3")
	first := r.game.Chain(protocol.White)[0]
	r.shows("white 3 on the wire", "MOVE Nf3", fmt.Sprintf("%x", first.ID[:2]))
	r.keys("<shift+up><shift+up>")
	r.shows("white 1 on the wire", fmt.Sprintf("op %02x", byte(first.Op)), fmt.Sprintf("%x", first.Sig[60:]))
	r.clickOn("MOVE e5")
	r.shows("black 2 on the wire")
	r.change(func(t *view.Table) { t.Link.Checks[clocks.EarlySend-1].Failed = true })
	r.shows("early send ✗ FAILED")
}

var hostileTexts = []string{
	"\x1b[2J\x1b[Hx", "\x1b]0;title\a", "a\r\nb\tc\b\x00", "\u009b31m", "\u202eevil\u2066", "\xff\xfe", strings.Repeat("界", 200), strings.Repeat("W", 500),
	"e" + strings.Repeat("\u0301", 200), "👨\u200d👩\u200d👧👍🏽❤\ufe0f", strings.Repeat("﷽", 60), strings.Repeat("a ", 250),
}

func checkCells(t *testing.T, cells *uv.Buffer) {
	t.Helper()
	for y, line := range cells.Lines {
		width := 0
		for _, cell := range line {
			width += cell.Width
			if strings.ContainsFunc(cell.Content, func(r rune) bool {
				return r < ' ' || r >= 0x7f && r < 0xa0 || r == 0x200b || unicode.Is(unicode.Bidi_Control, r)
			}) {
				t.Fatalf("row %d has %+q", y, cell.Content)
			}
		}
		if width != cells.Width() {
			t.Fatalf("row %d is %d wide", y, width)
		}
	}
}

// The node cleans other people's text. Here it has not, and the screen still holds.
func TestHostileTextStaysInItsPlace(t *testing.T) {
	boardOf := func(r *rig) string { return r.frame.Cells().CloneArea(uv.Rect(0, 0, 43, 21)).Render() }
	for _, text := range hostileTexts {
		r := newRig(t, 80, 24)
		r.state.Peers = []view.Peer{{Identity: view.Identity{Name: text}, Addrs: []string{text}}}
		r.state.Notices = []view.Notice{{Number: 1, Text: text}}
		r.publish()
		checkCells(t, r.frame.Cells())
		r.shows("ready", "Your games")

		r.midGame()
		want := boardOf(r)
		r.change(func(t *view.Table) {
			genesis := *t.Genesis
			genesis.Players[protocol.Black].User = text
			t.Genesis, t.Chat = &genesis, []view.ChatLine{{Number: 1, Text: text}}
		})
		r.do(tea.PasteMsg{Content: text})
		checkCells(t, r.frame.Cells())
		r.keys("<esc>")
		if r.shows("your move", "9. Bg5"); boardOf(r) != want || strings.ContainsAny(r.frame.Title, "\x1b\a\u009b\u202e") {
			t.Fatalf("%+q changed the board or the title %+q:\n%s", text, r.frame.Title, r.text())
		}
	}
}

func longGame(t testing.TB, size image.Point, plies int) *rig {
	r := newRig(t, size.X, size.Y).sit(protocol.White, gametest.Config{Time: protocol.TimeControl{Initial: 600 * clocks.Second}})
	r.game.RandomMoves(plies)
	r.sync()
	if got := r.table.viewer.Plies(); got != plies {
		t.Fatalf("the game has %d plies", got)
	}
	return r
}

// BenchmarkFrame is one update and its frame, up to the bytes for the terminal.
func BenchmarkFrame(b *testing.B) {
	for _, size := range []image.Point{{80, 24}, {120, 50}, {250, 70}} {
		for _, plies := range []int{10, 300} {
			r := longGame(b, size, plies)
			before := new(r.state)
			r.game.RandomMoves(1)
			r.sync()
			snapshots := [2]*view.Snapshot{before, new(r.state)}
			var sent []byte
			paint := func(snapshot *view.Snapshot) {
				r.post(snapshot)
				r.send(tea.FocusMsg{})
				sent = r.frame.AppendChanges(sent[:0])
			}
			name := fmt.Sprintf("%dx%d/ply%d/", size.X, size.Y, plies)
			b.Run(name+"unchanged", func(b *testing.B) {
				for b.Loop() {
					paint(snapshots[1])
				}
			})
			b.Run(name+"move", func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					paint(snapshots[i%2])
				}
				b.ReportMetric(float64(len(sent)), "bytes/frame")
			})
		}
	}
}

func TestNoChatLineIsCutWhenACardAppears(t *testing.T) {
	for words := 1; words < 40; words++ {
		r := newRig(t, 80, 24).midGame()
		r.change(func(t *view.Table) {
			t.Chat = []view.ChatLine{{Number: 1, Text: strings.Repeat("well ", words) + "END"}}
		})
		r.game.Act(protocol.Black, protocol.OpDrawOffer)
		r.sync()
		r.shows("bo offers a draw.", "END")
	}
}

func TestTheCountdownIsToWhatComesFirst(t *testing.T) {
	r := newRig(t, 80, 24).sit(protocol.White, gametest.Config{Time: protocol.TimeControl{Initial: 11 * clocks.Second}}, "e4", "e5", "Nf3")
	r.change(func(t *view.Table) { t.Link.Responsive, t.Link.GiveUpAt = false, r.clock+13_000 })
	r.wait(r.table.Clock(protocol.Black, r.clock) - 10_000 + 300)
	r.shows("bo's flag falls in 10 s")
	r.hides("canceled")
}

func TestTheQuitCardOffersResigning(t *testing.T) {
	r := newRig(t, 80, 24).midGame()
	r.keys("<^c>")
	r.clickOn("resign and quit")
	r.submitted(view.Act{Action: view.Resign}, view.Quit{})
}

func TestTheClocksStayWhereAResignationStoppedThem(t *testing.T) {
	r := newRig(t, 80, 17).midGame()
	r.wait(60_000)
	r.shows("4:16")
	r.game.Act(protocol.Black, protocol.OpResign)
	r.sync()
	r.game.Close()
	r.wait(5000)
	r.sync()
	r.shows("4:16")
}

func TestTheFooterNamesTheLagAccountOnceItIsDrawnDown(t *testing.T) {
	r := newRig(t, 80, 24).midGame()
	r.change(func(t *view.Table) { t.Link.LagLeft, t.Link.Unpaid = 4900, 100 })
	r.hides("lag")
	r.change(func(t *view.Table) { t.Link.LagLeft, t.Link.Unpaid = 3200, 1800 })
	r.shows("ping 2 ms  3 s left for lag")
}

func TestALostArbiterIsCountedDown(t *testing.T) {
	r := newRig(t, 80, 24)
	screens["lost-arbiter"](r)
	r.shows("22 s", "no arbiter")
	r.change(func(t *view.Table) { t.Link.Arbitration, t.Link.VerdictAt = view.ArbiterLostButCarried, 0 })
	r.wait(1000)
	r.shows("You depend", "no arbiter")
	r.hides("econnecting")
}

func TestALongQuestionIsShownWhole(t *testing.T) {
	r := newRig(t, 80, 24).sit(protocol.White, gametest.Config{Black: strings.Repeat("b", 32)}, opera[:18]...)
	r.suspend()
	r.change(func(t *view.Table) { t.State.EndedBy.Seq, t.Ticking = 9, false; t.State.Phase = game.Suspended })
	r.shows("cheat.", "stands.", "y play on")
	r.change(func(t *view.Table) { t.Done, t.Explanation = true, strings.Repeat("because ", 40)+"END" })
	r.shows("END", "Esc lobby")
}

func TestTheOfferToPutAGameAsideLapsesWhenQuittingWouldLose(t *testing.T) {
	r := newRig(t, 80, 24).sit(protocol.White, gametest.Config{}, "e4", "e5")
	r.change(func(t *view.Table) { t.CanPutAside, t.Link.Arbiter = true, true })
	r.keys("<^c>")
	r.shows("puts the game aside")
	r.change(func(t *view.Table) { t.CanPutAside = false })
	r.keys("y")
	r.submitted()
}
