package board

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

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
	letter  string // the start of text, if that can name a piece
	piece   Kind   // the piece that it names
	last    Kind   // the piece that the end of text names, as a promotion would
	likely  likelihood
}

// likelihood is what a first letter stands for, when it names both a piece and a file.
type likelihood uint8

const (
	either      likelihood = iota // "bxc3", "Cxd5", or "BXC3" with caps lock on
	pieceLikely                   // "Bxc3"
	fileLikely                    // "cxd5"
)

// pieceLetters has the English letters, then the German, French, Spanish, Italian, Dutch and Russian
// ones and the figurines. English wins for its own: R is never a French king.
var pieceLetters = [...]string{Pawn: "п♙♟", Knight: "nscpк♘♞", Bishop: "blfaс♗♝", Rook: "rtл♖♜", Queen: "qdф♕♛", King: "k♔♚"}

// foreignLetters explains the letters that can also start a pawn's move.
var foreignLetters = map[string]string{
	"a": "A is a bishop in Spanish and Italian",
	"c": "C is a knight in French and Spanish",
	"d": "D is a queen in German, French and Spanish",
	"f": "F is a bishop in French",
	"p": "P is a knight in Dutch",
}

const captureSigns = "xX×:хХ" // the last two are Cyrillic

// latinLetters replaces the Cyrillic letters that look like a file or like castling.
var latinLetters = strings.NewReplacer("а", "a", "с", "c", "е", "e", "о", "o")

var (
	moveNumber = lazyRegexp(`^([1-9]\d*[\s.…)]|[.…])[\s.…]*`)
	annotation = lazyRegexp(`(?i)([-+#!?=/‼⁇⁈⁉±∓⩲⩱∞†‡.,;]|\$\d+|\(?e\.?p\.?\)?|mate)+$`)
	moveShape  = lazyRegexp(`^([a-h]?)([1-8]?)([a-h][1-8])(.?)$`)
)

func lazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

func tidy(text string) typed {
	if strings.HasPrefix(text, "/") {
		return typed{text: text} // the start of a command must not look like a move's
	}
	text = moveNumber().ReplaceAllString(strings.TrimSpace(strings.Map(visible, width.Fold.String(text))), "")
	text = annotation().ReplaceAllString(strings.Join(strings.Fields(text), ""), "")
	lower := strings.Replace(strings.Map(essential, text), "кр", "k", 1) // the Russian king
	first, size := utf8.DecodeRuneInString(lower)
	last, _ := utf8.DecodeLastRuneInString(lower)
	t := typed{text: latinLetters.Replace(lower), capture: strings.ContainsAny(text, captureSigns), piece: kindNamed(first), last: kindNamed(last)}
	if t.piece != None {
		t.letter = latinLetters.Replace(lower[:size])
	}
	switch {
	case strings.HasPrefix(text, "B") && !strings.ContainsAny(text[1:], "ACDEFGHX"):
		t.likely = pieceLikely
	case strings.IndexAny(text, "acdfас") == 0:
		t.likely = fileLikely
	}
	return t
}

// SaysCapture reports whether a typed move is written as a capture.
func SaysCapture(text string) bool { return len(text) <= MaxTyped && tidy(text).capture }

// visible drops byte order marks and the selectors that follow a pasted figurine.
func visible(r rune) rune {
	if unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
		return -1
	}
	return r
}

func essential(r rune) rune {
	switch {
	case strings.ContainsRune(captureSigns+"-‐‑–—−ー=/()", r):
		return -1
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

// read returns the ways to read text as a move by side: its first letter as a piece, then as a file.
func (p *Position) read(text string, side protocol.Side) (typed, []pattern, error) {
	if len(text) > MaxTyped {
		return typed{}, nil, fmt.Errorf("%w: it is over %d bytes long", ErrNotAMove, MaxTyped)
	}
	t := tidy(text)
	if t.text == "oo" || t.text == "ooo" {
		return t, []pattern{castlingPattern(castlings(side)[len(t.text)-2])}, nil
	}
	var readings []pattern
	if r, ok := t.pattern(t.piece, t.text[len(t.letter):]); ok && t.piece != None && !t.slipOfAPawn(r) {
		readings = append(readings, r)
	}
	kind, rest := None, t.text
	if t.letter == "p" {
		kind, rest = Pawn, t.text[1:]
	}
	if r, ok := t.pattern(kind, rest); ok {
		readings = append(readings, r)
	}
	if len(readings) == 0 {
		return t, nil, fmt.Errorf("%.20q is %w: type one like e4, Nf3, O-O or e2e4", strings.TrimSpace(text), ErrNotAMove)
	}
	home := kingHome(side)
	for i, r := range readings {
		if m := p.AsCastling(Move{From: home, To: r.to}); m.To != r.to && p.grid[home].Is(side) &&
			r.file == home.File() && r.rank == home.Rank() && r.starts(King, home) && r.promotion == None {
			readings[i] = castlingPattern(m)
		}
	}
	return t, readings, nil
}

func castlingPattern(m Move) pattern {
	return pattern{kind: King, file: m.From.File(), rank: m.From.Rank(), to: m.To, castles: true}
}

// AsCastling turns a king put on its own rook, as in e1h1, into castling. Any other move stays as it is.
func (p *Position) AsCastling(m Move) Move {
	king := p.grid[m.From]
	for _, castling := range castlings(king.Side) {
		if king.Kind == King && m == (Move{From: castling.From, To: castlingRook(castling)}) && p.grid[m.To] == (Piece{king.Side, Rook}) {
			return castling
		}
	}
	return m
}

// slipOfAPawn reports whether reading a small letter as a foreign piece could turn
// a mistaken "cxd5", "dd4" or "c3d5" into a move. "cf3" can be nothing but a knight's.
func (t typed) slipOfAPawn(r pattern) bool {
	return t.likely == fileLikely && r.file == anywhere && (r.rank != anywhere || abs(offset(t.letter, 'a')-r.to.File()) <= 1)
}

// pattern reads what follows the piece's letter.
func (t typed) pattern(kind Kind, rest string) (pattern, bool) {
	parts := moveShape().FindStringSubmatch(rest)
	if parts == nil || parts[4] != "" && t.last == None {
		return pattern{}, false
	}
	r := pattern{
		kind: kind, file: offset(parts[1], 'a'), rank: offset(parts[2], '1'),
		to: SquareAt(offset(parts[3], 'a'), offset(parts[3][1:], '1')), promotion: t.last, capture: t.capture,
	}
	if r.kind != None || r.file != anywhere && r.rank != anywhere {
		return r, true
	}
	r.kind = Pawn
	// "bb5" is a bishop's move, never the pawn's.
	return r, r.rank == anywhere && r.file != r.to.File()
}

func kindNamed(letter rune) Kind {
	for kind := Pawn; kind <= King; kind++ {
		if strings.ContainsRune(pieceLetters[kind], letter) {
			return kind
		}
	}
	return None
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
