package canvas

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"

	"pawnterm/ui/theme"
)

var look = theme.NewLook(theme.Builtin()[0], theme.ArtPieces, theme.Terminal{})

type countingScreen struct {
	*uv.Buffer
	sets int
}

func (s *countingScreen) SetCell(x, y int, cell *uv.Cell) {
	s.sets++
	s.Buffer.SetCell(x, y, cell)
}

func TestOnlyChangesAreSent(t *testing.T) {
	var c Canvas
	screen := &countingScreen{Buffer: uv.NewBuffer(100, 3)}
	for _, frame := range []struct {
		text string
		sets int
	}{{"5:00", 300}, {"5:00", 0}, {"5:01", 1}, {"", 4}} {
		screen.sets = 0
		c.Begin(100, 3, look).Text(70, 1, frame.text, Style{})
		if c.Flush(screen); screen.sets != frame.sets || strings.TrimSpace(screen.String()) != frame.text {
			t.Errorf("%q took %d cells and shows %q", frame.text, screen.sets, screen.String())
		}
	}
}

func TestChangesAddUpToTheWholeFrame(t *testing.T) {
	texts, random := []string{"a", "界", "語界b", "e\u0301 界", "\u0301", "界界界界界界界"}, rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var kept Canvas
		screen := uv.NewBuffer(12, 1)
		for range 5 {
			var fresh Canvas
			areas := []Area{kept.Begin(12, 1, look), fresh.Begin(12, 1, look)}
			for range 3 {
				x, text := random.IntN(16)-2, texts[random.IntN(len(texts))]
				for _, a := range areas {
					a.Text(x, 0, text, Style{})
				}
			}
			want := uv.NewBuffer(12, 1)
			kept.Flush(screen)
			if fresh.Flush(want); screen.String() != want.String() {
				t.Fatalf("the screen shows %q, not %q", screen.String(), want.String())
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
		var c Canvas
		whole := c.Begin(9, 4, look)
		whole.Fill(NewCell('#', Style{}))
		whole.Inset(1, 1).Paragraph(0, text, Style{})
		whole.Inset(1, 1).TextRight(1, Tail(text, 9), Style{})
		screen := uv.NewBuffer(9, 4)
		c.Flush(screen)
		for y, line := range screen.Lines {
			for x, cell := range line {
				if outside := x == 0 || x == 8 || y == 0 || y == 3; outside && cell.Content != "#" || strings.ContainsFunc(cell.Content, func(r rune) bool { return !unicode.IsGraphic(r) }) {
					t.Fatalf("cell %d,%d is %+q", x, y, cell.Content)
				}
			}
		}
	})
}
