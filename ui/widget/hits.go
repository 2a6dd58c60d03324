package widget

import (
	"image"
	"slices"

	"pawnterm/ui/canvas"
)

// Kind is what a place on the screen stands for.
type Kind uint8

// The kinds of place.
const (
	Nothing   Kind = iota
	KeyHit         // a button for Key
	PlyHit         // the position after Index plies
	RowHit         // row Index of a list
	OptionHit      // option Index of the setting that Key changes
	RecordHit      // the record Index of the chain that Key names
)

// Hit is a place that can be clicked.
type Hit struct {
	Kind  Kind
	Key   string
	Index int
	Rect  image.Rectangle
}

// Hits is all such places in a frame. A nil *Hits records nothing.
type Hits []Hit

// Add records that a is a place.
func (h *Hits) Add(a canvas.Area, hit Hit) {
	if hit.Rect = a.Rect; h != nil {
		*h = append(*h, hit)
	}
}

// At finds the topmost place under a cell, or Nothing.
func (h *Hits) At(cell image.Point) Hit {
	for _, hit := range slices.Backward(*h) {
		if cell.In(hit.Rect) {
			return hit
		}
	}
	return Hit{}
}
