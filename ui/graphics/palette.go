package graphics

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
	"slices"
)

// Squared distances between colours that do not show.
const unseenInEdge, unseenInGlow = 3 * 10 * 10, 3 * 3 * 3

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
	open   []*shade // those that the palette does not serve well yet
	runs   []run
	pixels []byte
}

// reduce returns picture in at most so many colours, good until the next call.
func (r *reducer) reduce(picture *image.RGBA, colors int, unseen int64) *image.Paletted {
	r.count(picture)
	palette := r.choose(colors, unseen, int64(picture.Rect.Dx()))
	r.pixels = slices.Grow(r.pixels[:0], len(picture.Pix)/4)[:len(picture.Pix)/4]
	rest := r.pixels
	for _, run := range r.runs {
		entry, pixels := r.shades[run.shade].entry, rest[:run.length]
		for i := range pixels {
			pixels[i] = entry
		}
		rest = rest[run.length:]
	}
	return &image.Paletted{Pix: r.pixels, Stride: picture.Rect.Dx(), Rect: picture.Rect, Palette: palette}
}

// choose grows the palette by the shade that is served worst, counting all its pixels.
// A flat shade, of more than so many, is made exact, so that two tiles of one square match.
func (r *reducer) choose(colors int, unseen, flat int64) (palette color.Palette) {
	r.open = r.open[:0]
	worst := &r.shades[0]
	for i := range r.shades {
		if r.open = append(r.open, &r.shades[i]); r.shades[i].pixels > worst.pixels {
			worst = &r.shades[i]
		}
	}
	for len(r.open) > 0 && len(palette) < colors {
		added, open, most := worst.RGBA, r.open[:0], int64(0)
		for _, s := range r.open {
			red, green, blue := int64(s.R)-int64(added.R), int64(s.G)-int64(added.G), int64(s.B)-int64(added.B)
			if miss := red*red + green*green + blue*blue; miss < s.miss {
				s.entry, s.miss = uint8(len(palette)), miss
			}
			if s.miss > unseen || s.miss > 0 && s.pixels > flat {
				open = append(open, s)
				if cost := s.pixels * s.miss; cost > most {
					worst, most = s, cost
				}
			}
		}
		palette, r.open = append(palette, added), open
	}
	return palette
}

func (r *reducer) count(picture *image.RGBA) {
	if r.index == nil {
		r.index = map[uint32]int32{}
	}
	clear(r.index)
	r.shades, r.runs = r.shades[:0], r.runs[:0]
	for rest := picture.Pix; len(rest) > 0; {
		value, end := binary.LittleEndian.Uint32(rest), 4
		for pair := uint64(value)<<32 | uint64(value); end+8 <= len(rest) && binary.LittleEndian.Uint64(rest[end:]) == pair; {
			end += 8
		}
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
