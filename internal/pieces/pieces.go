// Package pieces holds the one set of chess pieces, which the hall's page and
// the terminal's pictures both show.
package pieces

import (
	_ "embed" // the outlines
	"encoding/xml"
	"math"
	"strconv"
	"strings"
	"sync"

	"pawnterm/protocol/board"
)

// SVG is an svg element with one symbol for each piece, whose id is its letter in
// lower case. A shape is filled and outlined, unless its class is "line" (an
// engraved line) or "dot" (an eye).
//
// So that Draw can read it, the symbols go from pawn to king, and paths use only
// M, L, Q, C and Z, with a space between all words.
//
//go:embed pieces.svg
var SVG string

// viewBox is the width and height of a symbol.
const viewBox = 100

type point struct{ x, y float64 }

// shape is a path or a circle, cut into straight lines.
type shape struct {
	class string
	lines [][]point
}

var shapesByKind = sync.OnceValue(func() (shapes [board.King + 1][]shape) {
	var file struct {
		Symbols []struct {
			Shapes []struct {
				Class  string  `xml:"class,attr"`
				Path   string  `xml:"d,attr"`
				X      float64 `xml:"cx,attr"`
				Y      float64 `xml:"cy,attr"`
				Radius float64 `xml:"r,attr"`
			} `xml:",any"`
		} `xml:"symbol"`
	}
	if err := xml.Unmarshal([]byte(SVG), &file); err != nil {
		panic(err) // the file is ours
	}
	for i, symbol := range file.Symbols {
		kind := board.Pawn + board.Kind(i)
		for _, s := range symbol.Shapes {
			lines := flatten(s.Path)
			if s.Radius > 0 {
				lines = [][]point{circle(point{s.X, s.Y}, s.Radius)}
			}
			shapes[kind] = append(shapes[kind], shape{s.Class, lines})
		}
	}
	return shapes
})

// curveSteps is enough straight lines for a curve to look round on the largest square.
const curveSteps = 12

func circle(centre point, radius float64) (line []point) {
	for step := range 2*curveSteps + 1 {
		sin, cos := math.Sincos(math.Pi * float64(step) / curveSteps)
		line = append(line, point{centre.x + radius*cos, centre.y + radius*sin})
	}
	return line
}

func flatten(path string) (lines [][]point) {
	for words := strings.Fields(path); len(words) > 0; {
		command := words[0]
		points := make([]point, map[string]int{"M": 1, "L": 1, "Q": 2, "C": 3}[command])
		for i := range points {
			points[i] = point{number(words[1+2*i]), number(words[2+2*i])}
		}
		words = words[1+2*len(points):]
		if command == "M" {
			lines = append(lines, points)
			continue
		}
		line := &lines[len(lines)-1]
		switch from := (*line)[len(*line)-1]; command {
		case "Z":
			*line = append(*line, (*line)[0])
		case "L":
			*line = append(*line, points...)
		case "Q", "C":
			for step := range curveSteps {
				*line = append(*line, onCurve(append([]point{from}, points...), float64(step+1)/curveSteps))
			}
		default:
			panic("pieces.svg has the path command " + command)
		}
	}
	return lines
}

func number(word string) float64 {
	value, err := strconv.ParseFloat(word, 64)
	if err != nil {
		panic(err)
	}
	return value
}

// onCurve is De Casteljau's algorithm. It overwrites controls.
func onCurve(controls []point, t float64) point {
	for n := len(controls) - 1; n > 0; n-- {
		for i, p := range controls[:n] {
			controls[i] = point{p.x + t*(controls[i+1].x-p.x), p.y + t*(controls[i+1].y-p.y)}
		}
	}
	return controls[0]
}
