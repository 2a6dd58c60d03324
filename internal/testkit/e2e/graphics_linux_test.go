package e2e

import (
	"errors"
	"flag"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pawnterm/internal/testkit/desktop"
	"pawnterm/internal/testkit/ptytest"
	"pawnterm/internal/testkit/testenv"
	"pawnterm/protocol/board"
)

var screenshotDir = flag.String("screenshots", "", "keep the real terminals' screenshots in this `folder`")

// windowGame is ada, with White in a real terminal's shell, against bo on a pty.
type windowGame struct {
	*testing.T
	window   *desktop.Window
	bo       *ptytest.Session
	position *board.Position
	reader   desktop.Reader
	board    desktop.Board
	home     string
}

func newWindowGame(t *testing.T, options desktop.Options) *windowGame {
	for _, program := range append(desktop.Programs(), options.Terminal) {
		testenv.Program(t, program)
	}
	g := &windowGame{T: t, position: board.Start(), home: t.TempDir()}
	const offline = "--listen 127.0.0.1:0 --no-discovery"
	args := append(strings.Fields("play --accept --name bo "+offline), "--home", t.TempDir())
	g.bo = ptytest.Run(t, exec.Command(ptytest.Binary(t), args...), ptytest.Options{})
	addr, err := g.bo.Address()
	g.must(err)
	// The shell has job control. After Ctrl+Z it waits for Enter, and after the end it keeps the window open.
	script := fmt.Sprintf(`set -m; sh -c 'echo $$ >"$HOME/pid"; exec "$0" play %s --name ada --color white --time 15+10 %s' "$0"; `+
		`read _; fg; read _`, addr, offline)
	g.window, err = desktop.Open(options, g.home, "bash", "-c", script, ptytest.Binary(t))
	g.must(err)
	t.Cleanup(g.window.Close)
	g.seePosition("start")
	return g
}

func (g *windowGame) must(err error) {
	g.Helper()
	if err != nil {
		g.Fatal(err)
	}
}

func (g *windowGame) do(commands ...string) { g.Helper(); g.must(g.window.Do(commands...)) }

func (g *windowGame) see(what string, check func(image.Image) error) image.Image {
	g.Helper()
	shot, err := g.window.Await(check)
	if *screenshotDir != "" && shot != nil {
		g.must(desktop.Save(filepath.Join(*screenshotDir, filepath.Base(g.Name())+"-"+what+".png"), shot))
	}
	if err != nil {
		g.Fatalf("%s: %v", what, err)
	}
	return shot
}

// seePosition also wants the marks of the last move and of a check, and no others.
func (g *windowGame) seePosition(what string) image.Image {
	g.Helper()
	return g.see(what, func(shot image.Image) (err error) {
		if g.board, err = g.reader.Shows(shot, g.position); err != nil {
			return err
		}
		last, moved := g.position.LastMove()
		for square := range board.Squares {
			rect := g.board.Square(square)
			marked := moved && (square == last.From || square == last.To) || g.position.InCheck() && square == g.position.King(g.position.Turn())
			if desktop.IsPlainSquare(shot.At(rect.Min.X+1, g.board.Centre(square).Y)) == marked {
				return fmt.Errorf("%s should be marked: %v", square, marked)
			}
		}
		return nil
	})
}

func (g *windowGame) seeNoPicture(what string) {
	g.Helper()
	g.see(what, func(shot image.Image) error {
		if left := desktop.FindBoard(shot); !left.Empty() {
			return fmt.Errorf("a picture is left at %v", left)
		}
		return nil
	})
}

func (g *windowGame) advance(text string) board.Move {
	g.Helper()
	move, err := g.position.Parse(text)
	g.must(err)
	g.position, _ = g.position.After(move)
	return move
}

// click aims just inside the top of one square and the bottom of the other, where a board that is off by a little would miss.
func (g *windowGame) click(text string) {
	g.Helper()
	move, margin := g.advance(text), image.Pt(3, 3)
	g.do(g.window.MoveTo(g.board.Square(move.From).Min.Add(margin)), "click 1", g.window.MoveTo(g.board.Square(move.To).Max.Sub(margin)), "click 1")
	g.seePosition(text)
}

// drag leaves the window, and stops on the way to see the piece under the mouse.
func (g *windowGame) drag(text string) {
	g.Helper()
	before := g.position
	move := g.advance(text)
	midway, outside := g.board.Centre(move.From).Add(g.board.Centre(move.To).Mul(2)).Div(3), image.Pt(-20, -20)
	g.do(g.window.MoveTo(g.board.Centre(move.From)), "mousedown 1", g.window.MoveTo(outside), g.window.MoveTo(midway))
	g.see(text+"-dragged", func(shot image.Image) error {
		// A terminal may tell only the mouse's cell, which is 9x18 pixels.
		for i := range 5 * 9 {
			if g.reader.PieceAt(shot, g.board, midway.Add(image.Pt(i%5*2-4, i/5*2-8))) == before.At(move.From) {
				return nil
			}
		}
		return errors.New("the piece is not under the mouse")
	})
	g.do(g.window.MoveTo(g.board.Centre(move.To)), "mouseup 1")
	g.seePosition(text)
}

