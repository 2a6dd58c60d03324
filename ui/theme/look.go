package theme

import (
	"image/color"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// Terminal is what is known of where a theme is shown.
type Terminal struct {
	Depth colorprofile.Profile
	// Background is nil until the terminal has answered, which it may never do.
	Background color.Color
	Graphics   Graphics
}

// PieceStyle is how pieces are drawn.
type PieceStyle uint8

// The styles.
const (
	ArtPieces     PieceStyle = iota // drawings where the squares are large enough, else glyphs
	GlyphPieces                     // chess glyphs at every size
	LetterPieces                    // letters, and no symbol that the Linux console's font lacks
	PicturePieces                   // pictures where the terminal shows them, else ArtPieces
)

// Look is a theme made ready for one terminal.
type Look struct {
	Symbols
	Style PieceStyle // of what is text, so never PicturePieces
	Mono  bool       // there are no colours at all
	Light bool       // the terminal's background is known to be light

	// These are zero unless boards are pictures.
	Graphics Graphics
	Picture  PictureColors

	colors [roleCount]color.Color
}

// NewLook colours every role.
func NewLook(t Theme, style PieceStyle, on Terminal) *Look {
	look := &Look{Symbols: symbolsFor(style), Style: style, Mono: on.Depth < colorprofile.ANSI}
	if style == PicturePieces {
		if look.Style = ArtPieces; !look.Mono {
			look.Graphics, look.Picture = on.Graphics, t.pictureColors()
		}
	}
	look.Light = on.Background != nil && luma(toRGBA(on.Background)) > 128
	switch {
	case look.Mono:
	case on.Depth == colorprofile.ANSI:
		look.colors = t.basic.palette(look.Light)
	default:
		look.mixText(t, on.Background)
		look.mixBoard(t)
		if on.Depth == colorprofile.ANSI256 {
			look.reduceToCube(t)
		}
	}
	// The digits' colour is sent for each of their rows, every second, so it takes the short form.
	if look.colors[Digits] = look.colors[Accent]; on.Depth > colorprofile.ANSI {
		digits := toRGBA(look.colors[Accent])
		if look.Light {
			digits = withLuma(t.Accent, 115) // they are large, and can be brighter than text
		}
		look.colors[Digits] = nearest(digits, &[256]bool{})
	}
	switch { // low time is sent ten times a second, and the terminal's own red is shorter still
	case look.Mono:
	case look.Light:
		look.colors[LowTime] = ansi.Red
	default:
		look.colors[LowTime] = ansi.BrightRed
	}
	return look
}

// Color is nil for the terminal's own colour.
func (l *Look) Color(r Role) color.Color { return l.colors[r] }

// Inks reports whether, with no colours, a role is shown in the terminal's ink:
// filled text, and the squares that are the opposite of its background.
func (l *Look) Inks(r Role) bool {
	dark := r >= squares && (r-squares)%2 == 1
	return l.Mono && (r == AccentFill || r >= squares && dark == l.Light)
}

func (l *Look) mixText(t Theme, background color.Color) {
	c := &l.colors
	black, white := rgb(0x000000), rgb(0xffffff)
	c[AccentFill], c[OnAccent] = t.Accent, rgb(0x16141a)
	if luma(t.Accent) < 110 {
		c[OnAccent] = white
	}
	switch {
	case background == nil: // mid-tones, which can be read on anything
		c[Muted], c[Rule], c[Accent] = rgb(0x82858f), rgb(0x70737c), withLuma(t.Accent, 130)
		c[Good], c[Note], c[Warn], c[Bad] = rgb(0x18a028), rgb(0x3890d0), rgb(0xc07c14), rgb(0xe04c44)
		c[Surface], c[OnSurface] = rgb(0x3a3c44), rgb(0xe4e4e8)
	case l.Light:
		paper := toRGBA(background)
		c[Muted], c[Rule], c[Accent] = mix(paper, black, 58), mix(paper, black, 24), withLuma(t.Accent, 100)
		c[Good], c[Note], c[Warn], c[Bad] = rgb(0x1c7c3c), rgb(0x1868b0), rgb(0xa05c00), rgb(0xc02820)
		c[Surface], c[OnSurface] = mix(paper, black, 9), mix(paper, black, 78)
	default:
		paper := toRGBA(background)
		c[Muted], c[Rule], c[Accent] = mix(paper, white, 52), mix(paper, white, 22), withLuma(t.Accent, max(150, luma(t.Accent)))
		c[Good], c[Note], c[Warn], c[Bad] = rgb(0x74c882), rgb(0x64b8f0), rgb(0xf0b040), rgb(0xff7468)
		c[Surface], c[OnSurface] = mix(paper, white, 10), mix(paper, white, 80)
	}
}

func (l *Look) mixBoard(t Theme) {
	c := &l.colors
	c[whitePiece], c[whiteShade], c[whiteLine] = t.White, mix(t.White, t.Black, 15), mix(t.White, t.Black, 36)
	c[blackPiece], c[blackShade], c[blackLine] = t.Black, mix(t.Black, t.White, 13), mix(t.Black, t.White, 32)
	c[Frame], c[Cursor] = mix(t.Dark, rgb(0x000000), 32), rgb(0x1040e0)
	if t.basic == coolBasics {
		c[Cursor] = rgb(0xffe030)
	}
	for dark, square := range map[bool]color.RGBA{false: t.Light, true: t.Dark} {
		mark := func(tint Tint, over color.RGBA, percent int) {
			c[Square(dark, tint)] = mix(square, over, min(percent+t.thicken, 92))
		}
		c[Square(dark, Plain)] = square
		mark(LastMove, t.LastMove, 58)
		mark(Selected, t.Selected, 70)
		mark(Premove, t.Premove, 70)
		mark(Check, t.Check, 80)
		mark(Target, mix(t.Selected, t.Black, 60), 88)
	}
}

func toRGBA(c color.Color) color.RGBA { return color.RGBAModel.Convert(c).(color.RGBA) }

func mix(base, over color.RGBA, percent int) color.RGBA {
	channel := func(a, b uint8) uint8 { return uint8((int(a)*(100-percent) + int(b)*percent) / 100) }
	return color.RGBA{R: channel(base.R, over.R), G: channel(base.G, over.G), B: channel(base.B, over.B), A: 0xff}
}

// luma is how light a colour looks, from 0 to 255.
func luma(c color.RGBA) int { return (299*int(c.R) + 587*int(c.G) + 114*int(c.B)) / 1000 }

func withLuma(c color.RGBA, want int) color.RGBA {
	have := luma(c)
	switch {
	case have > want:
		grey := min(min(c.R, c.G, c.B)/4*3, uint8(have-want)) // darkened with its grey in it, a colour turns to mud
		c = color.RGBA{R: c.R - grey, G: c.G - grey, B: c.B - grey, A: c.A}
		return mix(c, rgb(0x000000), max(0, 100*(luma(c)-want)/luma(c)))
	case have < want:
		return mix(c, rgb(0xffffff), 100*(want-have)/(255-have))
	}
	return c
}
