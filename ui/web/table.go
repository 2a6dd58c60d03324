package web

import (
	"cmp"
	"strings"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// table is the game on the screen, but for its positions.
type table struct {
	Game  protocol.GameID `json:"game"`
	Side  string          `json:"side"`
	Terms string          `json:"terms"`
	Over  bool            `json:"over"`
	Us    player          `json:"us"`
	Them  player          `json:"them"`

	Ticking bool          `json:"ticking"`
	Since   clocks.Millis `json:"since"`
	LowTime clocks.Millis `json:"lowTime"`

	Targets    targets  `json:"targets,omitzero"` // nil if no piece may be touched
	Promotions []string `json:"promotions,omitempty"`
	Premove    string   `json:"premove,omitempty"`

	Aside string   `json:"aside"` // shown while there is no card
	Tools []button `json:"tools"`
}

type player struct {
	Name  string        `json:"name"`
	Turn  bool          `json:"turn"`
	Clock clocks.Millis `json:"clock"` // the mover's is as its turn began
	Taken string        `json:"taken"` // the letters of the pieces that it is up
	Lead  int           `json:"lead"`
}

func (s scene) table(stopped *[2]clocks.Millis) *table {
	t, position := s.Table, s.Table.State.Position
	running := s.playing() && t.State.Phase == game.Running
	left, captured := cmp.Or(stopped, &t.State.Clocks), position.Captured()
	playerOf := func(side protocol.Side) player {
		var taken string
		for _, kind := range captured[side] {
			taken += kind.Letter()
		}
		for _, kind := range captured[side.Other()] {
			taken = strings.Replace(taken, kind.Letter(), "", 1)
		}
		return player{t.Name(side), running && position.Turn() == side, left[side], strings.ToLower(taken), position.Lead(side)}
	}
	shown := &table{
		Game: t.Genesis.ID, Side: t.Side.String(), Terms: view.DescribeTerms(t.Genesis.Terms), Over: !s.playing(),
		Us: playerOf(t.Side), Them: playerOf(t.Side.Other()),
		Ticking: t.Ticking, Since: t.TurnBegan, LowTime: view.LowTime(t.Genesis.Terms.Time.Initial),
		Aside: s.aside(), Tools: s.tools(),
	}
	if running {
		shown.Targets, shown.Promotions = targetsOf(position, t.Side)
	}
	if t.HasPremove {
		shown.Premove = t.Premove.UCI()
	}
	return shown
}

func (s scene) aside() string {
	switch t := s.Table; {
	case t.State.DrawOffer.Stands:
		return "You offered a draw."
	case t.State.TakebackOffer.Stands:
		return "You asked for a takeback."
	case t.HasPremove:
		return "A premove is set. Tap an empty square to drop it."
	case s.Event.Next() != nil:
		return s.Event.Prospect(s.now)
	case t.MyTurn() && t.State.Position.Ply() < 2:
		return "Your move. Tap a piece and its square, or drag it."
	default:
		return t.State.Position.Opening()
	}
}

func (s scene) tools() []button {
	t, terms := s.Table, &s.Table.Genesis.Terms
	// confirmed is a tool that asks first: a thumb slips.
	confirmed := func(label string, do verb, title, cost string) button {
		question := newCard(title, plain, cost).with(button{Label: "Cancel"}, s.act(label, do).primary())
		return button{Label: label, Icon: string(do), Opens: question}
	}
	if !s.playing() {
		return s.toolsAfterTheGame(confirmed("Leave", "leave", "Leave now?", t.Opponent()+" has not signed the result yet. The game is kept either way."))
	}
	first := confirmed("Resign", "resign", "Resign?", t.Opponent()+" wins the game.")
	tools := []button{confirmed("Draw", "draw", "Offer a draw?", ""), confirmed("Takeback", "takeback", "Ask to take your move back?", "")}
	if !terms.Profile.Takebacks || terms.Rated {
		tools = tools[:1]
	}
	if t.State.Position.Ply() < 2 {
		first = confirmed("Abort", "abort", "Abort?", "The game ends with no result.")
		for i := range tools { // they keep their places, greyed
			tools[i].Opens = nil
		}
	}
	return append([]button{first}, tools...)
}

func (s scene) toolsAfterTheGame(leave button) []button {
	if s.Table.Done {
		leave = s.act("Lobby", "lobby")
	}
	leave.Icon = "lobby"
	id := s.Table.Genesis.ID
	files := newCard("Save this game", plain, "A PGN file opens in any chess program.", "The report holds every signature, for pawnterm verify to check.").
		with(button{Label: "Close"}, button{Label: "Report", Saves: s.downloads.Report(id)}, button{Label: "PGN", Saves: s.downloads.PGN(id)}.primary())
	return []button{leave, {Label: "Save", Icon: "save", Opens: files}}
}

type chat struct {
	Lines []chatLine `json:"lines"`
	Muted bool       `json:"muted"`
}

type chatLine struct {
	Number int    `json:"number"`
	Mine   bool   `json:"mine"`
	Text   string `json:"text"`
}

func chatOf(t *view.Table) chat {
	c := chat{Lines: []chatLine{}, Muted: t.Muted}
	for _, line := range t.Chat {
		c.Lines = append(c.Lines, chatLine(line))
	}
	return c
}
