package ui

import (
	"strings"

	"pawnterm/internal/device/node"
	"pawnterm/internal/device/player"
	"pawnterm/protocol/game"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

// tableScreen is a game that this device plays or watches, and then its result.
type tableScreen struct {
	model *model
	*node.Table
	view   viewer
	hand   hand
	prompt field
	guess  guess
	link   linkGauge

	moved       bool // since the last frame
	warnedOfLow bool
	chatFits    bool
	troubleFits bool
	holdsDialog bool // the model's question was drawn beside the board
	closing     bool // back to the lobby as soon as the node is done with the game
}

func newTableScreen(m *model, table *node.Table, previous *tableScreen) *tableScreen {
	t := &tableScreen{model: m, Table: table}
	if previous != nil {
		t.view.panelOpen = previous.view.panelOpen
	}
	t.view.Follow(table.State.Position)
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
func (t *tableScreen) showsRematch(c *node.Challenge) bool {
	return t != nil && c.Rematch && c.Trust != node.TrustChanged
}

func (t *tableScreen) follow(table *node.Table) {
	before, shown := t.Table, t.view.shownPly()
	t.Table = table
	if before.State.Position != table.State.Position {
		t.moved = true
		t.view.Follow(table.State.Position)
		// A spectator may go on browsing. A player must see the move: the clock is running.
		if t.view.back > 0 && t.Spectating {
			t.view.show(shown)
		} else {
			t.view.back = 0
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
			t.model.submit(node.CloseTable{})
		}
	}
}

func (t *tableScreen) takeMoved() (moved bool) {
	moved, t.moved = t.moved, false
	return moved
}

func (t *tableScreen) noteDeclined(was, is game.Offer, what string, before *node.Table) {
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
	case t.view.browse(k, &t.View, !t.playing()), t.pressShortcut(k), t.playing() && t.steer(k):
	case k.name == "?":
		t.model.showHelp()
	case t.Spectating && k.name == "q":
		t.escape()
	case t.Spectating && k.name == "f":
		t.view.flipped = !t.view.flipped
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
		t.model.submit(node.Rematch{})
	case k.name == "ctrl+o":
		t.act(player.OfferDraw)
	case k.name == "ctrl+t":
		t.act(player.OfferTakeback)
	case k.name == "ctrl+a":
		t.act(player.Abort)
	default:
		return false
	}
	return true
}

func (t *tableScreen) act(action player.Action) { t.model.submit(node.Act{Action: action}) }

// answer replies to what the card on the screen asks.
func (t *tableScreen) answer(yes bool) {
	theirs, ours := t.rematchOffers()
	switch {
	case theirs != nil && yes:
		t.model.submit(node.AcceptChallenge{ID: theirs.ID})
	case theirs != nil:
		t.model.submit(node.DeclineChallenge{ID: theirs.ID})
	case ours != nil && !yes:
		t.model.submit(node.DeclineChallenge{ID: ours.ID})
	case yes && t.AsksToResume():
		t.act(player.Resume)
	case t.asks(t.State.TakebackOffer) && !t.asks(t.State.DrawOffer) && t.State.Phase == game.Running:
		// Not Accept: a draw offer could arrive first, and be accepted unseen.
		t.act(map[bool]player.Action{true: player.AcceptTakeback, false: player.DeclineTakeback}[yes])
	case yes:
		t.act(player.Accept)
	default:
		t.act(player.Decline)
	}
}

func (t *tableScreen) rematchOffers() (theirs, ours *node.Challenge) {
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
	t.model.confirm("Resign?", t.opponent()+" wins the game.", "resign", func() { t.act(player.Resign) })
}

// askToLeaveUnsigned needs no answer if the signature arrives meanwhile.
func (t *tableScreen) askToLeaveUnsigned() {
	if t.closing = true; t.model.snapshot.Trouble != "" {
		t.model.tell("The game is not saved yet. The lobby opens as soon as it is.", widget.Warn)
		return
	}
	t.model.dialog = &dialog{
		width: questionWidth, enterIsYes: true, stands: t.unsigned,
		yes: func() { t.act(player.Leave) }, no: func() { t.closing = false },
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
		t.model.submit(node.CloseTable{})
	case t.view.back > 0:
		t.view.back = 0
	case t.hand.holding:
		t.hand.drop()
	case t.HasPremove:
		t.act(player.DropPremove)
	default:
		t.hand.cursorShown = false
	}
}
