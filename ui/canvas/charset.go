package canvas

import (
	"cmp"
	"strings"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"golang.org/x/text/unicode/norm"

	"pawnterm/ui/theme"
)

// A Charset is what a terminal can show. Screens draw in Unicode, and what it lacks is replaced on the way out.
type Charset uint8

// The charsets.
const (
	Unicode Charset = iota
	// NoSolidPawn is for Windows Terminal, which draws U+265F as a purple emoji whatever follows it.
	NoSolidPawn
	ASCII
)

// CharsetOf takes a terminal's environment and its system, as runtime.GOOS names it.
// A locale that is unset, or that names no encoding, is taken for UTF-8.
func CharsetOf(env uv.Environ, system string) Charset {
	locale := strings.ToUpper(cmp.Or(env.Getenv("LC_ALL"), env.Getenv("LC_CTYPE"), env.Getenv("LANG")))
	_, encoding, named := strings.Cut(locale, ".")
	model, isVT := strings.CutPrefix(env.Getenv("TERM"), "vt")
	switch {
	case locale == "C" || locale == "POSIX" || named && !strings.HasPrefix(encoding, "UTF"), isVT && model >= "0" && model < ":":
		return ASCII
	case system == "windows" || env.Getenv("WT_SESSION") != "": // which it also sets in WSL
		return NoSolidPawn
	}
	return Unicode
}

// ASCII reports whether block characters are lacking, so that what is drawn with them is better left out.
func (a Area) ASCII() bool { return a.canvas.Charset == ASCII }

// Pieces is the style nearest to the chosen one that can be shown.
func (c Charset) Pieces(chosen theme.PieceStyle) theme.PieceStyle {
	if c == ASCII {
		return theme.LetterPieces
	}
	return chosen
}

// Text is text as it can be shown, in as many columns.
func (c Charset) Text(text string) string {
	switch c {
	case NoSolidPawn:
		return strings.ReplaceAll(text, "♟", "♙")
	case ASCII:
		var plain []byte
		for text != "" {
			glyph, width := nextGlyph(text)
			plain, text = append(plain, strings.Repeat(string(lookalike(glyph)), width)...), text[len(glyph):]
		}
		return string(plain)
	}
	return text
}

var lookalikes = map[rune]rune{
	'─': '-', '━': '=', '│': '|', '█': '#', '▀': '"', '▄': 'm', '░': '.', '½': '+', '…': '~',
}

func lookalike(glyph string) rune {
	r := firstRune(norm.NFD.String(glyph)) // a letter without its accents
	switch {
	case r < utf8.RuneSelf:
		return r
	case r >= '┌' && r <= '╰':
		return '+'
	}
	return cmp.Or(lookalikes[r], '?')
}
