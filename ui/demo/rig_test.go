package demo

import (
	"flag"
	"fmt"
	"image"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"pawnterm/tools/screenshot/picture"
	"pawnterm/ui/term"
	"pawnterm/ui/theme"
)

var pictures = flag.String("pictures", "", "a `folder` for PNGs of a talk")

var stageSizes = []image.Point{{80, 24}, {100, 30}, {200, 55}}

// rig is a speaker at a terminal.
type rig struct {
	*testing.T
	*model
	frame *term.Frame
}

func newRig(t *testing.T, size image.Point) *rig {
	r := &rig{t, newModel(Options{First: FairGame(), Pieces: theme.ArtPieces}), term.NewFrame(size.X, size.Y)}
	t.Cleanup(func() { r.show.run.Close() })
	r.Update(tea.ColorProfileMsg{Profile: colorprofile.TrueColor})
	return r
}

const right, left, down, enter, escape = tea.KeyRight, tea.KeyLeft, tea.KeyDown, tea.KeyEnter, tea.KeyEscape

func (r *rig) hit(codes ...rune) {
	for _, code := range codes {
		msg := tea.KeyPressMsg{Code: code}
		if unicode.IsPrint(code) {
			msg.Text = string(code)
		}
		r.Update(msg)
	}
}

// pick searches the menu, as a speaker does.
func (r *rig) pick(name string) {
	r.hit([]rune("a" + name)...)
	for range r.menu.all {
		if r.menu.matches()[r.menu.chosen].Name != name {
			r.hit(down)
		}
	}
	r.hit(enter)
}

// playUntil returns the ticks that it took.
func (r *rig) playUntil(done func() bool) (ticks int) {
	r.Helper()
	for ; !done(); ticks++ {
		if r.Update(tickMsg{}); ticks > 10_000 {
			r.Fatalf("%s goes on and on", r.show.Name)
		}
	}
	return ticks
}

func (r *rig) over() bool { return r.show.result != nil }

func (r *rig) text() string {
	r.Draw(r.frame)
	return r.frame.Cells().String()
}

// reads reports whether a passage is on the screen, perhaps wrapped in a column of its own.
func reads(screen, passage string) bool {
	if strings.Contains(screen, passage) {
		return true
	}
	for cut := range passage {
		if passage[cut] != ' ' {
			continue
		}
		if _, after, found := strings.Cut(screen, passage[:cut]+"\n"); found && reads(after, passage[cut+1:]) {
			return true
		}
	}
	return false
}

func (r *rig) shows(passages ...string) {
	r.Helper()
	screen := r.text()
	for _, passage := range passages {
		if !reads(screen, passage) {
			r.Errorf("no %q in\n%s", passage, screen)
		}
	}
}

// TestPictures writes PNGs to look at: go test ./ui/demo -run Pictures -pictures DIR.
func TestPictures(t *testing.T) {
	if *pictures == "" {
		t.Skip("no -pictures folder")
	}
	for _, size := range append(stageSizes, image.Pt(140, 40), image.Pt(60, 22)) {
		for shade, light := range map[string]bool{"dark": false, "light": true} {
			r, options := newRig(t, size), picture.Options{Light: light, CellWidth: 8}
			_, background := options.Colors()
			r.Update(tea.BackgroundColorMsg{Color: background})
			save := func(name string) {
				r.Draw(r.frame)
				if err := picture.Save(filepath.Join(*pictures, fmt.Sprintf("%dx%d-%s-%s.png", size.X, size.Y, shade, name)), r.frame.Cells(), options); err != nil {
					t.Fatal(err)
				}
			}
			save("opening")
			r.playUntil(func() bool { return r.show.run.Now() > 12_000 })
			save("fair")
			r.hit('a', down, down)
			save("menu")
			r.hit(escape)
			r.pick("early-date")
			r.playUntil(func() bool { return r.show.told == 1 })
			save("trick")
			r.playUntil(r.over)
			save("verdict")
			r.pick("two-faced-move")
			r.playUntil(r.over)
			save("fork")
			r.hit('p')
			save("boards")
		}
	}
}
