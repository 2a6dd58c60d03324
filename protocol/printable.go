package protocol

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
	"golang.org/x/text/unicode/norm"
)

// maxMarks is how many combining marks may stack on one letter. Real scripts
// stay within it; a taller stack spills into the rows above and below.
const maxMarks = 3

// Printable makes someone else's text safe to show, on one line of at most
// maxCells columns. Line breaks and tabs become spaces, and other controls
// U+FFFD. What is invisible or reorders text is dropped, as are piles of
// combining marks; joiners and selectors stay where they shape an emoji or a word.
// Text that is cut ends in "…".
func Printable(s string, maxCells int) string {
	if maxCells <= 0 {
		return ""
	}
	var kept strings.Builder
	var base, last rune // the last letter or symbol that was kept, and the last rune
	marks := maxMarks   // a mark at the start would land on the text before ours
	for s != "" {
		c, size := utf8.DecodeRuneInString(s)
		s = s[size:]
		switch {
		case invisible(c):
			if !shapes(c, base, last, s) {
				continue
			}
		case unicode.IsMark(c):
			if marks++; marks > maxMarks {
				continue
			}
		default:
			c = visible(c)
			base, marks = c, 0
		}
		kept.WriteRune(c)
		last = c
		if tags := flagTags(c, s); tags != "" {
			kept.WriteString(tags)
			s = s[len(tags):]
		}
	}
	return cut(kept.String(), maxCells)
}

const (
	nonJoiner, joiner = '\u200c', '\u200d'
	emojiStyle        = '\ufe0f'
	keycap            = '\u20e3'
)

// shapes reports whether the invisible c changes how its neighbours are drawn.
func shapes(c, base, last rune, rest string) bool {
	next, _ := utf8.DecodeRuneInString(rest)
	switch {
	case unicode.Is(unicode.Variation_Selector, c):
		return last == base && (base >= utf8.RuneSelf || c == emojiStyle && next == keycap && base > ' ')
	case c != joiner && c != nonJoiner || last == joiner || last == nonJoiner:
		return false
	case unicode.IsLetter(base): // the scripts from Arabic to Sinhala, and from Myanmar to Mongolian
		return base >= 0x600 && base < 0xe00 || base >= 0x1000 && base < 0x18b0
	default:
		return c == joiner && isPicture(base) && isPicture(next)
	}
}

func isPicture(c rune) bool { return c >= 0x2000 && c != utf8.RuneError && unicode.IsSymbol(c) }

// flagTags is the start of rest, if that makes c the flag of England, Scotland or Wales. Any other tags could hide text.
func flagTags(c rune, rest string) string {
	if c != '🏴' {
		return ""
	}
	for _, region := range [...]string{"gbeng\x7f", "gbsct\x7f", "gbwls\x7f"} {
		if tags := strings.Map(func(c rune) rune { return 0xe0000 + c }, region); strings.HasPrefix(rest, tags) {
			return tags
		}
	}
	return ""
}

// cut counts cells letter by letter. A thousand jamo or skin tones make one
// grapheme of two cells, yet many terminals draw every one of them.
func cut(s string, maxCells int) string {
	cells, beforeLast := 0, 0
	for i, c := range s {
		if cells < maxCells {
			beforeLast = i
		}
		if c == emojiStyle || !unicode.In(c, unicode.Mn, unicode.Me, unicode.Cf) {
			cells += max(1, displaywidth.Rune(c))
		}
		if cells > maxCells {
			return strings.TrimSuffix(s[:beforeLast], string(joiner)) + "…"
		}
	}
	return s
}

func invisible(c rune) bool {
	return c >= utf8.RuneSelf && unicode.In(c, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

func visible(c rune) rune {
	switch {
	case unicode.IsSpace(c):
		return ' '
	case unicode.IsGraphic(c):
		return c
	}
	return utf8.RuneError
}

// CheckName says why a player may not take this name. A name that passes is
// shown to others as it is, but with plain spaces.
func CheckName(name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return errors.New("the name is empty")
	case len(name) > MaxName:
		return fmt.Errorf("the name takes %d bytes, and the limit is %d", len(name), MaxName)
	case !utf8.ValidString(name):
		return errors.New("the name is not UTF-8")
	case strings.TrimSpace(name) != name:
		return errors.New("the name starts or ends with a space")
	case Printable(name, 2*MaxName) != strings.Map(plainSpace, name):
		return fmt.Errorf("the name %+q has control, invisible or piled-up characters", name)
	}
	return nil
}

func plainSpace(c rune) rune {
	if unicode.Is(unicode.Zs, c) {
		return ' '
	}
	return c
}

// FoldName is the form in which names are compared and searched: without letter case, joiners
// or selectors, with plain spaces, and with accents composed one way.
func FoldName(name string) string {
	name = strings.Map(func(c rune) rune {
		if invisible(c) {
			return -1
		}
		return c
	}, name)
	return strings.ToLower(norm.NFKC.String(strings.TrimSpace(name)))
}

// WithoutAccents is for a search, since the searcher's keyboard may lack them.
func WithoutAccents(text string) string {
	const firstAccent, lastAccent = '\u0300', '\u036f' // other marks are the vowels of other scripts
	return strings.Map(func(r rune) rune {
		if r >= firstAccent && r <= lastAccent {
			return -1
		}
		return r
	}, norm.NFD.String(text))
}
