package theme

import (
	"image/color"
	"math"
	"testing"

	"github.com/charmbracelet/colorprofile"
)

// contrast is the ratio that WCAG defines, from 1 to 21.
func contrast(a, b color.Color) float64 {
	luminance := func(c color.Color) float64 {
		linear := func(v uint8) float64 { return math.Pow((float64(v)/255+0.055)/1.055, 2.4) }
		rgba := toRGBA(c)
		return 0.2126*linear(rgba.R) + 0.7152*linear(rgba.G) + 0.0722*linear(rgba.B) + 0.05
	}
	return max(luminance(a)/luminance(b), luminance(b)/luminance(a))
}

func eachLook(background color.Color, check func(name string, depth colorprofile.Profile, look *Look)) {
	for _, t := range Builtin() {
		for _, depth := range []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI256, colorprofile.ANSI} {
			check(t.Name+" in "+depth.String(), depth, NewLook(t, ArtPieces, Terminal{Depth: depth, Background: background}))
		}
	}
}

func TestPiecesAndMarksStandOutOnEverySquare(t *testing.T) {
	eachLook(nil, func(name string, depth colorprofile.Profile, look *Look) {
		for _, dark := range []bool{false, true} {
			seen := map[color.RGBA]bool{toRGBA(look.Color(Square(!dark, Plain))): true}
			for tint := range Target {
				square := look.Color(Square(dark, tint))
				if seen[toRGBA(square)] {
					t.Errorf("%s: tint %d looks like another square", name, tint)
				}
				seen[toRGBA(square)] = true
				for _, black := range []bool{false, true} {
					least := 2.0
					if tint == Plain && depth == colorprofile.TrueColor {
						least = 2.9
					}
					// Each terminal has its own values for the 16 colours.
					if c := contrast(square, look.Color(Pieces(black).Body)); c < least && depth != colorprofile.ANSI {
						t.Errorf("%s: a piece (black: %v) on tint %d has a contrast of %.1f", name, black, tint, c)
					}
				}
			}
		}
	})
}

func TestTextCanBeReadWhetherOrNotTheTerminalAnswers(t *testing.T) {
	for _, paper := range []color.Color{color.Black, color.White, rgb(0x282c34), rgb(0xfdf6e3)} {
		for _, known := range []color.Color{paper, nil} {
			eachLook(known, func(name string, depth colorprofile.Profile, look *Look) {
				for _, role := range []Role{Muted, Accent, Digits, Good, Warn, Bad} {
					if depth != colorprofile.ANSI && contrast(paper, look.Color(role)) < 2.4 {
						t.Errorf("%s on %v (known: %v): role %d has a contrast of %.1f", name, paper, known != nil, role, contrast(paper, look.Color(role)))
					}
				}
			})
		}
	}
}

func TestNoColourMeansNone(t *testing.T) {
	look := NewLook(Builtin()[0], ArtPieces, Terminal{Depth: colorprofile.ASCII})
	for role := range roleCount {
		if look.Color(role) != nil {
			t.Errorf("role %d has a colour", role)
		}
	}
}

func TestAnyColourCanBeAnAccentOrAMark(t *testing.T) {
	for _, hex := range []uint32{0x000000, 0xffffff, 0x808080, 0xff0000, 0x0000ff, 0xffff00} {
		custom := Builtin()[0].WithSquares(rgb(hex), rgb(hex))
		custom.Accent, custom.Selected = rgb(hex), rgb(hex)
		look := NewLook(custom, ArtPieces, Terminal{Depth: colorprofile.ANSI256, Background: color.White})
		if c := contrast(look.Color(AccentFill), look.Color(OnAccent)); c < 3 {
			t.Errorf("text on the accent %06x has a contrast of %.1f", hex, c)
		}
	}
}
