package board

import (
	"slices"
	"strings"
)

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
		switch i := slices.IndexFunc(p.spellings(t, m), func(s string) bool { return strings.HasPrefix(s, t.text) }); {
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
	another := func(m Move) bool { return p.grid[m.From].Kind != t.piece }
	if named := slices.DeleteFunc(slices.Clone(short), another); t.likely == pieceLikely && len(named) > 0 {
		short = named
	}
	if exact, err := p.Parse(prefix); err == nil {
		return append([]Move{exact}, slices.DeleteFunc(short, func(m Move) bool { return m == exact })...)
	}
	return short
}

// Complete returns the move that text is, if no more typing could make it another: "O-O" is
// not complete while O-O-O is legal too. Such a move can be played without waiting for Enter.
func (p *Position) Complete(text string) (Move, bool) {
	meant, err := p.Parse(text)
	if err != nil {
		return Move{}, false
	}
	t := tidy(text)
	for _, other := range p.Legal() {
		for _, spelling := range p.spellings(t, other) {
			if more, ok := strings.CutPrefix(spelling, t.text); ok && other != meant {
				if longer, err := p.Parse(text + more); err == nil && longer == other {
					return Move{}, false
				}
			}
		}
	}
	return meant, true
}

// spellings is the ways to write a legal move, in tidy's form and with t's letter for its piece. SAN is first.
func (p *Position) spellings(t typed, m Move) []string {
	kind, uci := p.grid[m.From].Kind, m.UCI()
	letter, san := strings.ToLower(kind.Letter()), strings.Map(essential, p.bareSAN(m))
	if kind == t.piece && t.likely != fileLikely {
		letter = t.letter
	}
	file, rank, rest := uci[:1], uci[1:2], uci[2:]
	switch {
	case p.grid.isCastling(m):
		return []string{san, uci, letter + rest, letter + uci, uci[:2] + castlingRook(m).String()}
	case kind != Pawn:
		san = letter + san[1:]
	}
	return []string{san, uci, letter + rest, letter + file + rest, letter + rank + rest, letter + uci}
}
