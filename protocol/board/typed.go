package board

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"pawnterm/protocol"
)

// MaxTyped is the longest text, in bytes, that is read as a move.
const MaxTyped = 200

// ErrNotAMove is wrapped by the error for text that isn't written like a move at all.
var ErrNotAMove = errors.New("not a move")

// typed is a move as someone wrote it, without all that carries no meaning.
type typed struct {
	text    string // lower case, such as "ngf3", "e7e8q" or "oo"
	capture bool   // it had an x
	b       bReading
}

// bReading is what a leading b stands for: a bishop or the b-file.
type bReading uint8

const (
	eitherB      bReading = iota // "bxc3", or "BXC3" with caps lock on
	bishopLikely                 // "Bxc3"
	bishopOnly                   // a figurine
)

var (
	moveNumber = lazyRegexp(`^([1-9]\d*[\s.…)]|[.…])[\s.…]*`)
	annotation = lazyRegexp(`(?i)([-+#!?=/‼⁇⁈⁉±∓⩲⩱∞†‡.,;]|\$\d+|\(?e\.?p\.?\)?|mate)+$`)
	moveShape  = lazyRegexp(`^([pnbrqk]?)([a-h]?)([1-8]?)([a-h][1-8])([pnbrqk]?)$`)
)

func lazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

func tidy(text string) typed {
	if strings.HasPrefix(text, "/") {
		return typed{text: text} // the start of a command must not look like a move's
	}
	text = moveNumber().ReplaceAllString(strings.TrimSpace(strings.Map(visible, text)), "")
	text = annotation().ReplaceAllString(strings.Join(strings.Fields(text), ""), "")
	t := typed{text: strings.Map(essential, text), capture: strings.ContainsAny(text, "xX×:")}
	switch {
	case strings.IndexAny(text, "♗♝") == 0:
		t.b = bishopOnly
	case strings.HasPrefix(text, "B") && !strings.ContainsAny(text[1:], "ACDEFGHX"):
		t.b = bishopLikely
	}
	return t
}

// visible drops byte order marks and the selectors that follow a pasted figurine.
func visible(r rune) rune {
	if unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
		return -1
	}
	return r
}

func essential(r rune) rune {
	switch {
	case strings.ContainsRune("xX×:-‐‑–—−=/()", r):
		return -1
	case r >= '♔' && r <= '♟':
		return rune("kqrbnp"[(r-'♔')%6])
	case r == '0':
		return 'o'
	default:
		return unicode.ToLower(r)
	}
}

// anywhere is the file or rank of an origin that the text leaves open.
const anywhere = -1

// pattern is one way to read a typed move.
type pattern struct {
	kind       Kind // None if the origin is given in full instead
	file, rank int
	to         Square
	promotion  Kind
	capture    bool
	castles    bool
}

// read returns the ways to read text as a move by side: one, or two if it starts with a b.
func read(text string, side protocol.Side) (typed, []pattern, error) {
	if len(text) > MaxTyped {
		return typed{}, nil, fmt.Errorf("%w: it is over %d bytes long", ErrNotAMove, MaxTyped)
	}
	t := tidy(text)
	if t.text == "oo" || t.text == "ooo" {
		m := castlings(side)[len(t.text)-2]
		return t, []pattern{{kind: King, file: m.From.File(), rank: m.From.Rank(), to: m.To, castles: true}}, nil
	}
	var readings []pattern
	spellings := []string{t.text}
	if strings.HasPrefix(t.text, "b") && t.b != bishopOnly {
		spellings = append(spellings, "p"+t.text)
	}
	for i, spelling := range spellings {
		if parts := moveShape().FindStringSubmatch(spelling); parts != nil {
			if i > 0 {
				parts[1] = "" // the p only forced the b to be read as a file
			}
			if reading, ok := patternOf(parts, t.capture); ok {
				readings = append(readings, reading)
			}
		}
	}
	if len(readings) == 0 {
		return t, nil, fmt.Errorf("%.20q is %w: type one like e4, Nf3, O-O or e2e4", strings.TrimSpace(text), ErrNotAMove)
	}
	return t, readings, nil
}

func patternOf(parts []string, capture bool) (pattern, bool) {
	r := pattern{
		kind: kindNamed(parts[1]), file: offset(parts[2], 'a'), rank: offset(parts[3], '1'),
		to: SquareAt(offset(parts[4], 'a'), offset(parts[4][1:], '1')), promotion: kindNamed(parts[5]), capture: capture,
	}
	if r.kind != None || r.file != anywhere && r.rank != anywhere {
		return r, true
	}
	r.kind = Pawn
	// "bb5" is a bishop's move, never the pawn's.
	return r, r.rank == anywhere && r.file != r.to.File()
}

func kindNamed(letter string) Kind {
	if letter == "" {
		return None
	}
	return Pawn + Kind(strings.Index("pnbrqk", letter))
}

func offset(s string, first byte) int {
	if s == "" {
		return anywhere
	}
	return int(s[0] - first)
}

// starts reports whether the pattern can mean a move of that kind of piece from that square.
func (r pattern) starts(kind Kind, from Square) bool {
	if r.kind == Pawn && r.file == anywhere && r.capture == (from.File() == r.to.File()) {
		return false // "d5" is not exd5, and "xd5" is not d5
	}
	return (r.kind == None || r.kind == kind) &&
		(r.file == anywhere || r.file == from.File()) && (r.rank == anywhere || r.rank == from.Rank())
}
