package ui

import (
	"strings"

	"pawnterm/internal/view"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

const helpWidth = 78

func (m *model) showHelp() {
	var rows [][2]string
	switch m.front().(type) {
	case *tableScreen:
		if rows = tableHelp(); m.table.Spectating {
			rows = onlookerHelp()
		}
	case *reviewScreen:
		rows = onlookerHelp()
	case *gamesScreen:
		rows = [][2]string{{"Up Down", "choose a game; PgUp and PgDn turn the page"}, {"Enter", "review it"}, {"Esc q", "go back"}}
	default:
		rows = [][2]string{
			{"Up Down", "choose a row"},
			{"Enter", "challenge, resume or watch; or click the row"},
			{"Left Right", "the time control; t types any other"},
			{"c", "your colour"},
			{"m r", "the arbiter's part, and rated or casual (once you have joined one)"},
			{"a w", "challenge, or watch, an address such as 192.168.1.7:7296"},
			{"s", "play the built-in opponent"},
			{"g", "your games"},
		}
	}
	card := widget.Card{Title: "Keys", Keys: true, Tone: theme.Accent, Buttons: []widget.Button{{Key: "esc", Label: "close"}}}
	for _, row := range append(rows, [2]string{"Ctrl+P  Ctrl+C", "the next theme; quit"}) {
		card.Lines = append(card.Lines, widget.Line{Label: row[0], Text: row[1]})
	}
	card.Lines = append(card.Lines, widget.Line{})
	m.dialog = &dialog{card: card, width: helpWidth}
}

func onlookerHelp() [][2]string {
	return [][2]string{
		{"Left Right", "step through the moves; so do the wheel and clicks"},
		{"Up Down", "a whole move back or on"},
		{"Home End", "the first and the last position"},
		{"f", "flip the board"},
		{"Tab", "the protocol panel; Shift+arrows choose a record"},
		{"Esc q", "go back"},
	}
}

func tableHelp() [][2]string {
	var names []string
	for _, command := range view.SlashCommands(view.Screen) {
		names = append(names, command.Name)
	}
	return [][2]string{
		{"e4 nf3 o-o", "type a move, then Enter; out of turn it is a premove"},
		{"Mouse", "click a piece and its square, or drag it"},
		{"Arrows", "move the cursor; Enter or Space picks up and puts down"},
		{"Esc", "drop the text, the piece, the premove (or right-click)"},
		{"PgUp PgDn", "step through the moves; also [ ] Home End and the wheel"},
		{"Ctrl+F", "flip the board"},
		{"Tab", "the protocol panel; Shift+arrows choose a record"},
		{"Ctrl+O  Ctrl+T", "offer a draw; ask for a takeback"},
		{"Ctrl+Y  Ctrl+N", "accept; decline"},
		{"Ctrl+R  Ctrl+A", "resign, or after the game a rematch; abort"},
		{"\"", "chat; /mute silences the opponent"},
		{"Commands", strings.Join(names, " ")},
	}
}
