package ui

import (
	"image"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

func TestCtrlAMovesTheCaretAndAbortingAsksFirst(t *testing.T) {
	r := newRig(t, 80, 24).sit(protocol.White, gametest.Config{})
	r.keys("say luck<left><left><left><left>good <^a>/<enter>")
	r.submitted(view.Say{Text: "good luck"})
	r.keys("<^a>")
	r.shows("Abort?")
	r.keys("<enter>n")
	r.submitted()
	r.keys("<^a>y")
	r.submitted(view.Act{Action: view.Abort})
}

func TestEditingAChatLineLeavesItChat(t *testing.T) {
	for script, want := range map[string]string{
		`"is best<^a>e4 `:                "e4 is best",
		`"is best<home>e4 `:              "e4 is best",
		`"<^a>e4`:                        "e4",
		`"4<left><left><left>e`:          "e4",
		`"e4<^a><backspace><backspace>`:  "e4",
		`"try e4<left><left><^u>`:        "e4",
		`"try e4<left><left><^w><^w>`:    "e4",
		`"oops<^u>e4`:                    "e4",
		"/SAY is best<^a>e4 <^e>, I say": "e4 is best, I say",
	} {
		t.Run(script, func(t *testing.T) {
			r := newRig(t, 80, 24).sit(protocol.White, gametest.Config{})
			r.keys(script + "<enter>")
			r.submitted(view.Say{Text: want})
		})
	}
	r := newRig(t, 80, 24).sit(protocol.White, gametest.Config{})
	r.keys(`"<^u>"` + strings.Repeat("<backspace>", len("/say ")) + "e4<enter>") // with no message, the command can be deleted
	r.submitted(view.Line{Text: "e4"})
}

func TestShortcutsWorkWithCapsLockAndOnARussianLayout(t *testing.T) {
	for _, letters := range []string{"sqyn", "SQYN", "ыйнт", "ЫЙНТ"} {
		r, key := newRig(t, 80, 24), strings.Split(letters, "")
		r.keys(key[0])
		r.state.Incoming = []view.Challenge{{ID: 1, Peer: identity("bo"), Stage: view.Waiting}}
		r.publish()
		r.keys(key[2] + key[3])
		r.state.Incoming = nil
		r.publish()
		r.keys(key[1])
		r.submitted(view.ChallengeBot{Terms: termsOf(Choice{Time: blitz})}, view.AcceptChallenge{ID: 1}, view.DeclineChallenge{ID: 1}, view.Quit{})
	}
}

func TestMovesAreTypedInOtherScripts(t *testing.T) {
	for _, typed := range []string{"е4", "ｅ４", "E4"} {
		r := newRig(t, 80, 24).sit(protocol.White, gametest.Config{})
		if r.keys(typed + "<enter>"); r.lastMove() != "e2e4" {
			t.Errorf("%q played %s", typed, r.lastMove())
		}
	}
}

func TestTheCaretStepsOverWholeCharacters(t *testing.T) {
	for glyph, width := range map[string]int{"x": 1, "界": 2, "e\u0308": 1, "❤️": 2, "👩\u200d💻": 2, "🇳🇴": 2, "ه\u200c": 1} {
		r := newRig(t, 80, 24).midGame()
		r.keys(`"`)
		start, _ := r.frame.Caret()
		at := func(columns int) {
			t.Helper()
			if caret, shown := r.frame.Caret(); !shown || caret != start.Add(image.Pt(columns, 0)) {
				t.Fatalf("%+q: the caret is at %v, not %d after %v", glyph, caret, columns, start)
			}
		}
		r.keys("a" + glyph + "b" + glyph)
		at(2 + 2*width)
		r.keys("<backspace><left><left>")
		at(1)
		r.keys("<right>")
		at(1 + width)
		r.shows("/say a" + glyph + "b")
		r.keys("<enter>")
		r.submitted(view.Say{Text: "a" + glyph + "b"})
	}
}

func TestTheCaretStaysInSightAndLeavesForADialog(t *testing.T) {
	r := newRig(t, 80, 24).midGame()
	r.keys(`"` + strings.Repeat("word ", 40) + "last")
	r.shows("word last")
	r.keys("<home>")
	r.shows("› /say word")
	r.keys("<^c>")
	if _, shown := r.frame.Caret(); shown {
		t.Error("the caret shows in a field that gets no keys")
	}
}

func TestAFieldTakesNoEscapeCodeOverrideOrClipboard(t *testing.T) {
	r := newRig(t, 80, 24).midGame()
	r.do(tea.PasteMsg{Content: "/say a\x1b\u202eb"})
	if r.Update(keys("<^v>")[0]) != nil {
		t.Error("Ctrl+V started a command")
	}
	r.keys("<enter>")
	r.submitted(view.Say{Text: "ab"})
}

func TestAutoEnterPlaysOnlyAMoveThatIsComplete(t *testing.T) {
	r := newRig(t, 80, 24, func(o *Options) { o.AutoEnter = true }).sit(protocol.White, gametest.Config{})
	r.do(tea.PasteMsg{Content: "e4"})
	r.keys("x<backspace>")
	r.submitted()
	r.keys("<esc>e4!?<enter>")
	r.submitted(view.Line{Text: "e4"})
	r.hides("Keys")
	r.keys("d4") // a premove waits for Enter, also when the turn comes
	r.move("b6")
	r.submitted()
	r.keys("<esc>")

	r.move(strings.Fields("d4 h6 Nc3 a6 Nf3 a5 Be3 h5 Be2 g6 Qd2 c6")...)
	r.keys("o-o")
	r.submitted()
	if r.keys("-o"); r.lastMove() != "e1c1" {
		t.Fatal(r.lastMove())
	}
}

func TestHelpListsTheKeysThatWorkNow(t *testing.T) {
	r := newRig(t, 80, 24).sit(protocol.White, gametest.Config{})
	for _, show := range []func(){func() {}, func() { r.move("e4", "e5"); r.keys("<tab>") }, func() { r.state.Table = nil; r.fillHall() }} {
		show()
		r.keys("?")
		for _, button := range r.front().buttons() {
			if button.Enabled() {
				r.shows(button.Help().Desc)
			}
		}
		r.hides("There is more")
		r.keys("x")
		r.hides("Keys")
	}
}
