//go:build unix

package ptytest

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"maps"
	"regexp"
	"slices"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/kitty"
	"github.com/charmbracelet/x/ansi/sixel"

	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// Graphics is a protocol for pictures that a terminal says it has.
type Graphics string

// The protocols.
const (
	Sixel Graphics = "sixel"
	Kitty Graphics = "kitty"
)

// A cell's size in pixels, on a terminal with pictures.
const cellWidth, cellHeight = 10, 20

// pictureMark is put in a picture's first cell. The picture is gone once text has replaced it.
const pictureMark = "▒"

// pictures is what a terminal keeps of them.
type pictures struct {
	at     map[image.Point]image.Image // by first cell
	shown  int                         // ever
	stored map[int]image.Image         // by kitty's id
	id     int                         // of the one that is arriving
	chunks []byte
}

func (t *Terminal) emulatePictures(graphics Graphics) {
	e, p := t.emulator, &pictures{at: map[image.Point]image.Image{}, stored: map[int]image.Image{}}
	t.pictures = p
	answer := func(text string) bool {
		_, _ = io.WriteString(e.InputPipe(), text) // fails only when closed
		return true
	}
	show := func(picture image.Image) {
		at := e.CursorPosition()
		p.at[at] = picture
		p.shown++
		e.SetCell(at.X, at.Y, &uv.Cell{Content: pictureMark, Width: 1})
	}
	e.RegisterCsiHandler('t', func(params ansi.Params) bool {
		const cellSize = 16
		asked, _, _ := params.Param(0, 0)
		return asked == cellSize && answer(fmt.Sprintf("\x1b[6;%d;%dt", cellHeight, cellWidth))
	})
	if graphics == Kitty {
		e.RegisterApcHandler(func(data []byte) bool { return p.obeyKitty(data, answer, show) })
		return
	}
	e.RegisterCsiHandler('c', func(ansi.Params) bool { return answer("\x1b[?62;4c") })
	e.RegisterCsiHandler(ansi.Command('?', 0, 'S'), func(ansi.Params) bool { return answer("\x1b[?1;0;256S") })
	e.RegisterDcsHandler('q', func(_ ansi.Params, data []byte) bool {
		picture, err := DecodeSixel(data)
		if err == nil {
			show(picture)
		}
		return true
	})
}

var sixelRepeat = regexp.MustCompile(`!\d+.`)

// DecodeSixel reads what follows the q. The library's decoder drops the sixels
// that follow a repeat, so a space, which means nothing, is put between them.
func DecodeSixel(data []byte) (image.Image, error) {
	return new(sixel.Decoder).Decode(bytes.NewReader(sixelRepeat.ReplaceAll(data, []byte("$0 "))))
}

func (p *pictures) obeyKitty(command []byte, answer func(string) bool, show func(image.Image)) bool {
	keys, payload, _ := bytes.Cut(bytes.TrimPrefix(command, []byte("G")), []byte(";"))
	var o kitty.Options
	_ = o.UnmarshalText(keys) // it passes over what it cannot read
	switch o.Action {
	case kitty.Query:
		answer(fmt.Sprintf("\x1b_Gi=%d;OK\x1b\\", o.ID))
	case kitty.Put:
		if p.stored[o.ID] != nil && o.Z == 0 {
			show(p.stored[o.ID])
		}
	case kitty.Delete:
		if o.DeleteResources {
			delete(p.stored, o.ID)
		}
	default:
		if o.ID != 0 {
			p.id, p.chunks = o.ID, nil
		}
		if p.chunks = append(p.chunks, payload...); !bytes.Contains(keys, []byte("m=1")) {
			p.stored[p.id], _ = png.Decode(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(p.chunks)))
		}
	}
	return true
}

// Pictures is those on the screen, by their first cells.
func (s Screen) Pictures() map[image.Point]image.Image {
	found := maps.Clone(s.terminal.pictures.at)
	maps.DeleteFunc(found, func(at image.Point, _ image.Image) bool { return s.Cell(at).Content != pictureMark })
	return found
}

// PictureCounts is how many pictures were ever shown, and how many a kitty terminal now keeps.
func (s Screen) PictureCounts() (shown, stored int) {
	return s.terminal.pictures.shown, len(s.terminal.pictures.stored)
}

// pictureBoard finds a board that has one picture for each square, by its first
// cell. It takes the side at the bottom from the corner's piece.
func (s Screen) pictureBoard() (b Board, found bool) {
	pictures, columns, rows := s.Pictures(), map[int]bool{}, map[int]bool{}
	for at := range pictures {
		columns[at.X], rows[at.Y] = true, true
	}
	if len(pictures) != 64 || len(columns) != 8 || len(rows) != 8 {
		return b, false
	}
	b = Board{files: [8]int(slices.Sorted(maps.Keys(columns))), ranks: [8]int(slices.Sorted(maps.Keys(rows)))}
	if side, _ := sideOn(pictures[image.Pt(b.files[0], b.ranks[7])]); side == protocol.White {
		slices.Reverse(b.ranks[:])
	} else {
		slices.Reverse(b.files[:])
	}
	return b, true
}

// sideOn looks where every piece has its base.
func sideOn(square image.Image) (side protocol.Side, occupied bool) {
	size := square.Bounds().Size()
	grey, _ := color.GrayModel.Convert(square.At(size.X/2, size.Y*83/100)).(color.Gray)
	if grey.Y < 64 {
		return protocol.Black, true
	}
	return protocol.White, grey.Y > 240
}

func (b Board) picturesShow(s Screen, position *board.Position) bool {
	pictures := s.Pictures()
	for square := range board.Squares {
		picture, piece := pictures[b.Centre(square)], position.At(square)
		if picture == nil {
			return false
		}
		if side, occupied := sideOn(picture); occupied != (piece.Kind != board.None) || occupied && side != piece.Side {
			return false
		}
	}
	return true
}
