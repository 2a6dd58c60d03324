package ui

import (
	"errors"
	"strings"

	"pawnterm/internal/view"
	"pawnterm/protocol/board"
	"pawnterm/ui/canvas"
	"pawnterm/ui/widget"
)

// chatPrefix makes a line chat. Without it the same words could be read as a move.
const chatPrefix = "/say "

func (t *tableScreen) paste(text string) {
	if !t.Spectating {
		t.prompt.Insert(text)
	}
}

func (t *tableScreen) pressWhileTyping(k widget.Key) bool {
	matches := commandsFor(t.prompt.Text())
	return widget.Press(k, []widget.Button{
		widget.On("enter", "send", func() { t.enter(view.CleanLine(t.prompt.Text())) }),
		widget.On("esc", "clear", func() { t.prompt.Set("") }),
		widget.On("tab", "complete", func() {
			if len(matches) == 1 && !strings.Contains(strings.TrimSpace(t.prompt.Text()), " ") {
				t.prompt.Set(matches[0].Name + " ")
			}
		}).If(len(matches) > 0),
	}) || t.edit(k)
}

// edit reports whether k was for the prompt. With AutoEnter, the character that completes a move plays it.
func (t *tableScreen) edit(k widget.Key) bool {
	before := t.prompt.Text()
	if !t.prompt.EditAfter(chatPrefix, k) {
		return false
	}
	if text := t.prompt.Text(); t.model.AutoEnter && t.myTurn() && k.Msg.Text != "" && text == before+k.Msg.Text {
		if _, t.justPlayed = t.State.Position.Complete(text); t.justPlayed {
			t.enter(text)
		}
	}
	return true
}

func waysToPlay() []widget.Line {
	var names []string
	for _, command := range view.SlashCommands(view.Screen) {
		names = append(names, command.Name)
	}
	return []widget.Line{
		{Label: "Type", Text: "e4, nf3 or o-o, then Enter. Out of turn it is a premove."},
		{Label: "Mouse", Text: "Click a piece and its square, or drag it."},
		{Label: "Commands", Text: strings.Join(names, " ")},
	}
}

// commandsFor lists the commands that text could become.
func commandsFor(text string) []view.SlashCommand {
	word, _, finished := strings.Cut(strings.ToLower(strings.TrimLeft(text, " ")), " ")
	if !strings.HasPrefix(word, "/") {
		return nil
	}
	var matches []view.SlashCommand
	for _, command := range view.SlashCommands(view.Screen) {
		if command.Name == word || !finished && strings.HasPrefix(command.Name, word) {
			matches = append(matches, command)
		}
	}
	return matches
}

// enter leaves the reading of a line to the node, except where the screen has
// something to ask first.
func (t *tableScreen) enter(line string) {
	t.prompt.Set("")
	switch {
	case line == "":
	case line[0] == '/':
		t.enterCommand(line)
	case !t.playing():
		t.model.submit(view.Line{Text: line})
	default:
		t.enterMove(line)
	}
}

func (t *tableScreen) enterCommand(line string) {
	switch command, err := view.ParseSlash(line, view.Screen, t.model.snapshot); {
	case err != nil:
		t.model.report(err)
	case command == view.Act{Action: view.Resign} && t.playing():
		t.askToResign()
	case command == view.Act{Action: view.Leave} && t.playing():
		t.model.confirm("Leave the game?", t.LeavingCosts(), widget.On(yesKeys, "leave", t.acting(view.Leave)))
	case command == view.Flip:
		t.viewer.flip()
	case command == view.NextTheme:
		t.model.nextTheme()
	case command == view.Help:
		t.model.showHelp()
	case command == view.Quit{}:
		t.model.askToQuit()
	default:
		t.model.submit(command)
	}
}

func (t *tableScreen) enterMove(text string) {
	t.viewer.back = 0
	t.hand.drop()
	t.hand.cursorShown = false
	t.model.submitThen(view.Line{Text: text}, func(err error) {
		if unfinished, ok := errors.AsType[*board.PromotionError](err); ok && t.playing() {
			t.play(unfinished.Move)
			return
		}
		t.model.report(err)
	})
}

// guess is what the text at the prompt could mean. It is kept until the text or the position changes.
type guess struct {
	text     string
	position *board.Position
	moves    []board.Move
	hint     string
	style    canvas.Style
}

const mostCandidates = 12

func (t *tableScreen) currentGuess() *guess {
	if t.guess.text != t.prompt.Text() || t.guess.position != t.State.Position {
		t.guess = guess{text: t.prompt.Text(), position: t.State.Position, style: widget.Muted}
		switch text := strings.TrimSpace(t.prompt.Text()); {
		case text == "":
		case text[0] == '/':
			t.guess.describeCommands()
		case t.myTurn():
			t.guess.describeMoves()
		case t.playing():
			t.guess.describePremove()
		}
	}
	return &t.guess
}

func (g *guess) describeCommands() {
	matches := commandsFor(g.text)
	for _, command := range matches {
		g.hint += command.Name + " "
	}
	if len(matches) == 1 {
		g.hint += " " + matches[0].Help
	}
}

func (g *guess) describeMoves() {
	g.moves = g.position.Candidates(g.text)
	for _, move := range g.moves[:min(len(g.moves), mostCandidates)] {
		g.hint += g.position.SAN(move) + "  "
	}
	if len(g.moves) > mostCandidates {
		g.hint += "..."
	}
	if len(g.moves) == 0 {
		if _, err := g.position.Parse(g.text); err != nil && !errors.Is(err, board.ErrNotAMove) {
			g.hint, g.style = err.Error(), widget.Warn
		}
	}
}

func (g *guess) describePremove() {
	if move, err := g.position.ParsePremove(g.text); err == nil {
		g.moves, g.hint = []board.Move{move}, "premove "+move.UCI()
	}
}
