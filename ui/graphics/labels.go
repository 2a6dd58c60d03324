package graphics

import (
	"image"
	"image/color"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// labelFace is the type of the coordinates, for pieces of that size.
func labelFace(pieceSize int) font.Face {
	parsed, err := opentype.Parse(gobold.TTF)
	if err != nil {
		panic(err) // the font is built in
	}
	face, _ := opentype.NewFace(parsed, &opentype.FaceOptions{Size: float64(5 + pieceSize/8), DPI: 72}) // never fails
	return face
}

// paintLabels puts the rank in the top left corner and the file in the bottom right, where pieces leave room.
func (p *painter) paintLabels(picture *image.RGBA, s Square) {
	ink := blend(p.look.Picture.Dark, color.RGBA{}, 0.2)
	if s.Dark {
		ink = p.look.Picture.Light
	}
	pen, inside := font.Drawer{Dst: picture, Src: image.NewUniform(ink), Face: p.face}, s.Rect.Inset(1+p.size/40)
	if s.Rank != 0 {
		bounds, _ := font.BoundString(p.face, string(s.Rank))
		pen.Dot = fixed.P(inside.Min.X, inside.Min.Y-bounds.Min.Y.Floor())
		pen.DrawString(string(s.Rank))
	}
	if s.File != 0 {
		tail, _ := font.BoundString(p.face, "g")
		pen.Dot = fixed.P(inside.Max.X-pen.MeasureString(string(s.File)).Round(), s.Rect.Max.Y-tail.Max.Y.Ceil()-p.size/60)
		pen.DrawString(string(s.File))
	}
}
