package config

import (
	"fmt"
	"regexp"
)

// UI is the [ui] table.
type UI struct {
	Theme     string
	Pieces    PieceStyle
	AutoQueen bool
	Bell      bool
	Chat      bool
	Mouse     bool
}

// PieceStyle is how pieces are drawn.
type PieceStyle uint8

// The styles.
const (
	PiecesAuto PieceStyle = iota
	PiecesArt
	PiecesGlyphs
	PiecesLetters
)

// Theme is a [themes.NAME] table: colours as "#rrggbb", by what they paint.
type Theme map[string]string

func defaultUI() UI {
	return UI{Theme: "auto", Bell: true, Chat: true, Mouse: true}
}

func (u *UI) settings() settings {
	return settings{
		"theme": text(&u.Theme),
		"pieces": oneOf(&u.Pieces, map[string]PieceStyle{
			"auto": PiecesAuto, "art": PiecesArt, "glyphs": PiecesGlyphs, "letters": PiecesLetters,
		}),
		"auto_queen": boolean(&u.AutoQueen),
		"bell":       boolean(&u.Bell),
		"chat":       boolean(&u.Chat),
		"mouse":      boolean(&u.Mouse),
	}
}

func (c *Config) themeSettings(name string) settings {
	if c.Themes == nil {
		c.Themes = map[string]Theme{}
	}
	if c.Themes[name] == nil {
		c.Themes[name] = Theme{}
	}
	table := settings{}
	for _, part := range []string{"light", "dark", "white", "black"} {
		table[part] = func(value string) error {
			if !regexp.MustCompile(`^#[[:xdigit:]]{6}$`).MatchString(value) {
				return fmt.Errorf("%q is not a colour; write one such as \"#b58863\"", value)
			}
			c.Themes[name][part] = value
			return nil
		}
	}
	return table
}

// checkUI runs once the whole file is read, since a theme may be defined below
// the line that chooses it.
func (c *Config) checkUI(at lines) error {
	if _, custom := c.Themes[c.UI.Theme]; !custom && c.UI.Theme != defaultUI().Theme {
		return at.blame("ui.theme", fmt.Errorf("no theme is named %q", c.UI.Theme))
	}
	return nil
}
