package demo

import (
	"fmt"
	"image"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"pawnterm/clocks"
	"pawnterm/tools/screenshot/picture"
	"pawnterm/ui/term"
)

func newTalk(t *testing.T, size image.Point, loop bool) *rig {
	r := newRig(t, size)
	r.talk = &talk{slides: slides(), loop: loop}
	return r
}

// through presses the clicker from the first slide to the last, and lets each play out.
func (r *rig) through(each func(*slide)) {
	for range r.talk.slides {
		r.playUntil(r.settled)
		each(r.talk.slide())
		r.hit(tea.KeyPgDown)
	}
}

func TestAClickerDrivesTheTalkBothWays(t *testing.T) {
	t.Parallel()
	r := newTalk(t, stageSizes[1], false)
	var screens []string
	r.through(func(s *slide) {
		r.shows(s.title, s.text, s.term.meaning)
		if s.drill != "" && (r.show.Name != s.drill || r.over() && !r.show.result.Pass || r.over() == s.mark(r.show)) {
			t.Errorf("%q: %s has not stopped at its mark: %+v", s.text, r.show.Name, r.show.result)
		}
		screens = append(screens, r.text())
	})
	if presses := len(screens) - 1; presses < 35 || presses > 45 {
		t.Errorf("the talk takes %d presses", presses)
	}
	for i, want := range slices.Backward(screens) {
		if got := r.text(); got != want {
			t.Fatalf("back at slide %d:\n%s\nwant\n%s", i+1, got, want)
		}
		r.hit(tea.KeyPgUp)
	}
}

func TestHurriedPressesEndOnTheLastSlide(t *testing.T) {
	r := newTalk(t, stageSizes[0], false)
	for range r.talk.slides {
		r.hit(right)
		r.shows(r.talk.slide().text)
	}
	r.shows("Thank you")
}

func TestEachTermIsExplainedWhenItFirstAppears(t *testing.T) {
	t.Parallel()
	r := newTalk(t, stageSizes[1], false)
	unexplained := []string{"ACK", "chain", "seen", "fork", "arbiter", "floors", "J", "budget", "ping", "lag account"}
	r.through(func(s *slide) {
		unexplained = slices.DeleteFunc(unexplained, func(word string) bool { return word == s.term.word })
		for _, word := range unexplained {
			if regexp.MustCompile(`\b` + word + `s?\b`).MatchString(r.text()) {
				t.Errorf("%q comes before its explanation in\n%s", word, r.text())
			}
		}
		wantInLargeType(t, s.text)
	})
	if len(unexplained) > 0 {
		t.Errorf("never explained: %q", unexplained)
	}
}

func TestTheLoopComesRoundUnattended(t *testing.T) {
	t.Parallel()
	r := newTalk(t, stageSizes[1], true)
	var took clocks.Millis
	for i := range r.talk.slides {
		took += tickLength * clocks.Millis(r.playUntil(func() bool { return r.talk.at != i }))
	}
	if r.talk.at != 0 || took < 4*60*clocks.Second || took > 10*60*clocks.Second {
		t.Errorf("at slide %d after %d ms", r.talk.at+1, took)
	}
}

func TestTheCheatIsSeen(t *testing.T) {
	for name, passages := range map[string][]string{
		"second-thoughts": {"Record 5: Bb5", "Record 5 again: Na3"},
		"two-faced-move":  {"Record 3: Nf3", "Record 3 again: Na3"},
		"forged-record":   {"RESIGN", "The signature does not fit"},
		"early-date":      {"MOVE Bb5 is dated", "the lie: 1500 ms", "pings of its own"},
	} {
		r := newRig(t, stageSizes[1])
		r.pick(name)
		r.playUntil(r.over)
		if r.shows(passages...); name == "second-thoughts" {
			r.hit('p')
			if panel := r.text(); !strings.Contains(panel, "MOVE Na3") || strings.Count(panel, r.look.Cross) != 2 {
				t.Errorf("the panel does not mark both versions:\n%s", panel)
			}
		}
	}
}

func TestTheRoomSuggestsACheat(t *testing.T) {
	for typed, want := range map[string][]string{
		"nxe5":   {"Record 5 again: Nxe5", "the cheat loses by fork"},
		"20":     {"the lie: 20 ms", "it passes for delay"},
		"100 ms": {"the lie: 100 ms"},
		"1,5 S":  {"the lie: 1500 ms", "disputed (early send)"},
		"60s":    {"disputed (early send)"},
	} {
		r := newTalk(t, stageSizes[1], false)
		r.hit(right)
		r.hit([]rune("c" + typed)...)
		r.hit(enter)
		r.playUntil(r.over)
		r.shows(want...)
		r.hit(left)
		r.shows("The problem")
	}
	for typed, want := range map[string]string{"Bb5": "only a resend", "Qh5": "Qh5", "2h": "from 1 ms to 60 s", "": "type a move"} {
		r := newRig(t, stageSizes[0])
		r.hit([]rune("c" + typed)...)
		if r.hit(enter); r.suggestion == nil || r.suggestion.refusal == nil {
			t.Fatalf("%q is tried", typed)
		}
		r.shows(want)
	}
}

func TestTheTalkAtAnySize(t *testing.T) {
	t.Parallel()
	r := newTalk(t, image.Pt(1, 1), false)
	r.through(func(*slide) {
		for _, size := range []image.Point{{0, 0}, {12, 8}, {40, 15}, {60, 22}, {230, 64}} {
			if r.frame = term.NewFrame(size.X, size.Y); size.X > 0 && !strings.Contains(r.text(), "quit") {
				t.Errorf("slide %d has no keys at %v", r.talk.at+1, size)
			}
			r.text()
		}
	})
}

// TestTalkPictures writes every slide as a PNG: go test ./ui/demo -run TalkPictures -pictures DIR.
func TestTalkPictures(t *testing.T) {
	if *pictures == "" {
		t.Skip("no -pictures folder")
	}
	for _, size := range stageSizes {
		r := newTalk(t, size, false)
		r.through(func(*slide) {
			r.Draw(r.frame)
			path := filepath.Join(*pictures, fmt.Sprintf("talk-%dx%d-%02d.png", size.X, size.Y, r.talk.at+1))
			if err := picture.Save(path, r.frame.Cells(), picture.Options{CellWidth: 6}); err != nil {
				t.Fatal(err)
			}
		})
	}
}
