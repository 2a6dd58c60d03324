// Package review judges the moves of a finished game by an engine's scores, with the
// measures that lichess publishes at lichess.org/page/accuracy.
package review

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"pawnterm/internal/engine"
	"pawnterm/internal/files/pgn"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// Review is a game with what an engine has made of it so far. Its methods take an index into
// Positions, which also stands for the move that led there.
type Review struct {
	Positions []*board.Position
	Analyses  []*engine.Analysis // nil where there is none yet
	Engine    string
}

// Of is a review that has not begun.
func Of(positions []*board.Position) Review {
	return Review{Positions: positions, Analyses: make([]*engine.Analysis, len(positions))}
}

// Analysed counts the positions that have been analysed.
func (r Review) Analysed() (count int) {
	for _, a := range r.Analyses {
		if a != nil {
			count++
		}
	}
	return count
}

// Done reports whether all have been.
func (r Review) Done() bool { return !slices.Contains(r.Analyses, nil) }

// Percent is from 0 to 100.
type Percent float64

// WinPercent is a side's chances at a score.
func WinPercent(s engine.Score, side protocol.Side) Percent {
	if side == protocol.Black {
		s.Centipawns = -s.Centipawns
	}
	return Percent(50 + 50*(2/(1+math.Exp(-0.00368208*float64(s.Centipawns)))-1))
}

// Mark says how bad a move was.
type Mark uint8

// The marks. Each takes markStep more points of the mover's chances than the one before.
const (
	Sound Mark = iota
	Inaccuracy
	Mistake
	Blunder
)

const markStep Percent = 5

func (m Mark) String() string { return [...]string{"", "Inaccuracy", "Mistake", "Blunder"}[m] }

// Glyph is the mark as it is written after a move.
func (m Mark) Glyph() string { return [...]string{"", "?!", "?", "??"}[m] }

// Mover is who made move i.
func (r Review) Mover(i int) protocol.Side { return r.Positions[i].Turn().Other() }

// WasBest reports whether move i was the engine's own choice.
func (r Review) WasBest(i int) bool {
	played, _ := r.Positions[i].LastMove()
	return i > 0 && r.Analyses[i-1] != nil && len(r.Analyses[i-1].Line) > 0 && r.Analyses[i-1].Line[0] == played
}

// drop is what move i cost its player. The engine's own choice costs nothing, even if it then saw further.
func (r Review) drop(i int) (drop Percent, known bool) {
	if _, moved := r.Positions[i].LastMove(); i == 0 || !moved || r.Analyses[i-1] == nil || r.Analyses[i] == nil {
		return 0, false
	}
	before, after := r.Analyses[i-1], r.Analyses[i]
	if r.WasBest(i) {
		return 0, true
	}
	return max(0, WinPercent(before.Score, r.Mover(i))-WinPercent(after.Score, r.Mover(i))), true
}

// Mark is Sound also for a move that has not been judged yet.
func (r Review) Mark(i int) Mark {
	drop, _ := r.drop(i)
	return min(Mark(drop/markStep), Blunder)
}

// Better is the line to play in place of a marked move.
func (r Review) Better(i int) []board.Move {
	if r.Mark(i) == Sound {
		return nil
	}
	return r.Analyses[i-1].Line
}

// Advice is "Mistake. Nf3 was best." for a marked move.
func (r Review) Advice(i int) string {
	better := r.Better(i)
	if len(better) == 0 {
		return ""
	}
	return fmt.Sprintf("%s. %s was best.", r.Mark(i), r.Positions[i-1].SAN(better[0]))
}

// Count is how many of a side's moves have a mark.
func (r Review) Count(side protocol.Side, mark Mark) (count int) {
	for i := 1; i < len(r.Positions); i++ {
		if r.Mover(i) == side && r.Mark(i) == mark {
			count++
		}
	}
	return count
}

func moveAccuracy(drop Percent) float64 {
	return min(max(103.1668*math.Exp(-0.04354*float64(drop))-3.1669, 0), 100)
}

// Accuracy is known once the review is done, for a side that has moved. It lies halfway between
// two means of the moves' accuracies: one that weighs sharp phases more, and the harmonic one.
func (r Review) Accuracy(side protocol.Side) (accuracy Percent, known bool) {
	if !r.Done() {
		return 0, false
	}
	var moves, weighted, weights, inverses float64
	for i := range r.Positions {
		if drop, judged := r.drop(i); judged && r.Mover(i) == side {
			accuracy, weight := moveAccuracy(drop), r.sharpness(i)
			moves++
			weighted += accuracy * weight
			weights += weight
			inverses += 1 / max(accuracy, 1)
		}
	}
	return Percent((weighted/weights + moves/inverses) / 2), moves > 0
}

// sharpness is the standard deviation of the chances over a tenth of the game, up to move i.
func (r Review) sharpness(i int) float64 {
	size := min(max((len(r.Positions)-1)/10, 2), 8)
	var sum, squares float64
	for _, a := range r.Analyses[max(0, i+1-size):][:size] {
		chances := float64(WinPercent(a.Score, protocol.White))
		sum, squares = sum+chances, squares+chances*chances
	}
	mean := sum / float64(size)
	return min(max(math.Sqrt(max(0, squares/float64(size)-mean*mean)), 0.5), 12)
}

// Annotations is a review that is done, for PGN.
func (r Review) Annotations() pgn.Annotations {
	a := pgn.Annotations{By: r.Engine}
	for i := 1; i < len(r.Positions); i++ {
		note := pgn.Note{Glyph: r.Mark(i).Glyph(), Comment: r.Advice(i), Better: r.Better(i)}
		if score := r.Analyses[i].Score; !score.Mate || score.MateIn > 0 { // a mate on the board has no score
			note.Eval = strings.TrimPrefix(score.String(), "+")
		}
		a.Notes = append(a.Notes, note)
	}
	return a
}
