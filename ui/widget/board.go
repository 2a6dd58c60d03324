package widget

import (
	"image"

	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/ui/art"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
)

// Spot is what one square shows.
type Spot struct {
	Piece  board.Piece
	Tint   theme.Tint
	Target bool // the selected piece can go here
	Cursor bool
}

// Spots is a whole board, indexed by square.
type Spots [64]Spot

// SpotsOf shows a position with its last move and its check.
func SpotsOf(position *board.Position) (spots Spots) {
	for square := range board.Square(len(spots)) {
		spots[square].Piece = position.At(square)
	}
	if move, ok := position.LastMove(); ok {
		spots[move.From].Tint, spots[move.To].Tint = theme.LastMove, theme.LastMove
	}
	if position.InCheck() {
		spots[position.King(position.Turn())].Tint = theme.Check
	}
	return spots
}

// Drag is a piece that follows the mouse. Only a picture shows it.
type Drag struct {
	From board.Square
	To   Pointer
}

// Board draws boards, and keeps the squares it has drawn. Its zero value is ready.
type Board struct {
	Drag *Drag // nil unless a piece is being dragged

	tiles map[tile][]canvas.Cell
	scale Scale
	look  *theme.Look
}

// Draw puts the largest board that fits in the top left corner of a.
func (b *Board) Draw(a canvas.Area, spots *Spots, bottom protocol.Side) Geometry {
	if g, ok := fitPicture(a.Look(), a.Width(), a.Height()); ok {
		g.origin, g.bottom = a.Rect.Min.Add(image.Pt(pictureMargin, 0)), bottom
		g.drawPicture(a, spots, b.Drag)
		return g
	}
	scale := FitScale(a.Width(), a.Height())
	if scale == 0 {
		return Geometry{}
	}
	b.prepare(a.Look(), scale)
	squares := a.Sub(labelColumns, 0, 8*scale.Columns(), 8*int(scale))
	labelRow := squares.Height()
	if scale.framedIn(a.Width(), a.Height()) {
		squares, labelRow = drawFrame(a.Sub(labelColumns, 0, squares.Width()+2, squares.Height()+2)), labelRow+2
	}
	for row := range 8 {
		for column := range 8 {
			square := SquareFor(bottom, column, row)
			b.drawSquare(squares.Sub(column*scale.Columns(), row*int(scale), scale.Columns(), int(scale)), tile{spots[square], !square.Light()})
		}
	}
	g := Geometry{origin: squares.Rect.Min, columns: scale.Columns(), halfRows: 2 * int(scale), bottom: bottom}
	for i := range 8 {
		square := SquareFor(g.bottom, i, i)
		centre := g.Centre(square).Sub(a.Rect.Min)
		a.Put(0, centre.Y, canvas.NewCell('1'+rune(square.Rank()), Muted))
		a.Put(centre.X, labelRow, canvas.NewCell('a'+rune(square.File()), Muted))
	}
	return g
}

// drawFrame returns its inside. It parts the outer pieces from a terminal of their own colour.
func drawFrame(a canvas.Area) canvas.Area {
	if a.Look().Mono {
		a.Box("", theme.Rule)
		return a.Inset(1, 1)
	}
	side := canvas.Halves(theme.Frame, theme.Frame, theme.Default)
	a.Sub(0, 0, 1, a.Height()).Fill(side)
	a.Sub(a.Width()-1, 0, 1, a.Height()).Fill(side)
	a.Row(0).Fill(canvas.Halves(theme.Default, theme.Frame, theme.Default))
	a.Row(a.Height() - 1).Fill(canvas.Halves(theme.Frame, theme.Default, theme.Default))
	return a.Inset(1, 1)
}

func (b *Board) prepare(look *theme.Look, scale Scale) {
	if scale != b.scale || look != b.look {
		*b = Board{tiles: map[tile][]canvas.Cell{}, scale: scale, look: look}
	}
}

// BannerScale is the largest rank of drawn pieces that fits, or 0.
func BannerScale(look *theme.Look, width, height int) Scale {
	if scale := Scale(min(height, (width/8-1)/2, 8)); scale > art.MinRows && showsArt(look, scale) {
		return scale
	}
	return 0
}

// DrawBanner draws one rank that shows off the pieces.
func (b *Board) DrawBanner(a canvas.Area, scale Scale) {
	b.prepare(a.Look(), scale)
	g, isPicture := fitPicture(a.Look(), scale.Size().X, 8*int(scale))
	for i, kind := range [...]board.Kind{board.Rook, board.Knight, board.Pawn, board.Queen, board.King, board.Bishop, board.Pawn, board.Rook} {
		spot := Spot{Piece: board.Piece{Side: protocol.Side(i / 4), Kind: kind}}
		if t := (tile{spot, i%2 == 0}); isPicture {
			a.Picture(4*(scale.Columns()-g.columns)+i*g.columns, 0, g.tile(0, g.halfRows/2, t.square()))
		} else {
			b.drawSquare(a.Sub(i*scale.Columns(), 0, scale.Columns(), int(scale)), t)
		}
	}
}

func (b *Board) drawSquare(a canvas.Area, t tile) {
	drawn := showsArt(b.look, b.scale)
	key := t
	if !drawn {
		key.Piece.Kind = min(key.Piece.Kind, board.Pawn) // only whether there is one
	}
	cells, ok := b.tiles[key]
	if !ok {
		cells = t.render(b.look, b.scale)
		b.tiles[key] = cells
	}
	for y, columns := 0, b.scale.Columns(); y < int(b.scale); y++ {
		a.Put(0, y, cells[y*columns:(y+1)*columns]...)
	}
	if !drawn && t.Piece.Kind != board.None {
		text, style := t.glyph(b.look)
		a.Text(int(b.scale), int(b.scale)/2, text, style)
	}
}

func showsArt(look *theme.Look, scale Scale) bool {
	const outlinedRows = 6 // without colour one side is only outlined, which takes more pixels
	return look.Style == theme.ArtPieces && scale >= art.TinyRows && (!look.Mono || scale >= outlinedRows)
}

// Figure is a piece as one character, in a colour that the caller chooses.
func Figure(look *theme.Look, kind board.Kind) string {
	if look.Style == theme.LetterPieces || look.Mono {
		return [...]string{"", "P", "N", "B", "R", "Q", "K"}[kind]
	}
	// Unmarked, the pawn is also an emoji, two columns wide.
	return [...]string{"", "♟\ufe0e", "♞", "♝", "♜", "♛", "♚"}[kind]
}
