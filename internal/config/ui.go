package config

import (
	"fmt"
	"image/color"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// UI is the [ui] table.
type UI struct {
	Theme     string
	Pieces    PieceStyle
	AutoQueen bool
	AutoEnter bool
	Bell      bool
	Chat      bool
	Mouse     bool
}

// PieceStyle is how pieces are drawn.
type PieceStyle uint8

// The styles. PiecesAuto is letters on the Linux console, and art elsewhere.
const (
	PiecesAuto PieceStyle = iota
	PiecesArt
	PiecesGlyphs
	PiecesLetters
)

// Theme is a [themes.NAME] table: the colours that it sets, by the names in ThemeParts.
type Theme map[string]color.RGBA

// ThemeParts names what a theme can colour.
func ThemeParts() []string {
	return []string{"light", "dark", "white", "black", "last_move", "selected", "premove", "check", "accent"}
}

// BuiltinThemes names the themes that need no table. The first is the default.
func BuiltinThemes() []string {
	return []string{"walnut", "slate", "moss", "plum", "colorblind", "projector"}
}

func (u *UI) settings() settings {
	return settings{
		"theme": parsed(&u.Theme, func(name string) (string, error) { return strings.ToLower(name), nil }),
		"pieces": oneOf(&u.Pieces, map[string]PieceStyle{
			"auto": PiecesAuto, "art": PiecesArt, "glyphs": PiecesGlyphs, "letters": PiecesLetters,
		}),
		"auto_queen": boolean(&u.AutoQueen),
		"auto_enter": boolean(&u.AutoEnter),
		"bell":       boolean(&u.Bell),
		"chat":       boolean(&u.Chat),
		"mouse":      boolean(&u.Mouse),
	}
}

func (c *Config) themeSettings(name string) settings {
	if c.Themes == nil {
		c.Themes = map[string]Theme{}
	}
	if name = strings.ToLower(name); c.Themes[name] == nil {
		c.Themes[name] = Theme{}
	}
	table := settings{}
	for _, part := range ThemeParts() {
		table[part] = func(value string) (err error) {
			c.Themes[name][part], err = parseColor(value)
			return err
		}
	}
	return table
}

func parseColor(text string) (color.RGBA, error) {
	digits := strings.TrimPrefix(text, "#")
	rgb, err := strconv.ParseUint(digits, 16, 24)
	if err != nil || len(digits) != len("rrggbb") {
		return color.RGBA{}, fmt.Errorf("%q is not a colour; write one such as \"#b58863\"", text)
	}
	return color.RGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 0xff}, nil
}

// checkUI runs once the whole file is read, since a theme may be defined below
// the line that chooses it.
func (c *Config) checkUI(at lines) error {
	names := append(BuiltinThemes(), slices.Sorted(maps.Keys(c.Themes))...)
	if !slices.Contains(names, c.UI.Theme) {
		return at.blame("ui.theme", fmt.Errorf("no theme is named %q; there are %s", c.UI.Theme, strings.Join(names, ", ")))
	}
	return nil
}
