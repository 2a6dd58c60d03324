package protocol

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
)

// maxMarks is how many combining marks may stack on one letter. Real scripts
// stay within it; a taller stack spills into the rows above and below.
const maxMarks = 3

// Printable makes someone else's text safe to show, on one line of at most
// maxCells columns. Line breaks and tabs become spaces, and other controls
// U+FFFD. What is invisible or reorders text is dropped, as are piles of
// combining marks. Text that is cut ends in "…".
func Printable(s string, maxCells int) string {
	if maxCells <= 0 {
		return ""
	}
	marks := maxMarks // a mark at the start would land on the text before ours
	s = strings.Map(func(c rune) rune {
		switch {
		case invisible(c):
			return -1
		case unicode.IsMark(c):
			if marks++; marks > maxMarks {
				return -1
			}
			return c
		}
		marks = 0
		return visible(c)
	}, s)
	return cut(s, maxCells)
}

// cut counts cells letter by letter. A thousand jamo or skin tones make one
// grapheme of two cells, yet many terminals draw every one of them.
func cut(s string, maxCells int) string {
	cells, beforeLast := 0, 0
	for i, c := range s {
		if cells < maxCells {
			beforeLast = i
		}
		if !unicode.In(c, unicode.Mn, unicode.Me) {
			cells += max(1, displaywidth.Rune(c))
		}
		if cells > maxCells {
			return s[:beforeLast] + "…"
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
// shown to others exactly as it is.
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
	case Printable(name, 2*MaxName) != name:
		return fmt.Errorf("the name %+q has control, invisible or piled-up characters", name)
	}
	return nil
}
