// Package pgn writes games in the export format of Portable Game Notation.
package pgn

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const (
	// maxLine is the standard's limit for a line of moves: under 80 characters.
	maxLine = 79
	// maxValue is more cells than any name or opening has.
	maxValue = 100
)

// Write writes one game and the blank line after it, so games can follow each other.
// The text is UTF-8. A zero date is written as unknown.
func Write(w io.Writer, g *game.Game, date time.Time) error {
	var text strings.Builder
	state := g.State()
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	for _, t := range tags(g.Genesis(), state, date) {
		if t.value != "" {
			fmt.Fprintf(&text, "[%s \"%s\"]\n", t.name, escape.Replace(t.value))
		}
	}
	text.WriteByte('\n')
	wrap(&text, append(moves(state), result(state).String()))
	text.WriteString("\n\n")
	_, err := io.WriteString(w, text.String())
	return err
}

type tag struct{ name, value string }

// tags is the seven-tag roster and then, as the standard asks, the others by name.
func tags(genesis *protocol.Genesis, state game.State, date time.Time) []tag {
	white, black, terms := genesis.Players[protocol.White], genesis.Players[protocol.Black], genesis.Terms
	kind, day := "Casual", "????.??.??"
	if terms.Rated {
		kind = "Rated"
	}
	if !date.IsZero() {
		day = date.Format("2006.01.02")
	}
	mainLine, _, _ := strings.Cut(state.Position.Opening(), ",")
	opening, variation, _ := strings.Cut(mainLine, ": ")
	return []tag{
		{"Event", fmt.Sprintf("%s %s game", kind, terms.Time.Speed())},
		{"Site", "pawnterm"},
		{"Date", day},
		{"Round", "-"},
		{"White", name(white)},
		{"Black", name(black)},
		{"Result", result(state).String()},
		{"BlackKey", black.Device.Fingerprint()},
		{"ECO", state.Position.ECO()},
		{"Ending", state.Outcome.Termination.String()},
		{"GameId", genesis.ID.String()},
		{"Opening", opening},
		{"Termination", termination(state)},
		{"TimeControl", seconds(terms.Time.Initial) + "+" + seconds(terms.Time.Increment)},
		{"Variation", variation},
		{"WhiteKey", white.Device.Fingerprint()},
	}
}

func name(player protocol.Cert) string {
	if name := protocol.Printable(player.User, maxValue); name != "" {
		return name
	}
	return "?"
}

func result(state game.State) protocol.Result {
	if state.Status() != game.Final {
		return protocol.NoResult
	}
	return state.Outcome.Result
}

// termination is one of the standard's values. The Ending tag has the protocol's own word.
func termination(state game.State) string {
	switch state.Outcome.Termination {
	case 0, protocol.Disputed:
		return "unterminated"
	case protocol.Timeout:
		return "time forfeit"
	case protocol.Abandoned, protocol.Aborted, protocol.Left, protocol.OpponentGone:
		return "abandoned"
	case protocol.Fork:
		return "rules infraction"
	case protocol.Outage:
		return "emergency"
	default:
		return "normal"
	}
}

func seconds(ms clocks.Millis) string {
	return strconv.FormatFloat(float64(ms)/float64(clocks.Second), 'f', -1, 64)
}

// moves is one unbreakable piece of text a ply. Black's are numbered too, because they follow a comment.
func moves(state game.State) []string {
	var pieces []string
	for i, ply := range state.Plies() {
		dots := [...]string{".", "..."}[i%2]
		pieces = append(pieces, fmt.Sprintf("%d%s %s { [%%clk %s] }", i/2+1, dots, ply.SAN, clock(ply.Clocks[i%2])))
	}
	return pieces
}

// clock is H:MM:SS, with tenths if there are any.
func clock(left clocks.Millis) string {
	tenths := max(0, left) / 100
	text := fmt.Sprintf("%d:%02d:%02d.%d", tenths/36000, tenths/600%60, tenths/10%60, tenths%10)
	return strings.TrimSuffix(text, ".0")
}

func wrap(text *strings.Builder, pieces []string) {
	column := 0
	for _, piece := range pieces {
		switch {
		case column == 0:
		case column+1+len(piece) > maxLine:
			text.WriteByte('\n')
			column = 0
		default:
			text.WriteByte(' ')
			column++
		}
		text.WriteString(piece)
		column += len(piece)
	}
}
