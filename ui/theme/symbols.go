package theme

import "charm.land/lipgloss/v2"

// Symbols are the characters beyond ASCII that screens use. None has an emoji form.
type Symbols struct {
	Border                         lipgloss.Border
	Dot, Ring, Bullet, Tick, Cross string
	Pointer, Prompt, Ellipsis      string
	UpDown, LeftRight              string
	Gauge                          rune
}

func symbolsFor(style PieceStyle) Symbols {
	if style == LetterPieces {
		return Symbols{
			Border: lipgloss.NormalBorder(),
			Dot:    "*", Ring: "o", Bullet: "*", Tick: "ok", Cross: "x",
			Pointer: ">", Prompt: ">", Ellipsis: "~", UpDown: "Up/Down", LeftRight: "Left/Right", Gauge: '─',
		}
	}
	return Symbols{
		Border: lipgloss.RoundedBorder(),
		Dot:    "●", Ring: "○", Bullet: "•", Tick: "✓", Cross: "✗",
		Pointer: "▸", Prompt: "›", Ellipsis: "…", UpDown: "↑↓", LeftRight: "←→", Gauge: '━',
	}
}
