package graphics

import (
	"fmt"
	"image"
	"slices"

	"pawnterm/protocol/board"
	"pawnterm/ui/theme"
)

// What is kept for use again, here for sixels and in the terminal for kitty. Past
// either limit, all that is not on the screen is dropped.
const maxKeptTiles, maxKeptPixels = 1024, 16 << 20

// Screen is the pictures on one terminal. Its zero value has none.
type Screen struct {
	painter painter
	reducer reducer
	png     pngEncoder

	shown      []Placed
	floating   floating
	kept       map[Tile]*encoded
	keptPixels int
	stored     int // tiles, ever
}

// encoded is a tile that is ready to be shown.
type encoded struct {
	id    int // under which a kitty terminal has it
	sixel []byte
}

// Overwritten tells s that text was written over all its pictures, which erases sixels.
func (s *Screen) Overwritten() {
	if s.painter.look != nil && s.painter.look.Graphics.Protocol == theme.Sixel {
		s.shown = nil
	}
}

// cursorMove appends a move to a cell, and does not count on the cursor staying there.
type cursorMove = func(out []byte, to image.Point) []byte

// AppendChanges appends what turns the pictures on the screen into next, which it may alter.
// A sixel is not taken off: the caller writes text in its place.
func (s *Screen) AppendChanges(out []byte, look *theme.Look, next []Placed, moveTo cursorMove) []byte {
	if look != s.painter.look {
		out = s.AppendClear(out)
		s.painter = painter{look: look}
	}
	isKitty := look.Graphics.Protocol == theme.Kitty
	var held floating
	if isKitty {
		held = liftHeld(next, look.Graphics.Cell)
	}
	for i, p := range next {
		if holds(s.shown, i, p) {
			continue
		}
		out = moveTo(s.appendKeep(out, p.Tile), p.At)
		if tile := s.kept[p.Tile]; isKitty {
			out = fmt.Appendf(out, kittyPlace, tile.id, placement(p.At))
		} else {
			out = append(out, tile.sixel...)
		}
	}
	dragged := false
	for i, p := range s.shown {
		if holds(next, i, p) {
			continue
		}
		if dragged = dragged || p.Held.Kind != board.None; isKitty {
			out = fmt.Appendf(out, kittyRemove, s.kept[p.Tile].id, placement(p.At))
		}
	}
	out, s.shown = s.appendFloating(out, held, moveTo), append(s.shown[:0], next...)
	// A sixel with a dragged piece is hardly ever used twice. A kitty terminal forgets
	// all or nothing: told to drop one picture, older ones drop all that are not shown.
	if full := len(s.kept) > maxKeptTiles || s.keptPixels > maxKeptPixels; full || dragged {
		out = s.appendForget(out, func(t Tile) bool {
			return (full || t.Held.Kind != board.None) && !slices.ContainsFunc(next, func(p Placed) bool { return p.Tile == t })
		})
	}
	return out
}

// holds looks first at index i, as most frames have their tiles in the same order.
func holds(tiles []Placed, i int, p Placed) bool {
	return i < len(tiles) && tiles[i] == p || slices.Contains(tiles, p)
}

func (s *Screen) appendKeep(out []byte, t Tile) []byte {
	if s.kept[t] != nil {
		return out
	}
	if s.kept == nil {
		s.kept = map[Tile]*encoded{}
	}
	terminal := s.painter.look.Graphics
	// Each colour makes a sixel longer, and the edges of a large piece are smooth with few.
	const largePiece, edgeColors = 100, 12
	unseen := int64(unseenInEdge)
	switch {
	case t.Squares[0].Tint == theme.Check || t.Squares[1].Tint == theme.Check:
		unseen = unseenInGlow
	case terminal.Protocol == theme.Sixel && t.PieceSize >= largePiece && t.Held.Kind == board.None:
		terminal.Colors = edgeColors
	}
	picture := s.reducer.reduce(s.painter.paint(t), terminal.Colors, unseen)
	s.keptPixels += len(picture.Pix)
	if terminal.Protocol == theme.Sixel {
		s.kept[t] = &encoded{sixel: appendSixel(nil, picture)}
		return out
	}
	s.stored++
	s.kept[t] = &encoded{id: floatingID + s.stored}
	return s.png.appendStore(out, s.kept[t].id, picture)
}

func (s *Screen) appendForget(out []byte, unwanted func(Tile) bool) []byte {
	for t, tile := range s.kept {
		if !unwanted(t) {
			continue
		}
		if tile.sixel == nil {
			out = fmt.Appendf(out, kittyForget, tile.id)
		}
		size := Pixels(t.Cells, s.painter.look.Graphics.Cell)
		s.keptPixels -= size.X * size.Y
		delete(s.kept, t)
	}
	return out
}

// AppendClear takes kitty's pictures off the screen and out of the terminal's memory.
func (s *Screen) AppendClear(out []byte) []byte {
	s.shown = nil
	return s.appendForget(s.appendFloating(out, floating{}, nil), func(Tile) bool { return true })
}
