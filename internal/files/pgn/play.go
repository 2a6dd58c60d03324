package pgn

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"pawnterm/protocol/board"
)

var startDiagram = sync.OnceValue(func() board.Diagram { return board.Start().Diagram() })

// ordinaryChess is what the Variant tag says of a game under the usual rules.
var ordinaryChess = []string{"", "standard", "normal", "regular", "chess", "classical", "orthodox", "from position", "fromposition", "odds chess"}

// rookFiles reads castling rights as Shredder writes them.
var rookFiles = strings.NewReplacer("H", "K", "A", "Q", "h", "k", "a", "q")

// start is the game's first position. Set-ups are often written with their counters
// missing or 0, or with castling and en passant that the pieces don't allow.
func (g *Game) start() (*board.Position, error) {
	if variant := g.Tag("Variant"); !slices.Contains(ordinaryChess, strings.ToLower(variant)) {
		return nil, fmt.Errorf("the variant %.30q is not supported", variant)
	}
	given := strings.Fields(g.Tag("FEN"))
	if len(given) == 0 {
		return board.Start(), nil
	}
	fields := []string{"", "w", "-", "-", "0", "1"}
	if copy(fields, given); strings.Trim(fields[4], "0123456789") != "" { // dashes, or an EPD's operations
		fields[4], fields[5] = "0", "1"
	}
	if fields[5] == "0" || fields[5] == "-" {
		fields[5] = "1"
	}
	fields[2] = rookFiles.Replace(fields[2])
	with := func(rights, passed string) (*board.Position, error) {
		return board.FromFEN(strings.Join([]string{fields[0], fields[1], rights, passed, fields[4], fields[5]}, " "))
	}
	if p, err := with(fields[2], fields[3]); err == nil {
		return p, nil
	}
	rights := ""
	for _, right := range strings.Split("KQkq", "") {
		if _, err := with(right, "-"); err == nil && strings.Contains(fields[2], right) {
			rights += right
		}
	}
	rights = cmp.Or(rights, "-")
	if p, err := with(rights, fields[3]); err == nil {
		return p, nil
	}
	return with(rights, "-")
}

// withoutNumber drops the "12." or "12..." before a move.
func withoutNumber(text string) string {
	if strings.HasPrefix(text, "0-0") || text == "0000" || strings.HasPrefix(text, "0–0") {
		return text
	}
	return strings.TrimLeft(strings.TrimLeft(text, "0123456789"), ".…")
}

var (
	nullMoves = []string{"--", "Z0", "<>", "0000", "@@@@", "null", "pass"}
	// remarks are the words that stand among moves without being one.
	remarks = []string{"N", "TN", "D", "RR", "inf", "e.p.", "e.p", "ep", "mate"}
)

// play makes the move that a word names. A NAG or a sign such as +- is no move, and no error.
func (p *parser) play(text string) (m board.Move, moved bool, err error) {
	d, english, foreign := &p.game.End, text, strings.IndexByte("CFAR", text[0])
	if p.romance && foreign >= 0 {
		english = "NBBK"[foreign:foreign+1] + text[1:]
	}
	bare := strings.TrimRight(english, "+#!?")
	if m = playPlain(d, bare); m != board.Null {
		return m, true, nil
	}
	next := *d
	switch {
	case slices.Contains(nullMoves, bare):
		if !next.Try(board.Null) {
			err = errors.New("a side that is in check can't pass")
		}
	case text[0] == '$' || slices.Contains(remarks, bare) || !strings.ContainsFunc(text, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }):
		return m, false, nil
	default: // any other spelling, and the reason for a refusal
		var position *board.Position
		if position, err = board.FromFEN(d.FEN()); err == nil {
			m, err = position.ParseExact(english)
		}
		next.Try(m)
		p.romance = p.romance || err == nil && foreign >= 0 && text[0] != 'R' && d.At(m.From).Kind != board.Pawn
	}
	if errors.Is(err, board.ErrNotAMove) {
		err = board.ErrNotAMove // without the advice on what to type
	}
	if err != nil {
		return m, false, fmt.Errorf("%s %.20q: %w", Number(d.Ply()), text, err)
	}
	*d = next
	return m, true, nil
}

// Number is "12." before White's move and "12..." before Black's, given the plies made so far.
func Number(plies int) string {
	return fmt.Sprintf("%d%s", plies/2+1, [...]string{".", "..."}[plies%2])
}

// playPlain makes a move written in SAN or UCI, or returns Null. It is many times faster than board's Parse.
func playPlain(d *board.Diagram, text string) board.Move {
	kind, origin, want, ok := splitMove(text, 7*int(d.Turn()))
	if !ok {
		return board.Null
	}
	var room [32]board.Move
	found, after := board.Null, *d
	for from := range board.Squares {
		if piece := d.At(from); !piece.Is(d.Turn()) || kind != board.None && piece.Kind != kind || !standsOn(from, origin) {
			continue
		}
		if want.From = from; !slices.Contains(d.AppendTries(room[:0], from), want) {
			continue
		}
		if next := *d; next.Try(want) {
			if found != board.Null {
				return board.Null
			}
			found, after = want, next
		}
	}
	*d = after
	return found
}

// splitMove returns what text says of the piece, of its square and of its move. The kind is None for UCI.
func splitMove(text string, backRank int) (kind board.Kind, origin string, m board.Move, ok bool) {
	switch text {
	case "O-O", "0-0":
		return board.King, [...]string{0: "e1", 7: "e8"}[backRank], board.Move{To: board.SquareAt(6, backRank)}, true
	case "O-O-O", "0-0-0":
		return board.King, [...]string{0: "e1", 7: "e8"}[backRank], board.Move{To: board.SquareAt(2, backRank)}, true
	case "":
		return kind, "", m, false
	}
	if i := strings.IndexByte("NBRQnbrq", text[len(text)-1]); i >= 0 {
		m.Promotion, text = board.Knight+board.Kind(i%4), strings.TrimSuffix(text[:len(text)-1], "=")
	}
	if len(text) < 2 {
		return kind, "", m, false
	}
	file, rank := text[len(text)-2]-'a', text[len(text)-1]-'1'
	m.To, origin = board.SquareAt(int(file), int(rank)), strings.TrimRight(text[:len(text)-2], "x-")
	switch i := strings.IndexByte("NBRQKSLTD", text[0]); { // German programs can write their own letters
	case i >= 0 && origin != "":
		kind, origin = board.Knight+board.Kind(i%5), origin[1:]
	case len(text) == 2:
		kind, origin = board.Pawn, text[:1]
	case len(origin) == 1 && origin[0] != 'a'+file:
		kind = board.Pawn
	case len(origin) != 2:
		return kind, "", m, false
	}
	return kind, origin, m, file < 8 && rank < 8 && len(origin) <= 2
}

// standsOn reports whether a square has the file, the rank or both that origin names.
func standsOn(s board.Square, origin string) bool {
	file, rank := 'a'+byte(s.File()), '1'+byte(s.Rank())
	switch len(origin) {
	case 0:
		return true
	case 1:
		return origin[0] == file || origin[0] == rank
	}
	return origin[0] == file && origin[1] == rank
}
