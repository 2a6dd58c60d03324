package ui

import (
	"slices"
	"strings"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol/game"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

// tableScreen is a game that this device plays or watches, and then its result.
type tableScreen struct {
	model *model
	*view.Table
	viewer viewer
	hand   hand
	prompt widget.Field
	guess  guess
	link   linkGauge

	stopped     *[2]clocks.Millis // the clocks, if the game ended between two moves
	justPlayed  bool              // a typed move, with no Enter
	warnedOfLow bool
	chatUnseen  bool // a line has come since the last frame
	troubleFits bool
	holdsDialog bool // the model's question was drawn beside the board
	closing     bool // back to the lobby as soon as the node is done with the game
}

func newTableScreen(m *model, table *view.Table, previous *tableScreen) *tableScreen {
	t := &tableScreen{model: m, Table: table}
	if previous != nil {
		t.viewer.panelOpen = previous.viewer.panelOpen
	}
	t.viewer.Follow(table.State.Position)
	t.hand.cursor = table.State.Position.King(table.Side) ^ 8 // the pawn in front of it
	m.ring = t.playing()
	return t
}

// playing reports whether our game is still undecided. A nil table has none.
func (t *tableScreen) playing() bool {
	return t != nil && !t.Spectating && !t.Done && t.State.Phase != game.Ended
}

// unsigned reports whether our game has its result, but the node is not done with it.
func (t *tableScreen) unsigned() bool { return !t.Spectating && !t.Done && t.State.Phase == game.Ended }

func (t *tableScreen) myTurn() bool { return !t.Spectating && t.MyTurn() }

// showsRematch reports whether the result's card stands in for c's dialog.
func (t *tableScreen) showsRematch(c *view.Challenge) bool {
	return t != nil && c.Rematch && c.Trust != view.TrustChanged
}

func (t *tableScreen) follow(table *view.Table, changes *view.Changes) {
	before, shown := t.Table, t.viewer.shownPly()
	t.Table = table
	if before.State.Position != table.State.Position {
		t.viewer.Follow(table.State.Position)
		// A spectator may go on browsing. A player must see the move: the clock is running.
		if t.viewer.back > 0 && t.Spectating {
			t.viewer.show(shown)
		} else {
			t.viewer.back = 0
		}
	}
	t.model.ring = t.model.ring || !t.Spectating && (changes.Phase || changes.Moved() && t.myTurn())
	if now := t.model.now(); changes.Moved() || t.Ticking {
		t.stopped = nil
	} else if t.stopped == nil {
		t.stopped = t.ClocksAtEnd(&before.Game, now)
	}
	if !t.playing() || !t.State.Position.At(t.hand.from).Is(t.Side) {
		t.hand.drop()
	}
	for _, offer := range changes.Offers {
		if t.playing() && offer.By == t.Side && !offer.Stands && !changes.Moved() {
			t.model.tell(t.Opponent()+" declined the "+string(offer.Kind)+".", widget.Plain)
		}
	}
	t.chatUnseen = t.chatUnseen || len(changes.Chat) > 0
	if t.closing && (t.Done || t.playing()) {
		if t.closing = false; t.Done {
			t.model.submit(view.CloseTable{})
		}
	}
}

func (t *tableScreen) title() string {
	switch {
	case t.Spectating:
		return "Watching " + t.Name(t.Side) + " and " + t.Opponent()
	case !t.playing():
		return t.Ending()
	case t.State.Phase == game.Suspended:
		return "Suspended"
	case t.myTurn():
		return "Your turn against " + t.Opponent()
	}
	return "Waiting for " + t.Opponent()
}

// press gives printable keys to the prompt, except a few that, on an empty
// one, could begin neither a move nor a command.
func (t *tableScreen) press(k widget.Key) {
	if t.AsksToResume() && k.Name == "y" && !strings.HasPrefix(t.prompt.Text(), "/") {
		t.prompt.Set("") // half a move must not swallow the answer
	}
	t.justPlayed = t.justPlayed && (strings.ContainsAny(k.Msg.Text, "+#!?") || k.Name == "enter")
	switch card := t.card(t.model.now()); {
	case t.justPlayed: // the rest of that move, or an Enter from habit
		t.justPlayed = k.Name != "enter"
	case t.hand.promoting && (widget.Press(k, t.pickerButtons()) || k.Msg.Text != ""):
	case t.prompt.Text() != "" && t.pressWhileTyping(k):
	case card != nil && widget.Press(k, card.Buttons), widget.Press(k, t.buttons()):
	case !t.Spectating && k.Name != "space":
		t.edit(k)
	}
}

func (t *tableScreen) buttons() []widget.Button {
	running, terms := t.playing() && t.State.Phase == game.Running, &t.Genesis.Terms
	underway := t.viewer.Plies() >= 2
	// Before both sides have moved the row offers to abort, and after that to draw or resign.
	return slices.Concat([]widget.Button{
		t.model.helpButton(),
		t.escapeButton().ShownIf(!t.playing()),
		widget.On("ctrl+a", "abort", t.askToAbort).If(t.playing() && !underway).ShownIf(running),
		widget.On("ctrl+o", "draw", t.acting(view.OfferDraw)).If(t.playing()).ShownIf(running && underway),
		widget.On("ctrl+r", "resign", t.askToResign).If(t.playing()).ShownIf(running && underway),
		widget.On("ctrl+t", "takeback", t.acting(view.OfferTakeback)).If(t.playing()).ShownIf(running && underway && terms.Profile.Takebacks && !terms.Rated),
		widget.On(`"`, "chat", func() { t.prompt.Set(chatPrefix) }).If(!t.Spectating),
		widget.OnEach("left right up down", "move the cursor", t.moveCursor).If(t.playing()).HelpOnly(),
		widget.On("enter space", "pick up, put down", t.pressAtCursor).If(t.playing()).HelpOnly(),
	}, t.viewer.buttons(&t.Game, !t.playing(), t.Spectating))
}

func (t *tableScreen) escapeButton() widget.Button {
	switch {
	case t.playing():
		return widget.On("esc", "drop the piece or premove", t.escape)
	case t.Spectating:
		return widget.On("esc q", "lobby", t.escape)
	case t.event() != nil:
		return t.standingsButton()
	}
	return widget.On("esc", "lobby", t.escape)
}

func (t *tableScreen) act(action view.Action) { t.model.submit(view.Act{Action: action}) }

func (t *tableScreen) acting(action view.Action) func() { return func() { t.act(action) } }

func (t *tableScreen) askToResign() {
	t.model.confirm("Resign?", t.Opponent()+" wins the game.", widget.On(yesKeys, "resign", t.acting(view.Resign)))
}

func (t *tableScreen) askToAbort() {
	t.model.confirm("Abort?", "The game ends with no result.", widget.On(yesKeys, "abort", t.acting(view.Abort)))
}

// askToLeaveUnsigned needs no answer if the signature arrives meanwhile.
func (t *tableScreen) askToLeaveUnsigned() {
	if t.closing = true; t.model.snapshot.Trouble != "" {
		t.model.tell("The game is not saved yet. The lobby opens as soon as it is.", widget.Warn)
		return
	}
	card := widget.NewCard("Leave now?", theme.Warn, "", widget.On(safeYesKeys, "leave", t.acting(view.Leave)), widget.On(noKeys, "wait", func() { t.closing = false }))
	card.Add(t.Ending(), widget.Strong).Add(t.Opponent()+" has not signed that yet. The game is kept either way.", widget.Plain)
	t.model.dialog = &dialog{Card: card, width: questionWidth, stands: t.unsigned}
}

// escape undoes the latest thing begun, and with nothing begun leaves a finished game.
func (t *tableScreen) escape() {
	switch {
	case t.unsigned():
		t.askToLeaveUnsigned()
	case !t.playing():
		t.model.submit(view.CloseTable{})
	case t.viewer.back > 0:
		t.viewer.back = 0
	case t.hand.holding:
		t.hand.drop()
	case t.HasPremove:
		t.act(view.DropPremove)
	default:
		t.hand.cursorShown = false
	}
}