// premove clicks a move before bo's answer, and sees it marked and then played.
func (g *windowGame) premove(answer, text string) {
	g.Helper()
	g.advance(answer)
	move := g.advance(text)
	g.do(g.window.MoveTo(g.board.Centre(move.From)), "click 1", g.window.MoveTo(g.board.Centre(move.To)), "click 1")
	g.see("premove", func(shot image.Image) error {
		if at := g.board.Square(move.To).Min.Add(image.Pt(2, 2)); desktop.IsPlainSquare(shot.At(at.X, at.Y)) {
			return errors.New("its square is not marked")
		}
		return nil
	})
	g.typeForBo(answer)
	g.seePosition(text)
}

func (g *windowGame) answer(text string) {
	g.Helper()
	g.typeForBo(text)
	g.advance(text)
	g.seePosition(text)
}

func (g *windowGame) typeForBo(text string) {
	g.Helper()
	g.bo.Wait("bo's turn", func(s ptytest.Screen) bool { return strings.HasPrefix(s.Title(), "Your turn") })
	g.bo.Type(text + ptytest.Enter)
}

func eachRealTerminal(t *testing.T, windows map[string]desktop.Options, test func(*windowGame)) {
	for _, terminal := range []string{"xterm", "kitty"} {
		for name, options := range windows {
			options.Terminal = terminal
			t.Run(terminal+"-"+name, func(t *testing.T) { test(newWindowGame(t, options)) })
		}
	}
}

func TestAGameByMouseInRealTerminals(t *testing.T) {
	windows := map[string]desktop.Options{
		"small-dark":  {Columns: 80, Rows: 24, FontSize: 11},
		"large-light": {Columns: 200, Rows: 58, FontSize: 11, Light: true},
	}
	if *screenshotDir != "" {
		windows["small-light"] = desktop.Options{Columns: 80, Rows: 24, FontSize: 11, Light: true}
		windows["large-dark"] = desktop.Options{Columns: 200, Rows: 58, FontSize: 11}
	}
	eachRealTerminal(t, windows, func(g *windowGame) {
		g.click("e4")
		g.answer("e5")
		g.drag("Bc4")
		g.premove("Nc6", "Qh5")
		g.answer("Nf6")
		g.click("Qxf7#")
		g.bo.WaitFor("Qxf7#")
	})
}

func TestRealTerminalsAreLeftWithNoPicture(t *testing.T) {
	eachRealTerminal(t, map[string]desktop.Options{"quit": {Columns: 80, Rows: 24, FontSize: 11}}, func(g *windowGame) {
		g.click("e4")
		g.answer("d5")
		before := g.seePosition("before")

		g.do("key question")
		g.see("card", func(shot image.Image) error {
			middle := g.board.Min.Add(g.board.Max).Div(2)
			for x := middle.X - g.board.Dx()/4; x < g.board.Max.X; x++ {
				if desktop.IsPlainSquare(shot.At(x, middle.Y+2)) && desktop.IsPlainSquare(shot.At(x+1, middle.Y+2)) {
					return errors.New("the board shows through the card")
				}
			}
			return nil
		})
		g.do("key Escape")
		g.see("card-closed", func(shot image.Image) error {
			for i := range g.board.Dx() * g.board.Dy() {
				if x, y := g.board.Min.X+i%g.board.Dx(), g.board.Min.Y+i/g.board.Dx(); shot.At(x, y) != before.At(x, y) {
					return fmt.Errorf("the pixel at %d,%d is not as it was", x, y)
				}
			}
			return nil
		})

		g.do(g.window.Hide())
		g.seePosition("uncovered")
		small := g.board
		// A terminal may move the old picture before it reports its new size, so not every change counts.
		g.do(g.window.Resize(image.Pt(1300, 800)))
		g.see("growing", func(shot image.Image) error {
			if now := desktop.FindBoard(shot); min(now.Dx(), now.Dy()) < 2*small.Dx() {
				return fmt.Errorf("the board was at %v, and is now at %v", small, now)
			}
			return nil
		})
		g.seePosition("grown")
		g.do(g.window.Resize(before.Bounds().Size()))
		g.see("shrinking", func(shot image.Image) error {
			if now := desktop.FindBoard(shot); now != small {
				return fmt.Errorf("the board was at %v, and is now at %v", small, now)
			}
			return nil
		})
		g.seePosition("shrunk")

		g.do("key ctrl+g")
		g.seeNoPicture("text")
		g.do("key ctrl+g ctrl+g ctrl+g")
		g.seePosition("pictures-again")
		g.do("key ctrl+z")
		g.seeNoPicture("suspended")
		g.do("key Return")
		g.seePosition("resumed")
		g.click("exd5")
		g.do("key ctrl+c ctrl+c")
		g.seeNoPicture("quit")
	})
}

func TestACrashLeavesNoPicture(t *testing.T) {
	eachRealTerminal(t, map[string]desktop.Options{"crash": {Columns: 80, Rows: 24, FontSize: 11}}, func(g *windowGame) {
		pid, err := os.ReadFile(filepath.Join(g.home, "pid"))
		g.must(err)
		g.must(exec.Command("sh", "-c", "kill -ABRT "+string(pid)).Run())
		g.seeNoPicture("crashed")
	})
}
