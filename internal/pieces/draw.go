package pieces

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/vector"

	"pawnterm/protocol/board"
)

// Paint is the colours of one side's pieces.
type Paint struct{ Body, Outline, Line color.Color }

// strokeWidth is in the units of a symbol.
const strokeWidth = 3.2

// Draw rasterises a piece, anti-aliased on a clear ground, for a square that is size pixels wide.
func Draw(kind board.Kind, size int, paint Paint) *image.RGBA {
	piece := image.NewRGBA(image.Rect(0, 0, size, size))
	scale := float64(size) / viewBox
	lay := func(mask *image.Alpha, c color.Color) {
		draw.DrawMask(piece, piece.Rect, image.NewUniform(c), image.Point{}, mask, image.Point{}, draw.Over)
	}
	for _, s := range shapesByKind()[kind] {
		switch s.class {
		case "line":
			lay(s.stroke(size, scale), paint.Line)
		case "dot":
			lay(s.fill(size, scale), paint.Line)
		default:
			lay(s.fill(size, scale), paint.Body)
			lay(s.stroke(size, scale), paint.Outline)
		}
	}
	return piece
}

func (s shape) fill(size int, scale float64) *image.Alpha {
	mask, r := image.NewAlpha(image.Rect(0, 0, size, size)), vector.NewRasterizer(size, size)
	for _, line := range s.lines {
		r.MoveTo(float32(line[0].x*scale), float32(line[0].y*scale))
		for _, p := range line[1:] {
			r.LineTo(float32(p.x*scale), float32(p.y*scale))
		}
	}
	r.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	return mask
}

// stroke covers each pixel by its distance from the nearest line, which makes
// joins and ends round. The rasteriser can only fill.
func (s shape) stroke(size int, scale float64) *image.Alpha {
	mask := image.NewAlpha(image.Rect(0, 0, size, size))
	reach := max(strokeWidth*scale, 1)/2 + 0.5
	for _, line := range s.lines {
		for i, to := range line[1:] {
			a, b := point{line[i].x * scale, line[i].y * scale}, point{to.x * scale, to.y * scale}
			near := image.Rect(int(a.x), int(a.y), int(b.x), int(b.y)).Inset(-int(reach) - 2).Intersect(mask.Rect)
			for y := near.Min.Y; y < near.Max.Y; y++ {
				for x := near.Min.X; x < near.Max.X; x++ {
					cover := min(max(reach-distance(point{float64(x) + 0.5, float64(y) + 0.5}, a, b), 0), 1)
					pixel := &mask.Pix[mask.PixOffset(x, y)]
					*pixel = max(*pixel, uint8(255*cover))
				}
			}
		}
	}
	return mask
}

// distance is from p to the line between a and b.
func distance(p, a, b point) float64 {
	dx, dy, px, py := b.x-a.x, b.y-a.y, p.x-a.x, p.y-a.y
	if length := dx*dx + dy*dy; length > 0 {
		along := min(max((px*dx+py*dy)/length, 0), 1)
		px, py = px-along*dx, py-along*dy
	}
	return math.Sqrt(px*px + py*py)
}
