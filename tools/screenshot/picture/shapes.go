package picture

import (
	"image"
	"image/color"
	"math"
	"strings"
	"unicode/utf8"
)

// drawShape draws block and line characters to the pixel, as modern terminals
// do, because a font's would leave gaps between cells.
func drawShape(picture *image.RGBA, box image.Rectangle, content string, fg, bg color.Color) bool {
	part := func(left, top, right, bottom int) { // in eighths
		at := func(x, y int) image.Point { return box.Min.Add(image.Pt((x*box.Dx()+4)/8, (y*box.Dy()+4)/8)) }
		fill(picture, image.Rectangle{Min: at(left, top), Max: at(right, bottom)}, fg)
	}
	switch r, _ := utf8.DecodeRuneInString(content); {
	case content == "" || content == " ":
	case r == '▀':
		part(0, 0, 8, 4)
	case r >= '▁' && r <= '█':
		part(0, int('█'-r), 8, 8)
	case r >= '▉' && r <= '▏':
		part(0, 0, 8-int(r-'█'), 8)
	case r == '▐':
		part(4, 0, 8, 8)
	case r >= '░' && r <= '▓':
		fill(picture, box, blend(bg, fg, 25*uint32(r-'░'+1)))
	case r == '▔':
		part(0, 0, 8, 1)
	case r == '▕':
		part(7, 0, 8, 8)
	case r >= '▖' && r <= '▟':
		for i, quadrant := range []string{"▘▙▚▛▜", "▝▛▜▞▟", "▖▙▛▞▟", "▗▙▚▜▟"} {
			if strings.ContainsRune(quadrant, r) {
				part(i%2*4, i/2*4, i%2*4+4, i/2*4+4)
			}
		}
	default:
		return drawLines(picture, box, r, fg)
	}
	return true
}

func drawLines(picture *image.RGBA, box image.Rectangle, r rune, fg color.Color) bool {
	has := func(set string) bool { return strings.ContainsRune(set, r) }
	left, right := has("─━┐┘┤┬┴┼╮╯┓┛╴╸"), has("─━┌└├┬┴┼╭╰┏┗╶╺")
	up, down := has("│┃└┘├┤┴┼╯╰┗┛"), has("│┃┌┐├┤┬┼╭╮┏┓")
	stroke := max(1, box.Dx()/7)
	if has("━┃┏┓┗┛╸╺") {
		stroke = 2*stroke + 1
	}
	x, y := box.Min.X+(box.Dx()-stroke)/2, box.Min.Y+(box.Dy()-stroke)/2
	radius := 0
	if has("╭╮╯╰") {
		radius = (box.Dx() - stroke) / 2
		drawArc(picture, image.Pt(x, y), radius, stroke, right, down, fg)
	}
	arm := func(present bool, x0, y0, x1, y1 int) {
		if present {
			fill(picture, image.Rect(x0, y0, x1, y1), fg)
		}
	}
	arm(left, box.Min.X, y, x+stroke-radius, y+stroke)
	arm(right, x+radius, y, box.Max.X, y+stroke)
	arm(up, x, box.Min.Y, x+stroke, y+stroke-radius)
	arm(down, x, y+radius, x+stroke, box.Max.Y)
	return left || right || up || down
}

// drawArc rounds the corner where two arms would meet.
func drawArc(picture *image.RGBA, corner image.Point, radius, stroke int, right, down bool, fg color.Color) {
	towards := map[bool]float64{true: 1, false: -1}
	for step := range 4*radius + 1 {
		sin, cos := math.Sincos(float64(step) / float64(4*radius) * math.Pi / 2)
		x := corner.X + int(math.Round(towards[right]*float64(radius)*(1-cos)))
		y := corner.Y + int(math.Round(towards[down]*float64(radius)*(1-sin)))
		fill(picture, image.Rect(x, y, x+stroke, y+stroke), fg)
	}
}
