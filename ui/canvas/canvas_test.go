package canvas

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"

	"pawnterm/ui/theme"
)

var look = theme.NewLook(theme.Builtin()[0], theme.ArtPieces, theme.Terminal{})

func TestOnlyChangesAreSent(t *testing.T) {
	c := New(100, 3)
	c.Begin(look).Text(70, 1, "5:00 and 3:00", Style{})
	c.AppendChanges(nil)
	for _, frame := range []struct{ text, sent string }{{"5:00 and 3:00", ""}, {"5:01 and 3:02", "\x1b[74G1\x1b[83G2"}} {
		c.Begin(look).Text(70, 1, frame.text, Style{})
		if sent := string(c.AppendChanges(nil)); sent != frame.sent {
			t.Errorf("%q took %q", frame.text, sent)
		}
	}
}

func TestChangesAddUpToTheWholeFrame(t *testing.T) {
	texts := []string{"a", " b ", "界", "語界b", "é 界", "\u0301", "界界界界界界界", "❤️x", "👩‍💻👍🏽", "♟\ufe0e▀"}
	styles := []Style{{}, {Fg: theme.Accent, Bold: true}, {Fg: theme.Muted, Bg: theme.Surface}, {Bg: theme.LowTime}, {Fg: theme.OnAccent, Bg: theme.AccentFill}}
	random := rand.New(rand.NewPCG(1, 2))
	for _, depth := range []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI256, colorprofile.ANSI, colorprofile.ASCII} {
		c, screen := New(12, 2), vt.NewEmulator(12, 2)
		_, _ = screen.WriteString("left over" + ansi.ResetModeAutoWrap)
		var look *theme.Look
		for i := range 500 {
			if i%50 == 0 {
				look = theme.NewLook(theme.Builtin()[i/50%3], theme.ArtPieces, theme.Terminal{Depth: depth})
			}
			a := c.Begin(look)
			for range 4 {
				a.Text(random.IntN(16)-2, random.IntN(2), texts[random.IntN(len(texts))], styles[random.IntN(len(styles))])
			}
			sent := c.AppendChanges(nil)
			_, _ = screen.Write(sent)
			for y, line := range c.Cells().Lines {
				for x, want := range line {
					got := *screen.CellAt(x, y)
					if want.Content == " " && want.Style.Attrs&uv.AttrReverse == 0 {
						got.Style.Fg, got.Style.Attrs = want.Style.Fg, got.Style.Attrs&uv.AttrReverse|want.Style.Attrs
					}
					if want.Width > 0 && !got.Equal(&want) {
						t.Fatalf("%v, frame %d: after %q, cell %d,%d is %+v, not %+v", depth, i, sent, x, y, got, want)
					}
				}
			}
		}
	}
}

func TestWrap(t *testing.T) {
	for text, want := range map[string][]string{
		"": nil, "one two three": {"one two", "three"}, "abcdefghij": {"abcdefg", "hij"}, "界界界界 x": {"界界界", "界 x"},
	} {
		if got := Wrap(text, 7); !slices.Equal(got, want) {
			t.Errorf("%q wraps as %q", text, got)
		}
	}
}

func FuzzTextStaysInItsArea(f *testing.F) {
	for _, seed := range []string{"\x1b[2J", "界界界界界界", "\u202ea\u0301\u0301", "\xff", " a b c d e f g h"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c := New(9, 4)
		whole := c.Begin(look)
		whole.Fill(NewCell('#', Style{}))
		whole.Inset(1, 1).Paragraph(0, text, Style{})
		whole.Inset(1, 1).TextRight(1, Tail(text, 9), Style{})
		for y, line := range c.Cells().Lines {
			for x, cell := range line {
				if outside := x == 0 || x == 8 || y == 0 || y == 3; outside && cell.Content != "#" || strings.ContainsFunc(cell.Content, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
					t.Fatalf("cell %d,%d is %+q", x, y, cell.Content)
				}
			}
		}
	})
}
