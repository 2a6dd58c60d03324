package graphics

import (
	"fmt"
	"image"
	"strconv"
)

// appendSixel appends a picture, to be shown at the cursor. The encoder of
// x/ansi always chooses its own 256 colours, where xterm as a VT340 has 16.
func appendSixel(out []byte, picture *image.Paletted) []byte {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	// The 1 leaves unset pixels as they are, as the last six rows may reach into the next tile.
	out = fmt.Appendf(out, "\x1bP0;1q\"1;1;%d;%d", width, height)
	for i, c := range picture.Palette {
		r, g, b, _ := c.RGBA()
		percent := func(channel uint32) uint32 { return (100*channel + 0x7fff) / 0xffff }
		out = fmt.Appendf(out, "#%d;2;%d;%d;%d", i, percent(r), percent(g), percent(b))
	}
	// For each colour, its sixels in one band of six rows, and where they end.
	sixels, ends := make([]byte, len(picture.Palette)*width), make([]int, len(picture.Palette))
	for top := 0; top < height; top += 6 {
		if top > 0 {
			out[len(out)-1] = '-' // in place of the last $
		}
		for y := top; y < min(top+6, height); y++ {
			bit := byte(1) << (y - top)
			for pixels, x := picture.Pix[y*width:(y+1)*width], 0; x < width; {
				entry := pixels[x]
				for row := sixels[int(entry)*width:][:width]; x < width && pixels[x] == entry; x++ {
					row[x] |= bit
				}
				ends[entry] = max(ends[entry], x)
			}
		}
		// The commonest colour fills the band in one run, and the others are painted over it.
		for x := range width {
			sixels[x] = 1<<min(6, height-top) - 1
		}
		ends[0] = width
		for entry, end := range ends {
			if row := sixels[entry*width:][:end]; end > 0 {
				out = strconv.AppendInt(append(out, '#'), int64(entry), 10)
				out = append(appendRuns(out, row), '$')
				clear(row)
			}
		}
		clear(ends)
	}
	return append(out, "\x1b\\"...)
}

func appendRuns(out, sixels []byte) []byte {
	for len(sixels) > 0 {
		length := 1
		for length < len(sixels) && sixels[length] == sixels[0] {
			length++
		}
		if length > 3 {
			out = strconv.AppendInt(append(out, '!'), int64(length), 10)
		} else {
			length = 1
		}
		out, sixels = append(out, '?'+sixels[0]), sixels[length:]
	}
	return out
}
