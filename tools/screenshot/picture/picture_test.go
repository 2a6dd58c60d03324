package picture

import (
	"image/color"
	"testing"

	"pawnterm/internal/testkit/testenv"
)

func TestHalfBlocksAndGlyphsLandInTheirCells(t *testing.T) {
	_, err := loadFonts(10)
	testenv.Need(t, err == nil, "the DejaVu fonts")
	options := Options{CellWidth: 10}
	picture, err := Draw(Parse("\x1b[38;2;255;0;0;48;2;0;0;255m▀\x1b[m\r\n ♜\n"), options)
	if err != nil {
		t.Fatal(err)
	}
	text, paper := options.Colors()
	red, blue := rgb(0xff0000), rgb(0x0000ff)
	for at, want := range map[[2]int]color.RGBA{
		{10, 10}: red, {19, 19}: red, {10, 20}: blue, {19, 29}: blue, {9, 10}: paper, {20, 29}: paper, {25, 40}: text,
	} {
		if got := picture.RGBAAt(at[0], at[1]); got != want {
			t.Errorf("pixel %v is %v, want %v", at, got, want)
		}
	}
}

func TestAJoinedEmojiTakesTwoCells(t *testing.T) {
	if got := Parse("👩\u200d💻x    ").CellAt(2, 0).Content; got != "x" {
		t.Errorf("the third cell holds %q", got)
	}
}
