package board

import (
	"fmt"
	"slices"
	"strings"
)

// AmbiguousError says that the text fits several moves.
type AmbiguousError struct {
	Moves []Move
	Names []string // for each move, text that means only it
}

func (e *AmbiguousError) Error() string {
	last := len(e.Names) - 1
	return fmt.Sprintf("which one: %s or %s?", strings.Join(e.Names[:last], ", "), e.Names[last])
}

// PromotionError says that a move lacks only the piece to promote to.
type PromotionError struct {
	Move Move // set its Promotion, and it can be played
}

func (e *PromotionError) Error() string {
	return fmt.Sprintf("promote to what? Add Q, R, B or N, as in %sQ", e.Move.UCI())
}

// Parse finds the legal move that someone typed, in SAN, UCI or anything between:
// letter case, x, =, dashes, spaces, move numbers and annotations may all be off.
// It never guesses. The error is an *AmbiguousError, a *PromotionError, wraps
// ErrNotAMove, or says in words why the move can't be played.
func (p *Position) Parse(text string) (Move, error) {
	t, readings, err := read(text, p.Turn())
	if err != nil {
		return Move{}, err
	}
	readings = p.plausible(t, readings, p.Legal())
	fits := p.fitting(t, readings, p.Legal(), func(r pattern, m Move) bool { return !r.capture || p.Victim(m) != None })
	if len(fits) == 0 {
		return Move{}, p.whyNone(t, readings)
	}
	return p.single(fits, readings[0].promotion, p.Legal())
}

// plausible settles "b1c3". It is UCI, unless it takes the 1 to tell two bishops
// apart: a slip with a piece that has left b1 must not move a bishop.
func (p *Position) plausible(t typed, readings []pattern, pool []Move) []pattern {
	if len(readings) < 2 || readings[1].kind != None || t.b != eitherB {
		return readings
	}
	bishops := 0
	for _, m := range pool {
		if m.To == readings[0].to && p.grid[m.From].Kind == Bishop {
			bishops++
		}
	}
	if bishops < 2 || p.grid[SquareAt(readings[1].file, readings[1].rank)].Is(p.grid[pool[0].From].Side) {
		return readings[1:]
	}
	return readings
}

// fitting lists the moves of pool that a reading can mean, each without its promotion.
func (p *Position) fitting(t typed, readings []pattern, pool []Move, allowed func(pattern, Move) bool) []Move {
	var fits []Move
	for _, r := range readings {
		for _, m := range pool {
			bare := Move{From: m.From, To: m.To}
			if m.To == r.to && r.starts(p.grid[m.From].Kind, m.From) && allowed(r, m) &&
				(r.promotion == None || r.promotion == m.Promotion) && !slices.Contains(fits, bare) {
				fits = append(fits, bare)
			}
		}
		if len(fits) > 0 && t.b == bishopLikely {
			break
		}
	}
	return fits
}

func (p *Position) single(fits []Move, promotion Kind, pool []Move) (Move, error) {
	for i := range fits {
		fits[i].Promotion = promotion
	}
	if len(fits) > 1 {
		e := &AmbiguousError{Moves: fits}
		for _, m := range fits {
			e.Names = append(e.Names, p.distinctName(m))
		}
		return Move{}, e
	}
	if !slices.Contains(pool, fits[0]) {
		return Move{}, &PromotionError{fits[0]}
	}
	return fits[0], nil
}

// distinctName is SAN, except for a pawn, whose SAN may be the very text in doubt, and a premove, which has none.
func (p *Position) distinctName(m Move) string {
	switch mover := p.grid[m.From]; {
	case mover.Kind == Pawn:
		return m.UCI()
	case mover.Side != p.Turn():
		return mover.Kind.Letter() + m.UCI()
	default:
		return p.SAN(m)
	}
}

// Candidates lists the legal moves that what has been typed so far could become.
// If it is already a move, that one comes first.
func (p *Position) Candidates(prefix string) []Move {
	if len(prefix) > MaxTyped {
		return nil
	}
	t := tidy(prefix)
	var short, long []Move
	for _, m := range p.Legal() {
		if t.capture && p.Victim(m) == None {
			continue
		}
		spellings := p.spellings(m)
		switch i := slices.IndexFunc(spellings, func(s string) bool { return strings.HasPrefix(s, t.text) }); {
		case i == 0:
			short = append(short, m)
		case i > 0:
			long = append(long, m)
		}
	}
	// "Nf" means a knight to the f-file; only if there is none does it mean one from there.
	if len(short) == 0 {
		short = long
	}
	notBishop := func(m Move) bool { return p.grid[m.From].Kind != Bishop }
	if bishops := slices.DeleteFunc(slices.Clone(short), notBishop); t.b == bishopOnly || t.b == bishopLikely && len(bishops) > 0 {
		short = bishops
	}
	if exact, err := p.Parse(prefix); err == nil {
		return append([]Move{exact}, slices.DeleteFunc(short, func(m Move) bool { return m == exact })...)
	}
	return short
}

// spellings is the ways to write a legal move, in tidy's form, with SAN first.
func (p *Position) spellings(m Move) []string {
	uci, letter := m.UCI(), strings.ToLower(p.grid[m.From].Kind.Letter())
	file, rank, rest := uci[:1], uci[1:2], uci[2:]
	san := strings.Map(essential, strings.TrimRight(p.SAN(m), "+#"))
	return []string{san, uci, letter + rest, letter + file + rest, letter + rank + rest, letter + uci}
}
