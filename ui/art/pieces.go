// Package art holds pawnterm's pixel drawings: the pieces, the clock digits and
// the wordmark. A terminal cell shows two pixels, one above the other.
package art

import (
	_ "embed" // the drawings
	"math"
	"strings"
	"sync"
)

// pieces has one block of lines for each size, from MinRows up. A block holds
// pawn, knight, bishop, rook, queen and king side by side: # is body, + is an
// engraved line. The three smallest have two pixels across each cell, and no lines.
//
//go:embed pieces.txt
var pieces string

// MinRows is the height, in cells, of the smallest square that Piece draws for.
const MinRows = 3

// TinyRows is the height of a square that has too few pixels for a drawing, but room for Tiny.
const TinyRows = 2

// Tiny is a row of piece number index (pawn 0 to king 5), in five block characters.
func Tiny(index, row int) string {
	return [TinyRows][6]string{
		{"  ▄  ", "▗▄▇▖ ", " ▗▆▖ ", " ▆▃▆ ", "▗▖▆▗▖", " ▄▇▄ "},
		{" ▝▀▘ ", " ▗▟▙ ", " ▄█▄ ", " ▟█▙ ", "▝███▘", "▐▙█▟▌"},
	}[row][index]
}

// Tone is what a pixel of a drawing shows.
type Tone uint8

// The tones.
const (
	Clear Tone = iota
	Body
	Line
)

// Sprite is a drawing, indexed by row and then column.
type Sprite [][]Tone

// At is Clear outside the drawing.
func (s Sprite) At(x, y int) Tone {
	if y < 0 || y >= len(s) || x < 0 || x >= len(s[y]) {
		return Clear
	}
	return s[y][x]
}

// Width is in pixels.
func (s Sprite) Width() int { return len(s[0]) }

// IsEdge reports whether the pixel is drawn and touches one that is not.
func (s Sprite) IsEdge(x, y int) bool {
	return s.At(x, y) != Clear && (s.At(x-1, y) == Clear || s.At(x+1, y) == Clear || s.At(x, y-1) == Clear || s.At(x, y+1) == Clear)
}

var pieceSets = sync.OnceValue(func() [][]Sprite { return parseSheet(pieces) })

func parseSheet(sheet string) [][]Sprite {
	var sets [][]Sprite
	var set []Sprite
	for line := range strings.Lines(sheet + "\n") {
		rows := strings.Fields(line)
		if len(rows) == 0 {
			sets, set = append(sets, set), nil
			continue
		}
		if set == nil {
			set = make([]Sprite, len(rows))
		}
		for i, row := range rows {
			set[i] = append(set[i], parseRow(row))
		}
	}
	return sets
}

func parseRow(row string) []Tone {
	tones := make([]Tone, len(row))
	for x := range row {
		tones[x] = Tone(strings.IndexByte(".#+", row[x]))
	}
	return tones
}

// Piece draws piece number index (pawn 0 to king 5) for a square that is rows
// cells high and 2*rows+1 wide, with one or two pixels across each cell. Past the
// largest drawing it enlarges that one.
func Piece(index, rows int) Sprite {
	sets := pieceSets()
	if size := rows - MinRows; size < len(sets) {
		return sets[size][index]
	}
	return sets[len(sets)-1][index].enlarge(2*rows+1, 2*rows)
}

// enlarge interpolates between pixels, which turns staircases into slopes.
func (s Sprite) enlarge(width, height int) Sprite {
	const enough = 0.45 // under a half, so that lines one pixel wide stay joined
	large := make(Sprite, height)
	for y := range large {
		large[y] = make([]Tone, width)
		for x := range width {
			body, line := s.sample(
				(float64(x)+0.5)*float64(s.Width())/float64(width)-0.5,
				(float64(y)+0.5)*float64(len(s))/float64(height)-0.5)
			switch {
			case body+line < enough:
			case 3*line > 2*body: // under a half too, or an eye would vanish
				large[y][x] = Line
			default:
				large[y][x] = Body
			}
		}
	}
	return large
}

func (s Sprite) sample(x, y float64) (body, line float64) {
	var share [Line + 1]float64
	for _, py := range [2]float64{math.Floor(y), math.Floor(y) + 1} {
		for _, px := range [2]float64{math.Floor(x), math.Floor(x) + 1} {
			share[s.At(int(px), int(py))] += (1 - math.Abs(x-px)) * (1 - math.Abs(y-py))
		}
	}
	return share[Body], share[Line]
}
