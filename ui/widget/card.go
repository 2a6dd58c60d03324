package widget

import (
	"strings"

	"charm.land/lipgloss/v2"

	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
)

// Line is a paragraph of a card, a cell of a list or a fact of the panel. In a card, one with a Label is a row of a table.
type Line struct {
	Label, Text string
	Style       canvas.Style
}

// Card is a bordered message, with the keys that answer it.
type Card struct {
	Title   string
	Tone    theme.Role
	Keys    []Button // listed above the lines
	Lines   []Line
	Buttons []Button
}

// NewCard has text, unless that is "", as its first line.
func NewCard(title string, tone theme.Role, text string, buttons ...Button) *Card {
	return (&Card{Title: title, Tone: tone, Buttons: buttons}).Add(text, Plain)
}

// Add appends a line, unless text is "", and returns c.
func (c *Card) Add(text string, style canvas.Style) *Card {
	if text != "" {
		c.Lines = append(c.Lines, Line{Text: text, Style: style})
	}
	return c
}

// body lays out all but the border and the buttons.
func (c *Card) body(inside canvas.Area) string {
	var rows []string
	if c.Keys != nil {
		rows = append(rows, keyTable(c.Keys, inside.Look(), inside.Width()))
	}
	labels := 0
	for _, line := range c.Lines {
		labels = max(labels, canvas.Width(line.Label)+2)
	}
	for _, line := range c.Lines {
		label := ""
		if line.Label != "" {
			label = Muted.Gloss().Width(labels).Render(line.Label)
		}
		text := line.Style.Gloss().Width(max(2, inside.Width()-lipgloss.Width(label))).Render(canvas.Plain(line.Text))
		rows = append(rows, lipgloss.JoinHorizontal(lipgloss.Top, label, text))
	}
	return strings.Join(rows, "\n")
}

// Height is the rows that c needs at the width of a.
func (c *Card) Height(a canvas.Area) int {
	ruler := a.Sub(0, 0, a.Width()-4, 1).Ruler()
	return 2 + lipgloss.Height(c.body(ruler)) + DrawButtons(ruler, c.Buttons, Plain, nil)
}

// Draw fills a. If that is too low the text is cut, not the buttons.
func (c *Card) Draw(a canvas.Area, hits *Hits) {
	a.Clear(theme.Default)
	inside := a.Box(c.Title, c.Tone)
	text, buttons := inside.CutBottom(DrawButtons(inside.Ruler(), c.Buttons, Plain, nil))
	body := strings.TrimRight(c.body(inside), " \n")
	text.Print(body)
	if last := text.Row(text.Height() - 1); lipgloss.Height(body) > text.Height() && text.Height() > 2 {
		last.Clear(theme.Default)
		last.Text(0, 0, "There is more: enlarge the window.", Warn)
	}
	DrawButtons(buttons, c.Buttons, Plain, hits)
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
	const leastText = 24
	room, text := a.Width(), c.Title
	for _, b := range c.Buttons {
		room -= canvas.Width(b.keyName(a.Look())) + 1 + canvas.Width(b.Help().Desc) + buttonGap
	}
	if len(c.Lines) > 0 {
		text = c.Lines[0].Text
	}
	end := a.Sub(0, 0, max(room, leastText), 1).Text(0, 0, text, canvas.Style{Fg: c.Tone, Bold: true})
	_, rest := a.CutLeft(end + buttonGap)
	DrawButtons(rest, c.Buttons, Plain, hits)
}
