package ui

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"pawnterm/clocks"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/protocol/game"
	"pawnterm/ui/term"
)

// rig is a model on a frame, with a node that answers only when settle is called.
// That node plays moves on a really signed game, and just records other commands.
type rig struct {
	testing.TB
	*model
	frame *term.Frame

	state    view.Snapshot
	game     *gametest.Builder
	clock    clocks.Millis
	commands []view.Command
	unread   []func()
	work     []tea.Cmd
	stored   []*gametest.Builder
	quit     bool
	done     chan struct{}
}

var blitz = protocol.TimeControl{Initial: 300 * clocks.Second, Increment: 3 * clocks.Second}

func termsOf(c Choice) protocol.Terms {
	return protocol.Terms{Time: c.Time, Color: c.Color, Mode: c.Mode, Rated: c.Rated, Profile: protocol.WhitePawn(c.Time, c.Rated, c.Mode)}
}

func identity(name string) view.Identity {
	return view.Identity{Name: name, Key: gametest.Key(name).Public()}
}

func newRig(t testing.TB, width, height int, changes ...func(*Options)) *rig {
	r := &rig{TB: t, frame: term.NewFrame(width, height), clock: 1000}
	options := Options{Node: r, Collection: r, Choice: Choice{Time: blitz}}
	options.Terms = func(c Choice) (protocol.Terms, error) { return termsOf(c), nil }
	for _, change := range changes {
		change(&options)
	}
	r.model = newModel(t.Context(), options)
	r.state = view.Snapshot{Me: identity("ada"), Reachable: "192.168.1.4:7296", Discovery: true}
	r.send(tea.ColorProfileMsg{Profile: colorprofile.TrueColor}, tea.BackgroundColorMsg{Color: color.Black})
	r.publish()
	return r
}

func (r *rig) Observe(func(*view.Snapshot)) {}
func (r *rig) Now() clocks.Millis           { return r.clock }
func (r *rig) Done() <-chan struct{}        { return r.done }

func (r *rig) Submit(command view.Command) <-chan error {
	answer := make(chan error, 1)
	r.commands = append(r.commands, command)
	r.unread = append(r.unread, func() { answer <- r.obey(command) })
	return answer
}

func (r *rig) obey(command view.Command) (err error) {
	table := r.state.Table
	switch c := command.(type) {
	case view.Line:
		parse := table.State.Position.ParsePremove
		if strings.HasPrefix(c.Text, "/") {
			return nil
		} else if table.MyTurn() {
			parse = table.State.Position.Parse
		}
		move, err := parse(c.Text)
		if err != nil {
			return err
		}
		return r.obey(view.Play{Move: move})
	case view.Play:
		if !table.MyTurn() {
			r.change(func(t *view.Table) { t.Premove, t.HasPremove = c.Move, true })
		} else if err = table.State.Position.Why(c.Move); err == nil {
			r.move(c.Move.UCI())
		}
	}
	return err
}

func (r *rig) List(filter string, offset, limit int) (Page, error) {
	stored := slices.DeleteFunc(slices.Clone(r.stored), func(g *gametest.Builder) bool { return !strings.Contains(g.Genesis().Players[0].User, filter) })
	page := Page{Total: len(stored)}
	for i := offset; i < min(len(stored), offset+limit); i++ {
		genesis, state := stored[i].Genesis(), stored[i].State()
		page.Games = append(page.Games, StoredGame{
			ID: genesis.ID, Date: time.Date(2026, 5, 4, 12, 30-i, 0, 0, time.UTC), Time: genesis.Terms.Time,
			Players: [2]string{genesis.Players[0].User, genesis.Players[1].User}, Plies: state.Position.Ply(), Status: state.Status(), Outcome: state.Outcome,
		})
	}
	return page, nil
}

func (r *rig) Replay(id protocol.GameID) (*game.Game, protocol.Side, error) {
	for _, stored := range r.stored {
		if stored.Genesis().ID == id {
			return stored.Game, protocol.White, nil
		}
	}
	return nil, 0, errors.New("no such game")
}

// send delivers events in a burst, before the node answers any.
func (r *rig) send(msgs ...tea.Msg) {
	for _, msg := range msgs {
		if mouse, ok := msg.(tea.MouseMsg); ok {
			msg = term.MouseOf(mouse)
		}
		if cmd := r.Update(msg); cmd != nil {
			r.work = append(r.work, cmd)
		}
		r.Draw(r.frame)
	}
}

func (r *rig) settle() {
	for len(r.work) > 0 {
		for len(r.unread) > 0 {
			next := r.unread[0]
			r.unread = r.unread[1:]
			next()
		}
		cmd := r.work[0]
		r.work = r.work[1:]
		switch msg := cmd().(type) {
		case tea.BatchMsg:
			r.work = append(r.work, msg...)
		case tea.QuitMsg:
			r.quit = true
		default:
			r.send(msg)
		}
	}
}

func (r *rig) do(msgs ...tea.Msg) {
	r.send(msgs...)
	r.settle()
}

