package board

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// AmbiguousError says that the text fits several moves.
type AmbiguousError struct {
	Moves []Move
	Names []string // for each move, text that means only it
	Cause string   // why a letter was in doubt, or ""
}

func (e *AmbiguousError) Error() string {
	last := len(e.Names) - 1
	return strings.TrimSpace(fmt.Sprintf("which one: %s or %s? %s", strings.Join(e.Names[:last], ", "), e.Names[last], e.Cause))
}

// PromotionError says that a move lacks only the piece to promote to.
type PromotionError struct {
	Move Move // set its Promotion, and it can be played
}

func (e *PromotionError) Error() string {
	return fmt.Sprintf("promote to what? Add Q, R, B or N, as in %sQ", e.Move.UCI())
}

// Parse finds the legal move that someone typed, in SAN, UCI or anything between:
// letter case, x, =, dashes, spaces, move numbers and annotations may all be off,
// and the piece may have its letter from another language.
// It never guesses. The error is an *AmbiguousError, a *PromotionError, wraps
// ErrNotAMove, or says in words why the move can't be played.
func (p *Position) Parse(text string) (Move, error) {
	t, readings, err := p.read(text, p.Turn())
	if err != nil {
		return Move{}, err
	}
	readings = p.plausible(t, readings, p.Legal())
	fits := p.fitting(t, readings, p.Legal(), func(r pattern, m Move) bool { return !r.capture || p.Victim(m) != None })
	if len(fits) == 0 {
		return Move{}, p.whyNone(t, readings)
	}
	return p.single(t, fits, readings[0].promotion, p.Legal())
}

// plausible settles "b1c3". It is UCI, unless it takes the 1 to tell two bishops
// apart: a slip with a piece that has left b1 must not move a bishop.
func (p *Position) plausible(t typed, readings []pattern, pool []Move) []pattern {
	if len(readings) < 2 || readings[1].kind != None || t.likely != either {
		return readings
	}
	pieces := 0
	for _, m := range pool {
		if m.To == readings[0].to && p.grid[m.From].Kind == t.piece {
			pieces++
		}
	}
	if pieces < 2 || p.grid[SquareAt(readings[1].file, readings[1].rank)].Is(p.grid[pool[0].From].Side) {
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
		if len(fits) > 0 && t.likely == pieceLikely {
			break
		}
	}
	return fits
}

func (p *Position) single(t typed, fits []Move, promotion Kind, pool []Move) (Move, error) {
	for i := range fits {
		fits[i].Promotion = promotion
	}
	if len(fits) > 1 {
		e := &AmbiguousError{Moves: fits}
		for _, m := range fits {
			e.Names = append(e.Names, p.distinctName(m))
		}
		if first := p.grid[fits[0].From].Kind; first == kindNamed(rune(t.text[0])) && first != p.grid[fits[len(fits)-1].From].Kind {
			e.Cause = foreignLetters[t.letter]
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

// ParseExact is Parse for programs, which mean exact SAN as it is written: "bxc4" is the
// pawn's move even where a bishop can take too.
func (p *Position) ParseExact(text string) (Move, error) {
	m, err := p.Parse(text)
	if doubt, ok := errors.AsType[*AmbiguousError](err); ok {
		for _, m := range doubt.Moves {
			if p.bareSAN(m) == strings.TrimRight(strings.TrimSpace(text), "+#!?") && slices.Contains(p.Legal(), m) {
				return m, nil
			}
		}
	}
	return m, err
}
