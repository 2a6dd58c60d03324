package board

import (
	_ "embed"
	"fmt"
	"hash/fnv"
	"sort"
	"strings"
)

// openings is lichess's list of openings (github.com/lichess-org/chess-openings), as
// notnil/chess ships it. Its lines are "KEY ECO name", sorted, so it is searched
// where it lies and costs nothing to load.
//
//go:generate go test -run TestOpeningTable -update
//go:embed openings.txt
var openings string

// lastOpeningPly is past the longest line in the table.
const lastOpeningPly = 40

// Opening is the name of the last named position that the game has passed through, or "".
func (p *Position) Opening() string {
	_, name := p.opening()
	return name
}

// ECO is the code of that opening, such as "C50", or "".
func (p *Position) ECO() string {
	code, _ := p.opening()
	return code
}

func (p *Position) opening() (code, name string) {
	for ; p != nil; p = p.parent {
		if p.ply > lastOpeningPly {
			continue
		}
		key := p.openingKey()
		at := sort.Search(len(openings), func(i int) bool { return openingLine(i) >= key })
		if entry, found := strings.CutPrefix(openingLine(at), key); found {
			code, name, _ = strings.Cut(entry, " ")
			return code, name
		}
	}
	return "", ""
}

// openingLine is the line of the table that holds the byte at offset.
func openingLine(offset int) string {
	line, _, _ := strings.Cut(openings[strings.LastIndexByte(openings[:offset], '\n')+1:], "\n")
	// A checkout on Windows may have changed the line ends.
	return strings.TrimSuffix(line, "\r")
}

// openingKey goes by position, so that transpositions are named too. A hash will
// do here: a collision could only show a wrong name.
func (p *Position) openingKey() string {
	var pieces [Squares]byte
	for s, piece := range p.grid {
		pieces[s] = byte(piece.Side)<<3 | byte(piece.Kind)
	}
	h := fnv.New64a()
	_, _ = h.Write(pieces[:])
	_, _ = h.Write([]byte(p.Turn().String() + p.rights.String()))
	return fmt.Sprintf("%016x ", h.Sum64())
}
