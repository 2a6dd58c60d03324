//go:build unix

package e2e

import (
	"image"
	"slices"
	"strings"
	"testing"

	"pawnterm/internal/testkit/netns"
	"pawnterm/internal/testkit/ptytest"
	"pawnterm/protocol/board"
)

func TestTUIsMeetOnALANAndPlayToMate(t *testing.T) {
	t.Parallel()
	lan := netns.ForTest(t, 2)
	g := &tuiGame{t: t, users: [2]*tuiUser{tuiNewUser(t, "ada"), tuiNewUser(t, "bo")}}
	for i, user := range g.users {
		user.host = lan.Hosts[i]
		g.screens[i] = user.open(ptytest.Options{})
	}
	ada, bo := g.screens[0], g.screens[1]
	bo.WaitFor("ada", lan.Hosts[0].Addr)
	ada.WaitFor("bo", lan.Hosts[1].Addr)
	for _, label := range []string{"white", " bo "} {
		var at image.Point
		ada.Wait(label, func(s ptytest.Screen) (found bool) {
			at, found = s.Find(label)
			return found
		})
		ada.Click(at.Add(image.Pt(1, 0)))
	}
	bo.WaitFor("ada challenges you", "SHA256:", "Round trip", "black")
	bo.Type("y")
	g.findBoards()
	g.play(tuiFoolsMate...)
	g.wantMateByBlack(tuiFoolsMate)
}

// In this game each side takes en passant, castles, underpromotes with a
// capture, and premoves (marked *).
const tuiEveryKindOfMove = `e4 h5 e5 d5 exd6 h4 g4 hxg3 *Nf3 Nf6 Be2 *e6 O-O Be7 dxc7 *O-O
	cxb8=N gxf2+ Kh1 Rxb8 Qe1 fxe1=R *Nh4 Ng4 Ng2 Qd6 a3 *Qxh2#`

// tuiHand enters a move in one go, as fast as a terminal can deliver it.
type tuiHand func(terminal *ptytest.Terminal, b ptytest.Board, san string, move board.Move)

func TestTUIWholeGames(t *testing.T) {
	for name, test := range map[string]struct {
		hand          tuiHand
		width, height int
	}{
		"typing":      {tuiType, 80, 24},
		"cursor keys": {tuiSteer, 80, 24},
		"clicks":      {tuiClick, 80, 24},
		"drags":       {tuiDrag, 120, 40},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := tuiStartGame(t, ptytest.Options{Width: test.width, Height: test.height})
			g.wantMateByBlack(g.playBy(test.hand, strings.Fields(tuiEveryKindOfMove)))
		})
	}
}

// playBy returns the moves in UCI.
func (g *tuiGame) playBy(hand tuiHand, script []string) (played []string) {
	var moves []board.Move
	position := board.Start()
	for _, san := range script {
		move, err := position.Parse(strings.TrimPrefix(san, "*"))
		tuiMust(g.t, err)
		position, _ = position.After(move)
		moves, played = append(moves, move), append(played, move.UCI())
	}
	enter := func(ply int) {
		hand(g.Terminals[ply%2], g.Boards[ply%2], strings.TrimPrefix(script[ply], "*"), moves[ply])
	}
	for ply := 0; ply < len(script); {
		next := ply + 1
		if next < len(script) && script[next][0] == '*' {
			enter(next)
			g.screens[next%2].WaitFor("Premove " + played[next])
			next++
		}
		enter(ply)
		tuiMust(g.t, g.Expect(played[ply:next]...))
		ply = next
	}
	return played
}

func tuiType(terminal *ptytest.Terminal, _ ptytest.Board, san string, _ board.Move) {
	terminal.Type(strings.ToLower(san) + ptytest.Enter)
}

var tuiPickerOrder = []board.Kind{board.Queen, board.Knight, board.Rook, board.Bishop}

func tuiSteer(terminal *ptytest.Terminal, b ptytest.Board, _ string, move board.Move) {
	var keys string
	for _, square := range []board.Square{move.From, move.To} {
		right, up := square.File(), square.Rank()
		if !b.WhiteBelow() {
			right, up = 7-right, 7-up
		}
		keys += strings.Repeat(ptytest.Left+ptytest.Down, 7) + strings.Repeat(ptytest.Right, right) + strings.Repeat(ptytest.Up, up) + ptytest.Enter
	}
	if move.Promotion != board.None {
		keys += strings.Repeat(ptytest.Down, slices.Index(tuiPickerOrder, move.Promotion)) + ptytest.Enter
	}
	terminal.Type(keys)
}

