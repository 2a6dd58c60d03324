package lines

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"

	utf "golang.org/x/text/encoding/unicode"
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