func (r *rig) publish() {
	r.post(new(r.state))
	r.send(tea.FocusMsg{})
}

func (r *rig) sit(side protocol.Side, config gametest.Config, moves ...string) *rig {
	r.game = gametest.New(config).Move(moves...)
	link := view.Link{Links: 1, Responsive: true, Measured: true, RoundTrip: 2, Offset: -1}
	for i := range link.Checks {
		link.Checks[i].Passed = len(moves)
	}
	r.state.Table = &view.Table{Game: view.Game{Genesis: r.game.Genesis(), Side: side, Link: link}}
	r.change(func(*view.Table) {})
	return r
}

// change publishes the game as it now stands, with an edit.
func (r *rig) change(edit func(*view.Table)) {
	table := *r.state.Table
	if table.State.Position != r.game.State().Position {
		table.TurnBegan, table.HasPremove = r.clock, false
	}
	table.State = r.game.State()
	table.Ticking, table.Done = table.State.Phase == game.Running && !table.State.TurnFree, table.State.Closed
	for side := range table.Chains {
		table.Chains[side] = r.game.Chain(protocol.Side(side))
	}
	edit(&table)
	r.state.Table = &table
	r.publish()
}

func (r *rig) sync() { r.change(func(*view.Table) {}) }

func (r *rig) move(moves ...string) {
	r.game.Move(moves...)
	r.sync()
}

func (r *rig) wait(ms clocks.Millis) {
	r.clock += ms
	r.send(tea.FocusMsg{})
}

// keys spells key presses: words in angle brackets are named keys, the rest is typed.
func keys(script string) []tea.Msg {
	named := map[string]rune{
		"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft,
		"right": tea.KeyRight, "pgup": tea.KeyPgUp, "home": tea.KeyHome, "end": tea.KeyEnd, "backspace": tea.KeyBackspace,
	}
	var msgs []tea.Msg
	for script != "" {
		typed, rest, _ := strings.Cut(script, "<")
		for _, char := range typed {
			msgs = append(msgs, tea.KeyPressMsg{Code: char, Text: string(char)})
		}
		var name string
		name, script, _ = strings.Cut(rest, ">")
		if letter, ok := strings.CutPrefix(name, "^"); ok {
			msgs = append(msgs, tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl})
		} else if arrow, ok := strings.CutPrefix(name, "shift+"); ok {
			msgs = append(msgs, tea.KeyPressMsg{Code: named[arrow], Mod: tea.ModShift})
		} else if name != "" {
			msgs = append(msgs, tea.KeyPressMsg{Code: named[name]})
		}
	}
	return msgs
}

func (r *rig) keys(script string) { r.do(keys(script)...) }

func square(name string) board.Square { return board.SquareAt(int(name[0]-'a'), int(name[1]-'1')) }

func (r *rig) cellOf(name string) image.Point { return r.table.viewer.geometry.Centre(square(name)) }

func mouseAt(cell image.Point) tea.Mouse {
	return tea.Mouse{X: cell.X, Y: cell.Y, Button: tea.MouseLeft}
}

func click(cell image.Point) []tea.Msg {
	return []tea.Msg{tea.MouseClickMsg(mouseAt(cell)), tea.MouseReleaseMsg(mouseAt(cell))}
}

func (r *rig) click(squares ...string) {
	for _, name := range squares {
		r.send(click(r.cellOf(name))...)
	}
	r.settle()
}

func (r *rig) drag(from, to string) {
	r.do(tea.MouseClickMsg(mouseAt(r.cellOf(from))), tea.MouseMotionMsg(mouseAt(r.cellOf(to))), tea.MouseReleaseMsg(mouseAt(r.cellOf(to))))
}

func (r *rig) clickOn(text string) {
	r.Helper()
	for y, line := range strings.Split(r.text(), "\n") {
		if before, _, found := strings.Cut(line, text); found {
			r.do(click(image.Pt(ansi.StringWidth(before), y))...)
			return
		}
	}
	r.Fatalf("nothing to click on: no %q in\n%s", text, r.text())
}

func (r *rig) text() string { return r.frame.Cells().String() }

func (r *rig) shows(texts ...string) {
	r.Helper()
	for _, text := range texts {
		if !strings.Contains(r.text(), text) {
			r.Fatalf("no %q in\n%s", text, r.text())
		}
	}
}

func (r *rig) hides(text string) {
	r.Helper()
	if strings.Contains(r.text(), text) {
		r.Fatalf("%q is in\n%s", text, r.text())
	}
}

// submitted checks the commands since it was last called.
func (r *rig) submitted(want ...view.Command) {
	r.Helper()
	if got, want := fmt.Sprintf("%#v", r.commands), fmt.Sprintf("%#v", want); got != want {
		r.Fatalf("submitted %s\nwant      %s", got, want)
	}
	r.commands = nil
}

func (r *rig) lastMove() string {
	move, _ := r.game.State().Position.LastMove()
	return move.UCI()
}

func (r *rig) resize(width, height int) {
	r.frame = term.NewFrame(width, height)
	r.send(tea.WindowSizeMsg{Width: width, Height: height})
}
