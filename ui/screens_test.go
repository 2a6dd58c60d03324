package ui

import (
	"flag"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"pawnterm/clocks"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
	"pawnterm/tools/screenshot/picture"
	"pawnterm/ui/theme"
)

var (
	update   = flag.Bool("update", false, "rewrite the golden screens")
	pictures = flag.String("pictures", "", "a `folder` for PNGs of every screen")
)

// The game that Morphy played at the Paris opera in 1858.
var opera = strings.Fields(`e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5
	Bxb5+ Nbd7 O-O-O Rd8 Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#`)

func (r *rig) fillLobby() {
	r.state.Unfinished = []view.Unfinished{{Opponent: "dee", Side: protocol.Black, Time: blitz, Plies: 23}}
	r.state.Peers = []view.Peer{
		{Identity: identity("bo"), ID: "1", Addrs: []string{"192.168.1.7:7296"}, Score: view.Score{Wins: 3, Draws: 1, Losses: 1}},
		{Identity: identity("cy"), ID: "2", Addrs: []string{"192.168.1.9:7296"}, Playing: true, Public: true},
		{Identity: identity("李明"), ID: "3", Addrs: []string{"192.168.1.12:7296"}, Trust: view.TrustChanged},
	}
	r.publish()
}

// fillHall is the lobby of a member among twelve others.
func (r *rig) fillHall() {
	r.state.Joined, r.state.ArbiterUp, r.state.Rating = true, true, view.Rating{Value: 1612}
	for i, name := range strings.Fields("bo cy dee Eli farouk gwendolyn-the-great hana ivo jo kasimir lou Zoë") {
		r.state.Peers = append(r.state.Peers, view.Peer{
			Identity: identity(name), ID: name, Member: i != 1, Playing: i%5 == 4, Public: i == 4,
			Rating: view.Rating{Value: 1350 + i*i*37%700, Provisional: i%4 == 2}, Score: view.Score{Wins: i % 3 * 6, Draws: i % 2, Losses: i % 4},
		})
	}
	r.publish()
}

func (r *rig) fillCollection() {
	thoughtful := gametest.New(gametest.Config{})
	for i, move := range opera {
		thoughtful.Now += clocks.Millis(i * i * 731 % 9000)
		thoughtful.Move(move)
	}
	r.stored = []*gametest.Builder{thoughtful.Close(), gametest.Random(gametest.Config{Seed: 1, White: "李明"}, 11), gametest.New(gametest.Config{Seed: 2}).Move("d4")}
	r.Analyst = func() Analyst { return &materialCounter{} }
}

func (r *rig) suspend() {
	r.change(func(t *view.Table) {
		t.State.Phase, t.State.PauseLeft, t.Ticking, t.Link.GiveUpAt = game.Suspended, 0, false, r.clock+27_000
		t.Asked, t.Link.Unpaid = true, 6200
	})
}

func (r *rig) midGame() *rig { return r.sit(protocol.White, gametest.Config{}, opera[:18]...) }

