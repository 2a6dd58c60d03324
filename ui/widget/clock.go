package widget

import (
	"fmt"
	"strings"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/ui/art"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
)

const (
	tenthsBelow               = 10 * clocks.Second
	tenth       clocks.Millis = 100
)

// Clock is one player's time.
type Clock struct {
	Left, Initial clocks.Millis
	Running       bool // this player is to move
}

// Low reports whether time is short.
func (c Clock) Low() bool { return c.Left < view.LowTime(c.Initial) }

func (c Clock) alarming() bool { return c.Low() && (c.Running || c.Left <= 0) }

// String rounds down, so that a clock never shows time that is not there.
func (c Clock) String() string {
	left := max(0, c.Left)
	seconds := left / clocks.Second
	switch {
	case left < tenthsBelow:
		return fmt.Sprintf("0:%02d.%d", seconds, left%clocks.Second/tenth)
	case seconds < 3600:
		return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
	}
	return fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
}

// ChangesIn is how long a running clock shows the same digits; 0 is for ever.
func (c Clock) ChangesIn() clocks.Millis {
	switch {
	case c.Left < tenth:
		return 0
	case c.Left < tenthsBelow:
		return c.Left%tenth + 1
	}
	return c.Left%clocks.Second + 1
}

// drawChip writes the clock as text at the right edge, and returns its first column.
func (c Clock) drawChip(a canvas.Area) int {
	style, lead := Resting, " "
	switch {
	case c.alarming():
		style, lead = Alarm, "!"
	case c.Running:
		style = Chosen
	}
	return a.TextRight(0, fmt.Sprintf("%s%6s ", lead, c), style)
}

func (c Clock) style() canvas.Style {
	switch {
	case c.alarming():
		return canvas.Style{Fg: theme.LowTime}
	case c.Running:
		return canvas.Style{Fg: theme.Digits}
	}
	return Muted
}

func (c Clock) drawDigits(a canvas.Area, font art.Font, top int) {
	style := c.style()
	text, x := c.String(), 0
	if c.Left < tenthsBelow {
		text = strings.TrimPrefix(text, "0:")
	}
	if font == art.Medium { // it stands at the right edge
		x = a.Width() - font.Width(text)
	}
	for i := range text {
		if text[i] == '.' { // small tenths flicker less, and take a third of the bytes
			font, top = art.Medium, top+font.Height()-art.Medium.Height()
		}
		x = Stamp(a, x, top, font.Digit(text[i]), style) + 1
	}
}

// drawGauge draws a line that shrinks with the time left.
func (c Clock) drawGauge(a canvas.Area) {
	if c.Initial <= 0 || c.Left < tenth {
		return
	}
	shown := c.Left - c.ChangesIn() + 1 // it moves only with the digits
	bar, _ := a.CutLeft(int((min(shown, c.Initial)*clocks.Millis(a.Width()) + c.Initial - 1) / c.Initial))
	style := canvas.Style{Fg: theme.Rule}
	if c.Low() {
		style.Fg = theme.LowTime
	}
	bar.Fill(canvas.NewCell(a.Look().Gauge, style))
}

// fitFont is the largest font in which the clocks fit all game long. The large
// one has rows of its own, and the medium one stands beside the name.
func fitFont(width, height int, white, black Clock) (font art.Font, columns int, fits bool) {
	const rowsForLarge, rowsForMedium, roomForName = 30, 18, 12
	longest := Clock{Left: max(white.Initial, white.Left, black.Left, tenthsBelow)}.String()
	if art.Large.Width(longest) <= width && height >= rowsForLarge {
		return art.Large, width, true
	}
	columns = art.Medium.Width(longest)
	return art.Medium, columns, columns+roomForName <= width && height >= rowsForMedium
}

// Seconds is a short span of time, to a tenth.
func Seconds(ms clocks.Millis) string {
	return fmt.Sprintf("%d.%d s", ms/clocks.Second, max(ms, -ms)%clocks.Second/tenth)
}

// RoundTrip is a measured round trip.
func RoundTrip(ms clocks.Millis) string {
	if ms <= 0 {
		return "<1 ms"
	}
	return fmt.Sprintf("%d ms", ms)
}
