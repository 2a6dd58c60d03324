package picture

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// fonts are tried in turn, as a terminal falls back.
type fonts struct{ regular, bold []font.Face }

// monoAdvance is the width of DejaVu Sans Mono's glyphs, in ems.
const monoAdvance = 0.602

func loadFonts(cellWidth int) (fonts, error) {
	dir := cmp.Or(os.Getenv("DEJAVU_DIR"), "/usr/share/fonts/truetype/dejavu")
	var faces []font.Face
	for _, name := range []string{"DejaVuSansMono-Bold.ttf", "DejaVuSansMono.ttf", "DejaVuSans.ttf"} {
		face, err := loadFace(filepath.Join(dir, name), float64(cellWidth)/monoAdvance)
		if err != nil {
			return fonts{}, fmt.Errorf("%w: install the DejaVu fonts, or name their folder in DEJAVU_DIR", err)
		}
		faces = append(faces, face)
	}
	return fonts{regular: faces[1:], bold: faces}, nil
}

func loadFace(path string, pixels float64) (font.Face, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	parsed, err := opentype.Parse(file)
	if err != nil {
		return nil, err
	}
	return opentype.NewFace(parsed, &opentype.FaceOptions{Size: pixels, DPI: 72})
}

func (f fonts) draw(picture *image.RGBA, box image.Rectangle, cell *uv.Cell, fg color.Color) {
	faces := f.regular
	if cell.Style.Attrs&uv.AttrBold != 0 {
		faces = f.bold
	}
	for _, r := range cell.Content {
		if unicode.Is(unicode.Variation_Selector, r) {
			continue
		}
		face, advance := faceFor(faces, r)
		dot := fixed.P(box.Min.X, box.Min.Y+box.Dy()*7/9)
		dot.X += max(0, fixed.I(box.Dx())-advance) / 2
		drawer := font.Drawer{Dst: picture, Src: image.NewUniform(fg), Face: face, Dot: dot}
		drawer.DrawString(string(r))
	}
}

func faceFor(faces []font.Face, r rune) (font.Face, fixed.Int26_6) {
	for _, face := range faces {
		if advance, ok := face.GlyphAdvance(r); ok {
			return face, advance
		}
	}
	return faces[0], 0
}