var screens = map[string]func(*rig){
	"empty-lobby": func(*rig) {},
	"lobby":       (*rig).fillLobby,
	"hall":        (*rig).fillHall,
	"find":        func(r *rig) { r.fillHall(); r.keys("/o") },
	"solo-challenged": func(r *rig) {
		r.state.Incoming = []view.Challenge{{ID: 1, Peer: identity("cy"), Terms: termsOf(Choice{Time: blitz}), Stage: view.Waiting}}
		r.midGame().change(func(t *view.Table) { t.Solo = true })
	},
	"challenge": func(r *rig) {
		terms := termsOf(Choice{Time: blitz, Color: protocol.ColorWhite})
		terms.Profile.JMin = 80
		r.state.Incoming = []view.Challenge{{ID: 1, Peer: identity("bo"), Addr: "192.168.1.7:7296", Terms: terms, Differences: terms.Differences(), RoundTrip: 3, Stage: view.Waiting, Trust: view.TrustChanged}}
		r.fillLobby()
	},
	"start": func(r *rig) { r.sit(protocol.Black, gametest.Config{}, "e4").keys("n") },
	"game":  func(r *rig) { r.midGame().click("c3") },
	"offer": func(r *rig) {
		r.sit(protocol.White, gametest.Config{}, opera[:21]...).game.Act(protocol.Black, protocol.OpDrawOffer)
		r.change(func(t *view.Table) {
			t.Chat = []view.ChatLine{{Number: 1, Text: "that knight was not a gift, was it?"}, {Number: 2, Mine: true, Text: "wait and see"}}
		})
		r.keys("o-o-o<enter><up><left>")
		r.wait(313_600)
	},
	"promotion": func(r *rig) {
		r.sit(protocol.White, gametest.Config{}, strings.Fields("e4 d5 exd5 c6 dxc6 Nf6 cxb7 e6")...).click("b7", "a8")
	},
	"suspended": func(r *rig) { r.midGame().suspend() },
	"quit":      func(r *rig) { r.midGame().keys("<^c>") },
	"help":      func(r *rig) { r.midGame().keys("?") },
	"panel":     func(r *rig) { r.midGame().keys("<tab>") },
	"spectator": func(r *rig) { r.midGame().change(func(t *view.Table) { t.Spectating = true }) },
	"result": func(r *rig) {
		r.sit(protocol.White, gametest.Config{}, opera...).game.Close()
		r.change(func(t *view.Table) {
			t.Score, t.Ratings = view.Score{Wins: 2, Draws: 1}, &view.RatingChange{Before: view.Rating{Value: 1600}, After: view.Rating{Value: 1612}}
		})
	},
	"unsigned": func(r *rig) { r.sit(protocol.White, gametest.Config{}, opera...).keys("<esc>") },
	"reconnecting": func(r *rig) {
		r.midGame().change(func(t *view.Table) { t.Link.Responsive, t.Link.GiveUpAt = false, r.clock+30_000 })
		r.wait(3000)
	},
	"lost-arbiter": func(r *rig) {
		r.sit(protocol.White, gametest.Config{Mode: protocol.Online}, opera[:18]...)
		r.change(func(t *view.Table) { t.Link.Arbitration, t.Link.VerdictAt = view.ArbiterLost, r.clock+25_000 })
		r.wait(3000)
	},
	"trouble": func(r *rig) {
		r.state.Trouble = "The game can't be saved, so nothing is being sent: the disk is full. It goes on as soon as it can be."
		r.midGame().game.Act(protocol.Black, protocol.OpDrawOffer)
		r.sync()
	},
	"games": func(r *rig) { r.fillCollection(); r.keys("g") },
	"review": func(r *rig) {
		r.fillCollection()
		r.keys("g")
		r.keys("<enter>")
		r.keys("<up><up>")
	},
}

var usualSizes = []image.Point{{80, 24}, {120, 40}, {220, 60}}

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name+".golden")
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if got != string(want) {
		t.Errorf("%s differs; if that is meant, run go test ./ui -update. The screen is now:\n%s", path, got)
	}
}

func TestGoldenScreens(t *testing.T) {
	for name, show := range screens {
		r := newRig(t, 80, 24)
		show(r)
		golden(t, name+"-80x24", r.text())
	}
}

func TestGoldenSizes(t *testing.T) {
	for _, size := range []image.Point{{20, 5}, {30, 14}, {60, 50}, {100, 30}, {120, 40}, {120, 50}, {160, 52}, {220, 60}, {250, 70}} {
		r := newRig(t, size.X, size.Y).midGame()
		golden(t, fmt.Sprintf("size-%dx%d", size.X, size.Y), r.text())
	}
}

var depths = map[string]colorprofile.Profile{"truecolor": colorprofile.TrueColor, "256": colorprofile.ANSI256, "16": colorprofile.ANSI, "mono": colorprofile.ASCII}

