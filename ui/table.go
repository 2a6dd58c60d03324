package ui

import (
	"strings"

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
	prompt field
	guess  guess
	link   linkGauge

	warnedOfLow bool
	chatFits    bool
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

func (t *tableScreen) follow(table *view.Table) {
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
		t.model.ring = t.model.ring || t.myTurn()
	}
	t.model.ring = t.model.ring || !t.Spectating && before.State.Phase != table.State.Phase
	if !t.playing() || !t.State.Position.At(t.hand.from).Is(t.Side) {
		t.hand.drop()
	}
	t.noteDeclined(before.State.DrawOffer, table.State.DrawOffer, "draw", before)
	t.noteDeclined(before.State.TakebackOffer, table.State.TakebackOffer, "takeback", before)
	t.noteChat(before.Chat)
	if t.closing && (t.Done || t.playing()) {
		if t.closing = false; t.Done {
			t.model.submit(view.CloseTable{})
		}
	}
}

func (t *tableScreen) noteDeclined(was, is game.Offer, what string, before *view.Table) {
	if t.playing() && was.Stands && was.By == t.Side && !is.Stands && before.State.Position == t.State.Position {
		t.model.tell(t.opponent()+" declined the "+what+".", widget.Plain)
	}
}

func (t *tableScreen) opponent() string { return t.Name(t.Side.Other()) }

func (t *tableScreen) title() string {
	switch {
	case t.Spectating:
		return "Watching " + t.Name(t.Side) + " and " + t.opponent()
	case !t.playing():
		return t.Ending()
	case t.State.Phase == game.Suspended:
		return "Suspended"
	case t.myTurn():
		return "Your turn against " + t.opponent()
	}
	return "Waiting for " + t.opponent()
}

// press gives printable keys to the prompt, except a few that, on an empty
// one, could begin neither a move nor a command.
func (t *tableScreen) press(k key) {
	if t.hand.promoting && t.pickByKey(k) {
		return
	}
	if t.AsksToResume() && k.name == "y" && !strings.HasPrefix(t.prompt.text, "/") {
		t.prompt.text = "" // half a move must not swallow the answer
	}
	typing := t.prompt.text != ""
	if typing && t.pressWhileTyping(k) {
		return
	}
	switch {
	case t.viewer.browse(k, &t.Game, !t.playing()), t.pressShortcut(k), t.playing() && t.steer(k):
	case k.name == "?":
		t.model.showHelp()
	case t.Spectating && k.name == "q":
		t.escape()
	case t.Spectating && k.name == "f":
		t.viewer.flipped = !t.viewer.flipped
	case t.Spectating || k.name == "space":
	case k.name == `"`:
		t.prompt.text = "/say "
	default:
		t.prompt.edit(k)
	}
}

func (t *tableScreen) pressShortcut(k key) bool {
	switch {
	case k.name == "esc":
		t.escape()
	case t.Spectating:
		return false
	case k.name == "ctrl+y" || t.AsksToResume() && (k.name == "y" || k.name == "enter"):
		t.answer(true)
	case k.name == "ctrl+n":
		t.answer(false)
	case k.name == "ctrl+r" && t.playing():
		t.askToResign()
	case k.name == "ctrl+r":
		t.model.submit(view.Rematch{})
	case k.name == "ctrl+o":
		t.act(view.OfferDraw)
	case k.name == "ctrl+t":
		t.act(view.OfferTakeback)
	case k.name == "ctrl+a":
		t.act(view.Abort)
	default:
		return false
	}
	return true
}

func (t *tableScreen) act(action view.Action) { t.model.submit(view.Act{Action: action}) }

// answer replies to what the card on the screen asks.
func (t *tableScreen) answer(yes bool) {
	theirs, ours := t.rematchOffers()
	switch {
	case theirs != nil && yes:
		t.model.submit(view.AcceptChallenge{ID: theirs.ID})
	case theirs != nil:
		t.model.submit(view.DeclineChallenge{ID: theirs.ID})
	case ours != nil && !yes:
		t.model.submit(view.DeclineChallenge{ID: ours.ID})
	case yes && t.AsksToResume():
		t.act(view.Resume)
	case t.asks(t.State.TakebackOffer) && !t.asks(t.State.DrawOffer) && t.State.Phase == game.Running:
		// Not Accept: a draw offer could arrive first, and be accepted unseen.
		t.act(map[bool]view.Action{true: view.AcceptTakeback, false: view.DeclineTakeback}[yes])
	case yes:
		t.act(view.Accept)
	default:
		t.act(view.Decline)
	}
}

func (t *tableScreen) rematchOffers() (theirs, ours *view.Challenge) {
	snapshot := t.model.snapshot
	for i := range snapshot.Incoming {
		if t.showsRematch(&snapshot.Incoming[i]) {
			theirs = &snapshot.Incoming[i]
		}
	}
	if snapshot.Outgoing != nil && t.showsRematch(snapshot.Outgoing) {
		ours = snapshot.Outgoing
	}
	return theirs, ours
}

func (t *tableScreen) askToResign() {
	t.model.confirm("Resign?", t.opponent()+" wins the game.", "resign", func() { t.act(view.Resign) })
}

// askToLeaveUnsigned needs no answer if the signature arrives meanwhile.
func (t *tableScreen) askToLeaveUnsigned() {
	if t.closing = true; t.model.snapshot.Trouble != "" {
		t.model.tell("The game is not saved yet. The lobby opens as soon as it is.", widget.Warn)
		return
	}
	t.model.dialog = &dialog{
		width: questionWidth, enterIsYes: true, stands: t.unsigned,
		yes: func() { t.act(view.Leave) }, no: func() { t.closing = false },
		card: widget.Card{
			Title: "Leave now?", Tone: theme.Warn,
			Lines:   []widget.Line{{Text: t.Ending(), Style: widget.Strong}, {Text: t.opponent() + " has not signed that yet. The game is kept either way."}},
			Buttons: []widget.Button{{Key: "y", Label: "leave"}, {Key: "n", Label: "wait"}},
		},
	}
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
