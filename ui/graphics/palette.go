package graphics

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
)

// shade is one colour of a picture, and its place in the palette.
type shade struct {
	color.RGBA
	pixels int64
	entry  uint8
	miss   int64 // its squared distance from that entry
}

// run is pixels of one shade that follow each other.
type run struct{ shade, length int32 }

// reducer finds palettes. It keeps its memory from one picture to the next.
type reducer struct {
	index  map[uint32]int32 // into shades
	shades []shade
	runs   []run
	pixels []byte
}

// reduce returns picture in at most so many colours, good until the next call. The
// palette grows by the colour that is served worst, counting all its pixels, so
// that a flat colour is exact and two tiles of one square match.
func (r *reducer) reduce(picture *image.RGBA, colors int) *image.Paletted {
	const unseen = 3 * 4 * 4 // a squared distance that does not show along an edge
	r.count(picture)
	var palette color.Palette
	for len(palette) < colors {
		worst, most := 0, int64(0)
		for i, s := range r.shades {
			if cost := s.pixels * s.miss; cost > most && (s.miss > unseen || s.pixels > int64(picture.Rect.Dx())) {
				worst, most = i, cost
			}
		}
		if most == 0 {
			break
		}
		added := r.shades[worst].RGBA
		for i := range r.shades {
			s := &r.shades[i]
			red, green, blue := int64(s.R)-int64(added.R), int64(s.G)-int64(added.G), int64(s.B)-int64(added.B)
			if miss := red*red + green*green + blue*blue; miss < s.miss {
				s.entry, s.miss = uint8(len(palette)), miss
			}
		}
		palette = append(palette, added)
	}
	pixels := r.pixels[:0]
	for _, run := range r.runs {
		entry := r.shades[run.shade].entry
		for range run.length {
			pixels = append(pixels, entry)
		}
	}
	r.pixels = pixels
	return &image.Paletted{Pix: pixels, Stride: picture.Rect.Dx(), Rect: picture.Rect, Palette: palette}
}

func (r *reducer) count(picture *image.RGBA) {
	if r.index == nil {
		r.index = map[uint32]int32{}
	}
	clear(r.index)
	r.shades, r.runs = r.shades[:0], r.runs[:0]
	for rest := picture.Pix; len(rest) > 0; {
		value, end := binary.LittleEndian.Uint32(rest), 4
		for end < len(rest) && binary.LittleEndian.Uint32(rest[end:]) == value {
			end += 4
		}
		i, known := r.index[value]
		if !known {
			i = int32(len(r.shades))
			r.index[value] = i
			r.shades = append(r.shades, shade{RGBA: color.RGBA{R: rest[0], G: rest[1], B: rest[2], A: 0xff}, miss: 3 * math.MaxUint16})
		}
		r.shades[i].pixels += int64(end / 4)
		r.runs, rest = append(r.runs, run{i, int32(end / 4)}), rest[end:]
	}
}