func TestGoldenColours(t *testing.T) {
	for name, depth := range depths {
		for _, size := range usualSizes[:2] {
			r := newRig(t, size.X, size.Y)
			r.send(tea.ColorProfileMsg{Profile: depth})
			screens["game"](r)
			golden(t, fmt.Sprintf("colour-%s-%dx%d", name, size.X, size.Y), r.frame.Cells().Render())
		}
	}
}

func TestLettersStyleKeepsToTheConsoleFont(t *testing.T) {
	for name, show := range screens {
		r := newRig(t, 120, 40, func(o *Options) { o.Pieces = theme.LetterPieces })
		show(r)
		for _, char := range r.text() {
			if char > '~' && !strings.ContainsRune("─│┌┐└┘▀▄█½ë李明", char) {
				t.Fatalf("the %s screen has %q", name, char)
			}
		}
	}
}

func TestEveryScreenDrawsAtAnySize(t *testing.T) {
	sizes := []image.Point{{0, 0}, {500, 200}, {500, 1}, {1, 200}, {40, 90}, {200, 12}}
	for n := 1; n <= 45; n += 2 {
		sizes = append(sizes, image.Pt(n, n), image.Pt(2*n, n/2+1), image.Pt(80, n))
	}
	for name, show := range screens {
		r := newRig(t, 80, 24)
		show(r)
		want := r.frame.Cells().Render()
		for _, size := range sizes {
			if size.X*size.Y > 10_000 && name != "panel" && name != "lobby" {
				continue
			}
			r.resize(size.X, size.Y)
			if size.X >= 20 && size.Y > 0 && strings.TrimSpace(r.text()) == "" {
				t.Errorf("the %s screen is blank at %v", name, size)
			}
		}
		if r.resize(80, 24); r.frame.Cells().Render() != want {
			t.Errorf("the %s screen changed by being resized:\n%s", name, r.text())
		}
	}
}

// TestPictures writes PNGs to look at: go test ./ui -run Pictures/game -pictures DIR.
func TestPictures(t *testing.T) {
	if *pictures == "" {
		t.Skip("no -pictures folder")
	}
	save := func(t *testing.T, r *rig, name string, light bool) {
		options := picture.Options{Light: light, CellWidth: 8}
		_, background := options.Colors()
		r.send(tea.BackgroundColorMsg{Color: background})
		if err := picture.Save(filepath.Join(*pictures, fmt.Sprintf("%s-%dx%d.png", name, r.frame.Width(), r.frame.Height())), r.frame.Cells(), options); err != nil {
			t.Fatal(err)
		}
	}
	for name, show := range screens {
		t.Run(name, func(t *testing.T) {
			for _, size := range append(usualSizes, image.Pt(120, 35), image.Pt(100, 30), image.Pt(120, 50), image.Pt(50, 30), image.Pt(24, 8), image.Pt(300, 90)) {
				r := newRig(t, size.X, size.Y)
				show(r)
				save(t, r, name+"-dark", false)
				save(t, r, name+"-light", true)
			}
		})
	}
	t.Run("colours", func(t *testing.T) {
		for name, depth := range depths {
			for _, size := range usualSizes {
				r := newRig(t, size.X, size.Y)
				r.send(tea.ColorProfileMsg{Profile: depth})
				screens["offer"](r) // with every mark
				r.click("b3")
				for _, chosen := range r.Themes {
					save(t, r, chosen.Name+"-"+name, false)
					r.keys("<^p>")
				}
				save(t, r, name+"-light", true)
				r.Pieces = theme.LetterPieces
				save(t, r, "letters-"+name, false)
			}
		}
	})
}

func TestALongOpeningEndsInAnEllipsis(t *testing.T) {
	r := newRig(t, 80, 24).sit(protocol.White, gametest.Config{}, strings.Fields("e4 e5 Nf3 Nc6 Bc4 Bc5 d3 Nf6 Nc3")...)
	r.shows("Pianissimo, Italian Four Knig…")
}

func TestTheComputerHasNoPing(t *testing.T) {
	r := newRig(t, 80, 24).midGame()
	r.shows("ping")
	r.change(func(t *view.Table) { t.Solo = true })
	r.hides("ping")
}
