package demo

import (
	"image"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"pawnterm/internal/lab/drill"
	"pawnterm/ui/art"
	"pawnterm/ui/term"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

func TestEveryAttackPlaysToItsOutcomeOnScreen(t *testing.T) {
	for _, d := range append(drill.All(), FairGame()) {
		t.Run(d.Name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, stageSizes[0])
			frames := []*term.Frame{r.frame, term.NewFrame(100, 30), term.NewFrame(200, 55)}
			everywhere := func(passages ...string) {
				t.Helper()
				for _, r.frame = range frames {
					r.shows(append(passages, "q quit")...)
				}
			}
			r.hit('+', '+')
			r.pick(d.Name)
			everywhere(d.Title, d.Trick)
			for told := 0; !r.over(); told = r.show.told {
				if r.playUntil(func() bool { return r.show.told > told || r.over() }); !r.over() {
					r.frame = frames[0] // the tightest
					r.shows(r.show.story()[told].Text)
					wantInLargeType(t, r.show.story()[told].Text)
				}
			}
			everywhere(d.Expected)
			for _, r.frame = range frames[:2] { // on the largest it is the caption
				r.shows(d.Why)
			}
			wantInLargeType(t, d.Title+d.Trick+d.Why)
			if want := d.Start(seed).Finish(); !r.show.result.Pass || !slices.Equal(r.show.story(), want.Story) {
				t.Errorf("it told %v and saw %q; the drill tells %v", r.show.story(), r.show.result.Observed, want.Story)
			}
		})
	}
}

func wantInLargeType(t *testing.T, text string) {
	t.Helper()
	for _, char := range slices.Compact(slices.Sorted(slices.Values([]rune(text)))) {
		if char != '?' && slices.EqualFunc(art.Capitals(string(char)), art.Capitals("?"), slices.Equal) {
			t.Errorf("the large type lacks %q", char)
		}
	}
}

func TestAnUnexpectedOutcomeIsNotCheered(t *testing.T) {
	r, d := newRig(t, stageSizes[1]), drill.All()[0]
	observed := d.Expected
	d.Expected = "something else"
	r.switchTo(begin(d))
	r.playUntil(r.over)
	if headline, _ := r.show.headline(); headline != "Unexpected" {
		t.Errorf("the headline is %q", headline)
	}
	r.shows(observed + ". Expected: something else")
}

func TestSteppingGoesRecordByRecordAndBack(t *testing.T) {
	r := newRig(t, stageSizes[1])
	r.pick("second-thoughts")
	r.hit(' ')
	screens := []string{r.text()}
	for !r.over() {
		before := r.show.records()
		r.hit(right)
		if screens = append(screens, r.text()); r.show.told == 0 && r.show.records() > before+2 { // with its ACK
			t.Errorf("one step went from %d records to %d", before, r.show.records())
		}
	}
	r.shows("PAUSED", "the cheat loses by fork")
	for i := len(screens) - 2; i >= 0; i-- {
		if r.hit(left); r.text() != screens[i] || screens[i] == screens[i+1] {
			t.Fatalf("back at step %d:\n%s\nwant\n%s", i, r.text(), screens[i])
		}
	}
	if r.hit(left); r.text() != screens[0] {
		t.Errorf("a step back from the start shows\n%s", r.text())
	}
}

func TestTimeStandsWhilePausedOrInTheMenu(t *testing.T) {
	for _, keys := range [][2]rune{{' ', ' '}, {'a', escape}} {
		r := newRig(t, stageSizes[1])
		r.playUntil(func() bool { return r.show.records() > 0 })
		r.hit(keys[0])
		stopped := r.show.run.Now()
		if next := r.Update(tickMsg{}); next != nil || r.show.run.Now() != stopped {
			t.Errorf("%q did not stop the time", keys[0])
		}
		if r.Update(tea.KeyPressMsg{Code: keys[1]}) == nil {
			t.Errorf("%q did not start it again", keys[1])
		}
	}
}

func TestSpeed(t *testing.T) {
	ticks := func(keys string) float64 {
		r := newRig(t, stageSizes[0])
		r.hit([]rune(keys)...)
		r.pick("early-date")
		return float64(r.playUntil(r.over))
	}
	usual := ticks("")
	for keys, want := range map[string]float64{"+": 2, "-": 0.5, "-------": 0.25, "+++++++": 8} {
		if got := usual / ticks(keys); got < 0.85*want || got > 1.15*want {
			t.Errorf("%s is %.2f times as fast, want %g", keys, got, want)
		}
	}
}

func TestMenu(t *testing.T) {
	r := newRig(t, stageSizes[0])
	r.hit('a', tea.KeyEnd)
	r.shows(r.menu.all[len(r.menu.all)-1].Trick)
	r.hit([]rune("qqq")...)
	r.hit(down, enter)
	r.shows("No attack matches.")
	r.hit(tea.KeyBackspace, tea.KeyBackspace, tea.KeyBackspace)
	r.hit([]rune("TOSS rig")...)
	r.shows("Rigging the toss", "1 of 1")
	for _, hit := range r.hits {
		if hit.Kind == widget.RowHit {
			r.Update(term.MouseMsg{Gesture: term.Pressed, Cell: hit.Rect.Min})
		}
	}
	if r.inMenu || r.show.Name != "chosen-color" {
		t.Errorf("a click played %s", r.show.Name)
	}
	if r.hit('n'); r.show.Name != "dropped-receipt" {
		t.Errorf("next is %s", r.show.Name)
	}
}

func TestAnySize(t *testing.T) {
	for _, keys := range []string{"", "p", "a", "n"} {
		r := newRig(t, image.Pt(1, 1))
		r.pick("false-dispute")
		r.playUntil(r.over)
		r.hit([]rune(keys)...)
		if keys == "n" {
			r.pieces = theme.LetterPieces
			r.Update(tea.ColorProfileMsg{Profile: colorprofile.ASCII})
		}
		for _, width := range []int{0, 1, 12, 25, 40, 54, 79, 160, 230} {
			for _, height := range []int{0, 1, 3, 8, 15, 20, 48, 64} {
				r.frame = term.NewFrame(width, height)
				if text := r.text(); width >= 12 && height >= 8 && !strings.Contains(text, "quit") {
					t.Errorf("after %q, %dx%d has no keys:\n%s", keys, width, height, text)
				}
				if keys == "" && width >= 40 && height >= 15 {
					r.shows(r.show.Expected)
				}
			}
		}
	}
}
