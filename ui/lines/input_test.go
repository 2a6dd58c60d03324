package lines

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode"

	utf "golang.org/x/text/encoding/unicode"

	"pawnterm/clocks"
	"pawnterm/internal/view"
)

func TestLinesAsPeopleSaveThem(t *testing.T) {
	wide, _ := utf.UTF16(utf.LittleEndian, utf.UseBOM).NewEncoder().String("e4\r\n/moves\r\n")
	for name, text := range map[string]string{
		"clean": "e4\n/moves\n", "no last newline": "e4\n/moves", "Notepad": "\uFEFFe4\r\n/moves\r\n", "PowerShell": wide,
		"case and spaces": "\n\n \tE4 \n\n /MOVES\t\n", "the longest": strings.Repeat(" ", maxLineBytes-2) + "e4\r\n/moves",
	} {
		s := sitDown(t)
		s.input(text)
		if len(s.events) != 2 || s.events[1].Spoken() != "1: pawn e2 to e4." {
			t.Errorf("%s: got %v", name, s.events)
		}
	}
}

func TestRefusedLinesSayWhy(t *testing.T) {
	s := sitDown(t)
	for line, why := range map[string]string{
		strings.Repeat(" ", maxLineBytes-1) + "e4": "at most 4096 bytes", strings.Repeat("/resign ", 10_000): "at most 4096 bytes",
		"hello": "not a move", "e5": "e5", "/nope": "/help lists them", "/cancel": "no move is waiting", "/accept": "no offer",
	} {
		s.events = nil
		s.input(line + "\n")
		if len(s.events) != 1 || !strings.Contains(told(s.events[0]), `"event":"error"`) || !strings.Contains(s.events[0].Spoken(), why) {
			t.Errorf("%.20q: got %v", line, s.events)
		}
	}
}

func TestQuestionsAboutTheBoard(t *testing.T) {
	s := sitDown(t)
	s.input("/last\ne4\n")
	s.want("No moves yet.")
	s.reply(1, "Nf6")
	s.want(`"ply":2`)
	for line, answer := range map[string]string{
		"/last":           "bo: knight g8 to f6. Your move.",
		"/board  Knights": "White: knights b1, g1. Black: knights b8, f6. Your move.",
		"/board k":        "White: king e1. Black: king e8. Your move.",
		"/board horse":    "horse is not a piece",
		"/flip":           "/flip is not a command",
	} {
		s.input(line + "\n")
		s.want(answer)
	}
}

func TestOnlyAProgramMeansSANExactly(t *testing.T) {
	for exact, want := range map[bool]string{true: `"uci":"b3c4"`, false: `"event":"error"`} {
		s := sitDown(t)
		s.exact = exact
		s.input("b3\ne3\nbxc4\n")
		s.reply(1, "c5")
		s.want(`"ply":3`)
		s.reply(3, "c4")
		s.want(want)
	}
}

// laterClock is a device whose clock the test moves on.
type laterClock struct {
	view.Device
	by clocks.Millis
}

func (d *laterClock) Now() clocks.Millis { return d.Device.Now() + d.by }

func TestLowTimeIsToldOnceAtEachMark(t *testing.T) {
	s := sitDown(t)
	s.input("e4\n")
	s.reply(1, "e5")
	s.want(`"ply":2`)
	clock := &laterClock{Device: s.node}
	s.node = clock
	for _, step := range []struct {
		by       clocks.Millis
		warnings int
	}{{0, 0}, {270_000, 1}, {271_000, 1}, {296_000, 2}, {297_000, 2}} {
		clock.by = step.by
		next := s.warnOfLowTime()
		warnings := slices.DeleteFunc(slices.Clone(s.events), func(e Event) bool { return !strings.HasPrefix(e.Spoken(), "Low on time: ") })
		if len(warnings) != step.warnings || (next == nil) != (step.warnings == 2) {
			t.Fatalf("after %d ms: %v", step.by, s.events)
		}
	}
}

func TestMovesTypedAheadKeepTheirOrder(t *testing.T) {
	s := sitDown(t)
	s.input("e4\nNf3\n")
	s.want("Nf3 waits for your turn")
	s.reply(1, "e5")
	<-s.news
	s.input("Bb5\n") // typed as the turn comes, and still behind Nf3
	s.want(`"ply":3,"uci":"g1f3"`)
	s.reply(3, "Nc6")
	s.want(`"ply":5,"uci":"f1b5"`)
}

func TestMovesTypedAheadAreDropped(t *testing.T) {
	for name, spoil := range map[string]func(*sitting){
		"by /cancel":         func(s *sitting) { s.input("/cancel\n") },
		"by a takeback":      func(s *sitting) { s.input("/takeback\n"); s.reply(1, "/accept") },
		"behind one refused": func(s *sitting) { s.reply(1, "e5"); s.want("exd5 was typed ahead, and not played") },
	} {
		t.Run(name, func(t *testing.T) {
			s := sitDown(t)
			s.input("e4\nexd5\nNf3\n")
			spoil(s)
			if s.want("Dropped"); len(s.waiting) > 0 || s.table().State.Position.Ply() > 2 {
				t.Errorf("%v wait, at ply %d", s.waiting, s.table().State.Position.Ply())
			}
		})
	}
}

func TestMovesThatCanNeverBePlayedDontWait(t *testing.T) {
	s := sitDown(t)
	if s.input("e4\nKa8\nhello\n"); len(s.waiting) > 0 {
		t.Errorf("%v wait", s.waiting)
	}
	s.input(strings.Repeat("Nf3\n", maxWaitingMoves+1))
	s.want("at most 6000 moves")
}

func FuzzTypedLines(f *testing.F) {
	for _, seed := range []string{"e4\nNf3\n/cancel", "\uFEFF/SAY \x1b[2J\u202e\r\n/mute", "/\x9b\n\xff\xfe/\x00", "/draw\n/resign\n/rematch\ne4\n/board\n/clock\n/moves\n/help"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := sitDown(t)
		s.input(text)
		for _, e := range s.events {
			obeyed := func(r rune) bool { return r != '\n' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }
			if _, err := json.Marshal(e); err != nil || strings.ContainsFunc(e.Spoken(), obeyed) {
				t.Errorf("%q is not safe to print (%v)", told(e), err)
			}
		}
	})
}
