package main

import (
	"image/color"
	"slices"
	"testing"

	"pawnterm/internal/config"
	"pawnterm/ui/theme"
)

func TestTheSettingsNameTheBuiltinThemes(t *testing.T) {
	var names []string
	for _, builtin := range theme.Builtin() {
		names = append(names, builtin.Name)
	}
	if !slices.Equal(names, config.BuiltinThemes()) {
		t.Fatalf("%v, and %v in the settings", names, config.BuiltinThemes())
	}
}

func TestEachPartOfACustomThemeChangesSomethingElse(t *testing.T) {
	seen := map[theme.Theme]bool{theme.Builtin()[1]: true}
	for _, part := range config.ThemeParts() {
		cfg := config.Default()
		cfg.UI.Theme, cfg.Themes = "slate", map[string]config.Theme{"slate": {part: color.RGBA{R: 1, A: 0xff}}, "mine": {}}
		themes := themesOf(cfg)
		if themes[0].Name != "slate" || seen[themes[0]] || len(themes) != len(theme.Builtin())+1 {
			t.Fatalf("setting %s gives %v", part, themes)
		}
		seen[themes[0]] = true
	}
}

func TestTheLinuxConsoleGetsLettersUnlessToldOtherwise(t *testing.T) {
	if pieceStyle(config.PiecesAuto, "linux") != theme.LetterPieces || pieceStyle(config.PiecesArt, "linux") != theme.ArtPieces ||
		pieceStyle(config.PiecesAuto, "xterm") != theme.PicturePieces {
		t.Fatal("wrong style")
	}
}