func tuiClick(terminal *ptytest.Terminal, b ptytest.Board, _ string, move board.Move) {
	terminal.Click(append([]image.Point{b.Centre(move.From), b.Centre(move.To)}, tuiPick(b, move)...)...)
}

func tuiDrag(terminal *ptytest.Terminal, b ptytest.Board, _ string, move board.Move) {
	terminal.Drag(b.Centre(move.From), b.Centre(move.To))
	terminal.Click(tuiPick(b, move)...)
}

// tuiPick is where the picker offers the move's promotion, if it is one.
func tuiPick(b ptytest.Board, move board.Move) []image.Point {
	if move.Promotion == board.None {
		return nil
	}
	rank := slices.Index(tuiPickerOrder, move.Promotion)
	if move.To.Rank() == 7 {
		rank = 7 - rank
	}
	return []image.Point{b.Centre(board.SquareAt(move.To.File(), rank))}
}

func TestTUITitleAndBellTellWhoseTurnItIs(t *testing.T) {
	t.Parallel()
	g := tuiStartGame(t, ptytest.Options{})
	var bells int
	g.screens[1].Wait("the title", func(s ptytest.Screen) bool {
		bells = s.Bells()
		return strings.HasPrefix(s.Title(), "Waiting for ada")
	})
	g.play("e4")
	g.screens[1].Wait("the title and the bell", func(s ptytest.Screen) bool {
		return strings.HasPrefix(s.Title(), "Your turn") && s.Bells() > bells
	})
}

func TestTUIResize(t *testing.T) {
	t.Parallel()
	g := tuiStartGame(t, ptytest.Options{})
	ada := g.screens[0]
	ada.Resize(1, 1)
	ada.Resize(24, 6)
	ada.WaitFor("small")
	ada.Type("f3" + ptytest.Enter)
	g.screens[1].WaitFor("f3")
	ada.Resize(80, 24)
	tuiMust(t, g.Expect("f3"))
	for i, size := range []image.Point{{X: 500, Y: 200}, {X: 120, Y: 50}, {X: 80, Y: 24}} {
		mover := g.screens[g.Position.Turn()]
		mover.Resize(size.X, size.Y)
		mover.Wait("a board that fills the window", func(s ptytest.Screen) bool {
			b, found := s.Board()
			height := b.Centre(board.SquareAt(0, 0)).Y - b.Centre(board.SquareAt(0, 7)).Y
			return found && !s.MidFrame() && max(height, -height) > size.Y/2
		})
		tuiMust(t, g.FindBoards())
		move, err := g.Position.Parse(tuiFoolsMate[i+1])
		tuiMust(t, err)
		tuiClick(mover.Terminal, g.Boards[g.Position.Turn()], "", move)
		tuiMust(t, g.Expect(move.UCI()))
	}
	g.wantMateByBlack(tuiFoolsMate)
}

// White sees the game closed only if Black's device has stored each move,
// acknowledged it and signed END, all while its terminal took no byte.
func TestTUIStalledTerminalDelaysNoRecord(t *testing.T) {
	t.Parallel()
	g := tuiStartGame(t, ptytest.Options{})
	ada, bo := g.screens[0], g.screens[1]
	bo.Stall(true)
	for ply := 0; ply < len(tuiFoolsMate); ply += 2 {
		bo.Type(tuiFoolsMate[ply+1] + ptytest.Enter) // a premove, or a move if White's comes first
		ada.Type(tuiFoolsMate[ply] + ptytest.Enter)
		ada.WaitFor([]string{"e5", "Qh4#"}[ply/2])
	}
	ada.WaitFor("Signed by both")
	if strings.Contains(bo.Text(), "Qh4#") {
		t.Error("the terminal was not stalled")
	}
	bo.Stall(false)
	tuiMust(t, g.Expect(tuiFoolsMate...))
	g.wantMateByBlack(tuiFoolsMate)
}
