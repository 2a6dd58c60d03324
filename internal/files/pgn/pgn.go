// Package pgn reads Portable Game Notation as programs really write it, and writes its export format.
package pgn

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/protocol/game"
)

const (
	// maxLine is the standard's limit for a line of moves: under 80 characters.
	maxLine = 79
	// maxValue is more cells than any name or opening has.
	maxValue = 100
	site     = "pawnterm"
)

// Write writes one game and the blank line after it, so games can follow each other.
// The text is UTF-8. A zero date is written as unknown.
func Write(w io.Writer, g *game.Game, date time.Time) error {
	_, err := w.Write(Annotated(g, date, Annotations{}))
	return err
}

// Annotations is what a review or a tournament adds to a game.
type Annotations struct {
	By    string
	Notes []Note // one for each ply
	// Event and Round, unless "", place the game in a tournament.
	Event, Round string
	Remark       string // a comment after the last move
}

// Note is about one move. Any part may be empty.
type Note struct {
	Glyph   string // "?!", "?" or "??"
	Eval    string // as in [%eval]
	Comment string
	Better  []board.Move // legal play in place of the move
}

// Annotated is what Write writes, with NAGs, comments and variations.
func Annotated(g *game.Game, date time.Time, a Annotations) []byte {
	var text bytes.Buffer
	state := g.State()
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	for _, t := range tags(g.Genesis(), state, date, a) {
		if t.value != "" {
			fmt.Fprintf(&text, "[%s \"%s\"]\n", t.name, escape.Replace(t.value))
		}
	}
	text.WriteByte('\n')
	pieces := moves(state, a.Notes)
	if a.Remark != "" {
		pieces = append(pieces, strings.Fields("{ "+a.Remark+" }")...)
	}
	wrap(&text, append(pieces, Result(state).String()))
	text.WriteString("\n\n")
	return text.Bytes()
}

type tag struct{ name, value string }

// tags is the seven-tag roster and then, as the standard asks, the others by name.
func tags(genesis *protocol.Genesis, state game.State, date time.Time, a Annotations) []tag {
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
		{"Event", cmp.Or(protocol.Printable(a.Event, maxValue), fmt.Sprintf("%s %s game", kind, terms.Time.Speed()))},
		{"Site", site},
		{"Date", day},
		{"Round", cmp.Or(a.Round, "-")},
		{"White", cmp.Or(protocol.Printable(white.User, maxValue), "?")},
		{"Black", cmp.Or(protocol.Printable(black.User, maxValue), "?")},
		{"Result", Result(state).String()},
		{"Annotator", protocol.Printable(a.By, maxValue)},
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

// Result is what the Result tag says: none unless the game is final.
func Result(state game.State) protocol.Result {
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

// moves is the pieces of text that no line break parts. Black's moves are numbered too, because they follow a comment.
func moves(state game.State, notes []Note) []string {
	var pieces []string
	for i, ply := range state.Plies() {
		var note Note
		if i < len(notes) {
			note = notes[i]
		}
		move := Number(i) + " " + ply.SAN
		if nag := slices.Index(glyphs, note.Glyph); nag > 0 {
			move += fmt.Sprintf(" $%d", nag)
		}
		if move += " {"; note.Eval != "" {
			move += " [%eval " + note.Eval + "]"
		}
		pieces = append(pieces, move+" [%clk "+clock(ply.Clocks[i%2])+"]")
		pieces = append(pieces, strings.Fields(note.Comment)...)
		pieces[len(pieces)-1] += " }"
		if better := Line(ply.Position.Parent(), note.Better); len(better) > 0 {
			better[0] = "(" + better[0]
			better[len(better)-1] += ")"
			pieces = append(pieces, better...)
		}
	}
	return pieces
}

// Line is legal moves from p in SAN, the first and each of White's with its number.
func Line(p *board.Position, moves []board.Move) []string {
	texts := make([]string, len(moves))
	for i, m := range moves {
		if texts[i] = p.SAN(m); i == 0 || p.Turn() == protocol.White {
			texts[i] = Number(p.Ply()) + " " + texts[i]
		}
		p, _ = p.After(m)
	}
	return texts
}

// clock is H:MM:SS, with tenths if there are any.
func clock(left clocks.Millis) string {
	tenths := max(0, left) / 100
	text := fmt.Sprintf("%d:%02d:%02d.%d", tenths/36000, tenths/600%60, tenths/10%60, tenths%10)
	return strings.TrimSuffix(text, ".0")
}

func wrap(text *bytes.Buffer, pieces []string) {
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
