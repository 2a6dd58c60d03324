package main

import (
	"image/color"
	"maps"
	"os"
	"slices"

	"pawnterm/internal/config"
	"pawnterm/internal/engine"
	"pawnterm/protocol"
	"pawnterm/ui"
	"pawnterm/ui/theme"
)

// uiOptions is all that the screens take from the settings and the store.
// Node is left to the caller. The options are for the engine that reviews.
func (a *app) uiOptions(engineOptions []engine.Option) (ui.Options, error) {
	cfg, err := a.config()
	if err != nil {
		return ui.Options{}, err
	}
	options := screenOptions(cfg, os.Getenv("TERM"))
	options.Collection, options.Analyst = a.collection(), func() ui.Analyst { return a.analyst(cfg, engineOptions) }
	return options, nil
}

func screenOptions(cfg *config.Config, terminal string) ui.Options {
	return ui.Options{
		Choice:    ui.Choice{Time: cfg.Time, Color: cfg.Color},
		Terms:     func(c ui.Choice) (protocol.Terms, error) { return cfg.Terms(c.Time, c.Color, c.Rated, c.Mode) },
		Themes:    themesOf(cfg),
		Pieces:    pieceStyle(cfg.UI.Pieces, terminal),
		AutoQueen: cfg.UI.AutoQueen,
		AutoEnter: cfg.UI.AutoEnter,
		Muted:     !cfg.UI.Chat,
		NoBell:    !cfg.UI.Bell,
		NoMouse:   !cfg.UI.Mouse,
	}
}

func pieceStyle(chosen config.PieceStyle, terminal string) theme.PieceStyle {
	switch {
	case chosen == config.PiecesLetters || chosen == config.PiecesAuto && terminal == "linux":
		return theme.LetterPieces
	case chosen == config.PiecesGlyphs:
		return theme.GlyphPieces
	case chosen == config.PiecesArt:
		return theme.ArtPieces
	}
	return theme.PicturePieces
}

// themesOf lists every theme, starting with the chosen one. A table changes the
// built-in theme of its name, or else a copy of the default.
func themesOf(cfg *config.Config) []theme.Theme {
	themes := theme.Builtin()
	find := func(name string) int {
		return slices.IndexFunc(themes, func(t theme.Theme) bool { return t.Name == name })
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Themes)) {
		if find(name) < 0 {
			themes = append(themes, theme.Builtin()[0])
			themes[len(themes)-1].Name = name
		}
		recolour(&themes[find(name)], cfg.Themes[name])
	}
	chosen := find(cfg.UI.Theme)
	return slices.Concat(themes[chosen:], themes[:chosen])
}

func recolour(t *theme.Theme, custom config.Theme) {
	light, dark := t.Light, t.Dark
	parts := map[string]*color.RGBA{
		"light": &light, "dark": &dark, "white": &t.White, "black": &t.Black, "accent": &t.Accent,
		"last_move": &t.LastMove, "selected": &t.Selected, "premove": &t.Premove, "check": &t.Check,
	}
	for part, colour := range custom {
		*parts[part] = colour
	}
	*t = t.WithSquares(light, dark)
}
