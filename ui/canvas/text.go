package canvas

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
)

// textPresentation keeps the glyph before it from turning into an emoji.
const textPresentation = "\ufe0e"

// maxGlyphBytes holds the longest emoji.
const maxGlyphBytes = 40

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

// nextGlyph cuts what a reader sees as one character off text: a letter and its
// accents, or a joined emoji. Its width is 0 if it must not be shown.
func nextGlyph(text string) (glyph string, width int) {
	if text[0] >= ' ' && text[0] <= '~' && (len(text) == 1 || text[1] < utf8.RuneSelf) {
		return text[:1], 1
	}
	glyphs := displaywidth.StringGraphemes(text)
	glyphs.Next()
	if glyph = glyphs.Value(); len(glyph) > maxGlyphBytes || !utf8.ValidString(glyph) || !unicode.IsGraphic(firstRune(glyph)) {
		return glyph, 0
	}
	return glyph, glyphs.Width()
}

// Ends is the first and the last character of text, as a reader sees them.
func Ends(text string) (first, last string) {
	for text != "" {
		last, _ = nextGlyph(text)
		first, text = cmp.Or(first, last), text[len(last):]
	}
	return first, last
}

// Width is the columns that Text gives text.
func Width(text string) int {
	_, width := prefix(text, len(text))
	return width
}

// prefix is the longest start of text that fits.
func prefix(text string, columns int) (fits string, width int) {
	size := 0
	for size < len(text) {
		glyph, glyphWidth := nextGlyph(text[size:])
		if width+glyphWidth > columns {
			break
		}
		size, width = size+len(glyph), width+glyphWidth
	}
	return text[:size], width
}

// Tail is the longest end of text that fits.
func Tail(text string, columns int) string {
	for excess := Width(text) - max(0, columns); excess > 0; {
		glyph, width := nextGlyph(text)
		text, excess = text[len(glyph):], excess-width
	}
	return text
}

// Text writes one line, cut with an ellipsis if it is too long, and returns
// the column after it.
func (a Area) Text(x, y int, text string, style Style) int {
	if room := a.Width() - x; len(text) > room {
		if fits, _ := prefix(text, room); len(fits) < len(text) {
			fits, _ = prefix(text, room-1)
			return a.write(a.write(x, y, fits, style), y, a.Look().Ellipsis, style)
		}
	}
	return a.write(x, y, text, style)
}

func (a Area) write(x, y int, text string, style Style) int {
	for text != "" {
		glyph, width := nextGlyph(text)
		text = text[len(glyph):]
		cells := a.span(x, y, width)
		if width > 0 && len(cells) == width {
			r, size := utf8.DecodeRuneInString(glyph)
			if size < len(glyph) {
				r = a.canvas.cluster(glyph)
			}
			cells[width-1] = Cell{glyph: r, Style: style}
			cells[0] = Cell{glyph: r, Style: style, width: uint8(width)}
		}
		x += width
	}
	return min(x, a.Width())
}

// TextRight ends text at the right edge, and returns the column where it starts.
func (a Area) TextRight(y int, text string, style Style) int {
	x := max(0, a.Width()-Width(text))
	a.Text(x, y, text, style)
	return x
}

// TextCentred writes text in the middle of a row.
func (a Area) TextCentred(y int, text string, style Style) {
	a.Text(max(0, a.Width()-Width(text))/2, y, text, style)
}

// Paragraph wraps text from row y on, and returns the row after it.
func (a Area) Paragraph(y int, text string, style Style) int {
	for _, line := range Wrap(text, a.Width()) {
		a.Text(0, y, line, style)
		y++
	}
	return y
}

// Wrap breaks text at spaces, and inside a word only if that is too long. It
// measures as Text does, which a general wrapper would not.
func Wrap(text string, columns int) []string {
	var lines []string
	for text != "" && columns >= 2 {
		line, _ := prefix(text, columns)
		if len(line) < len(text) {
			if space := strings.LastIndexByte(text[:len(line)+1], ' '); space > 0 {
				line = text[:space]
			}
		}
		lines, text = append(lines, line), strings.TrimLeft(text[len(line):], " ")
	}
	return lines
}
