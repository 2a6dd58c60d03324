package widget

import (
	"image"
	"slices"
	"strings"

	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
)

// Kind is what a place on the screen stands for.
type Kind uint8

// The kinds of place.
const (
	Nothing   Kind = iota
	KeyHit         // a button for Key
	PlyHit         // the position after Index plies
	RowHit         // row Index of a list
	OptionHit      // option Index of the setting that Key changes
	RecordHit      // the record Index of the chain that Key names
)

// Hit is a place that can be clicked.
type Hit struct {
	Kind  Kind
	Key   string
	Index int
	Rect  image.Rectangle
}

// Hits is all such places in a frame. A nil *Hits records nothing.
type Hits []Hit

// Add records that a is a place.
func (h *Hits) Add(a canvas.Area, hit Hit) {
	if hit.Rect = a.Rect; h != nil {
		*h = append(*h, hit)
	}
}

// At finds the topmost place under a cell, or Nothing.
func (h *Hits) At(cell image.Point) Hit {
	for _, hit := range slices.Backward(*h) {
		if cell.In(hit.Rect) {
			return hit
		}
	}
	return Hit{}
}

// Button is a key and what it does.
type Button struct{ Key, Label string }

func (b Button) keyName(look *theme.Look) string {
	if letter, ok := strings.CutPrefix(b.Key, "ctrl+"); ok {
		return "^" + strings.ToUpper(letter)
	}
	switch b.Key {
	case "enter":
		return "Enter"
	case "esc":
		return "Esc"
	case "space":
		return "Space"
	case "tab":
		return "Tab"
	case "end":
		return "End"
	case "up":
		return look.UpDown
	case "right":
		return look.LeftRight
	}
	return b.Key
}

const buttonGap = 2

// DrawButtons flows buttons over the rows of a, leaves out those that do not
// fit, and returns the rows that all of them would take.
func DrawButtons(a canvas.Area, buttons []Button, label canvas.Style, hits *Hits) int {
	x, y := 0, 0
	for _, b := range buttons {
		key := b.keyName(a.Look())
		width := canvas.Width(key) + 1 + canvas.Width(b.Label)
		if x > 0 && x+width > a.Width() {
			x, y = 0, y+1
		}
		a.Text(a.Text(x, y, key, Accent)+1, y, b.Label, label)
		hits.Add(a.Sub(x, y, width, 1), Hit{Kind: KeyHit, Key: b.Key})
		x += width + buttonGap
	}
	return min(len(buttons), y+1)
}

// Line is a paragraph of a card. One with a Label is a row of a table.
type Line struct {
	Label, Text string
	Style       canvas.Style
}

// Card is a bordered message, with the keys that answer it.
type Card struct {
	Title   string
	Tone    theme.Role
	Lines   []Line
	Keys    bool // the lines' labels are keys
	Buttons []Button
}

// Height is the rows that c needs at the width of a.
func (c *Card) Height(a canvas.Area) int {
	ruler := a.Sub(0, 0, a.Width()-4, 1)
	ruler.Rect.Max.Y = ruler.Rect.Min.Y // as wide as the inside, but nothing can be drawn in it
	return 2 + c.drawLines(ruler) + DrawButtons(ruler, c.Buttons, Plain, nil)
}

// Draw fills a. If that is too low the text is cut, not the buttons.
func (c *Card) Draw(a canvas.Area, hits *Hits) {
	a.Clear(theme.Default)
	inside := a.Box(c.Title, c.Tone)
	buttonRows := (&Card{Buttons: c.Buttons}).Height(a) - 2
	text, buttons := inside.CutBottom(buttonRows)
	rows := c.drawLines(text)
	if n := len(c.Lines); n > 0 && c.Lines[n-1] == (Line{}) {
		rows-- // only a gap
	}
	if last := text.Row(text.Height() - 1); rows > text.Height() && text.Height() > 2 {
		last.Clear(theme.Default)
		last.Text(0, 0, "There is more: enlarge the window.", Warn)
	}
	DrawButtons(buttons, c.Buttons, Plain, hits)
}

func (c *Card) drawLines(a canvas.Area) (rows int) {
	labels, style := 0, Muted
	if c.Keys {
		style = Accent
	}
	for _, line := range c.Lines {
		labels = max(labels, canvas.Width(line.Label))
	}
	for _, line := range c.Lines {
		text := a
		if line.Label != "" {
			a.Text(0, rows, line.Label, style)
			text.Rect.Min.X = min(a.Rect.Min.X+labels+2, a.Rect.Max.X)
		}
		rows = max(rows+1, text.Paragraph(rows, line.Text, line.Style))
	}
	return rows
}

// DrawOver centres c over whatever a shows. Where no border fits it writes plain lines.
func (c *Card) DrawOver(a canvas.Area, width int, hits *Hits) {
	if a.Width() < 24 || a.Height() < 4 {
		a.Clear(theme.Default)
		c.DrawBrief(a.Row(0), hits)
		return
	}
	column := a.Centre(width, a.Height())
	c.Draw(column.Centre(width, c.Height(column)), hits)
}

// DrawBrief writes c on one row: its buttons, after as much of its first line as fits.
func (c *Card) DrawBrief(a canvas.Area, hits *Hits) {
	width := 0
	for _, b := range c.Buttons {
		width += canvas.Width(b.keyName(a.Look())) + 1 + canvas.Width(b.Label) + buttonGap
	}
	const leastText = 24
	text := c.Title
	if len(c.Lines) > 0 {
		text = c.Lines[0].Text
	}
	end := a.Sub(0, 0, max(a.Width()-width, leastText), 1).Text(0, 0, text, canvas.Style{Fg: c.Tone, Bold: true})
	_, rest := a.CutLeft(end + buttonGap)
	DrawButtons(rest, c.Buttons, Plain, hits)
}
