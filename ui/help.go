package ui

import (
	"slices"

	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

const helpWidth = 78

// everywhere is the keys that work on every screen, even under a dialog.
func (m *model) everywhere() []widget.Button {
	return []widget.Button{
		widget.On("ctrl+p", "next theme", m.nextTheme), widget.On("ctrl+g", "other pieces", m.nextPieces), widget.On("ctrl+c", "quit", m.interrupt),
	}
}

func (m *model) helpButton() widget.Button { return widget.On("? f1", "keys", m.showHelp) }

// showHelp lists the keys that work now.
func (m *model) showHelp() {
	lines := []widget.Line{{}}
	if m.review == nil && m.table != nil && !m.table.Spectating {
		lines = slices.Concat(lines, waysToPlay(), lines)
	}
	m.inform(&widget.Card{Title: "Keys", Tone: theme.Accent, Keys: append(m.front().buttons(), m.everywhere()...), Lines: lines})
}

func (m *model) nextTheme() {
	m.theme, m.look = (m.theme+1)%len(m.Themes), nil
	m.tell(`Theme `+m.Themes[m.theme].Name+`. To keep it, set theme under [ui] in config.toml.`, widget.Muted)
}

// nextPieces passes over pictures where they would look the same as art.
func (m *model) nextPieces() {
	hasPictures := m.terminal.Graphics.Protocol != theme.NoGraphics
	setting := "art"
	switch {
	case m.Pieces == theme.LetterPieces && hasPictures:
		m.Pieces, setting = theme.PicturePieces, "auto"
	case m.Pieces == theme.LetterPieces, m.Pieces == theme.PicturePieces && hasPictures:
		m.Pieces = theme.ArtPieces
	case m.Pieces == theme.GlyphPieces:
		m.Pieces, setting = theme.LetterPieces, "letters"
	default:
		m.Pieces, setting = theme.GlyphPieces, "glyphs"
	}
	m.look = nil
	m.tell(`To keep these, set pieces = "`+setting+`" under [ui] in config.toml.`, widget.Muted)
}
