//go:build unix

package term_test

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"pawnterm/internal/testkit/ptytest"
)

func TestFirstFrameNeedsNoAnswer(t *testing.T) {
	s := startProbe(t, ptytest.Options{Silent: true})
	s.WaitFor("size=80x24;", "depth=TrueColor;")
	s.Type("q")
	s.WaitExit(0)
}

func TestBackground(t *testing.T) {
	startProbe(t, ptytest.Options{Background: color.White}).WaitFor("dark=false")
}

func TestColourDepths(t *testing.T) {
	for name, want := range map[string]struct {
		env   string
		depth string
		shown func(color.Color) bool
	}{
		"true colour": {"", "TrueColor", is[color.RGBA]},
		"256":         {"COLORTERM=", "ANSI256", is[ansi.IndexedColor]},
		"16":          {"COLORTERM= TERM=linux", "ANSI", is[ansi.BasicColor]},
		"none":        {"NO_COLOR=please", "Ascii", func(c color.Color) bool { return c == nil }},
	} {
		t.Run(name, func(t *testing.T) {
			s := startProbe(t, ptytest.Options{Env: strings.Fields(want.env)})
			s.WaitFor("depth=" + want.depth + ";")
			s.Look(func(screen ptytest.Screen) {
				if fg := screen.Cell(image.Point{}).Style.Fg; !want.shown(fg) {
					t.Errorf("the text's colour is %#v", fg)
				}
			})
		})
	}
}

func is[T color.Color](c color.Color) bool {
	_, ok := c.(T)
	return ok
}

func TestTitleCursorAndBell(t *testing.T) {
	s := startProbe(t, ptytest.Options{})
	s.Type("b")
	s.WaitFor("pressed b")
	s.Type("x")
	s.WaitFor("pressed x", "count=7;")
	s.Wait("one bell, the cursor and a harmless title", func(screen ptytest.Screen) bool {
		at, shown := screen.Cursor()
		return screen.Bells() == 1 && shown && at == image.Pt(5, 3) && strings.HasPrefix(screen.Title(), "probe")
	})
}

func TestMouseAndPaste(t *testing.T) {
	s := startProbe(t, ptytest.Options{})
	s.Click(slices.Repeat([]image.Point{{X: 3, Y: 4}}, 300)...)
	s.WaitFor("clicks=300; stale=0;")
	s.Drag(image.Pt(1, 1), image.Pt(70, 20))
	s.WaitFor("dragged to 70 20;")
	s.Paste("quit")
	s.WaitFor("pasted quit;")
}

func TestResize(t *testing.T) {
	s := startProbe(t, ptytest.Options{})
	s.Resize(1, 1)
	s.Resize(100, 30)
	s.Wait("a full screen", func(screen ptytest.Screen) bool {
		return strings.Contains(screen.Text(), "size=100x30;") && strings.Count(screen.Text(), ".") == 100*27
	})
	s.Resize(10, 5)
	s.Resize(100, 30)
	s.Wait("the lost cells again", func(screen ptytest.Screen) bool { return strings.Count(screen.Text(), ".") == 100*27 })
}

func TestKeyRepaintsOnlyItsCells(t *testing.T) {
	s := startProbe(t, ptytest.Options{})
	s.WaitFor("dark=true")
	s.Type("x")
	s.WaitFor("pressed x")
	var before int
	s.Look(func(screen ptytest.Screen) { before = len(screen.Output()) })
	s.Type("y")
	s.WaitFor("pressed y")
	s.Look(func(screen ptytest.Screen) {
		if sent := screen.Output()[before:]; len(sent) > 100 {
			t.Errorf("one key cost %q", sent)
		}
	})
}

func TestAFrameIsDrawnAgainWithNoEvent(t *testing.T) {
	s := startProbe(t, ptytest.Options{Silent: true})
	s.Type("e")
	s.WaitFor("count=10;")
}

func waitForFile(t *testing.T, s *ptytest.Session, name string) {
	t.Helper()
	s.Wait("the file "+name, func(ptytest.Screen) bool {
		_, err := os.Stat(filepath.Join(s.Cmd.Dir, name))
		return err == nil
	})
}

// stall leaves the probe blocked in a write.
func stall(t *testing.T, s *ptytest.Session) {
	t.Helper()
	s.Stall(true)
	s.Type("f")
	waitForFile(t, s, "flooded")
}

func TestStalledTerminalBlocksNobody(t *testing.T) {
	s := startProbe(t, ptytest.Options{})
	stall(t, s)
	s.Type("w")
	waitForFile(t, s, "pressed")
	s.Stall(false)
	s.WaitFor(fmt.Sprintf("count=%d;", floodSize), "pressed w")
	var draws int
	_, rest, _ := strings.Cut(s.Text(), "draws=")
	if _, err := fmt.Sscanf(rest, "%d;", &draws); err != nil || draws > 50 {
		t.Errorf("%d values took %d frames (%v)", floodSize, draws, err)
	}
}

func TestNoTerminal(t *testing.T) {
	t.Parallel()
	output, err := probeCommand(t).CombinedOutput()
	if err == nil || string(output) != "this needs a terminal, and the input is not one\n" {
		t.Errorf("got %q, %v", output, err)
	}
}
