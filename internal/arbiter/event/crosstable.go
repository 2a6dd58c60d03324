package event

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"pawnterm/protocol"
)

// WriteCrosstable writes a CSV with a row for each player and a column for each round.
// A cell such as "W 4w" is a win against number 4 with White; no spreadsheet takes it for a number or a date.
func (e *Event) WriteCrosstable(w io.Writer) error {
	standings, rounds := e.Standings(), 0
	for _, p := range e.Pairings {
		rounds = max(rounds, p.Round)
	}
	heading := []string{"no", "rank", "name", "points", "games", "buchholz"}
	fixed := len(heading)
	for round := range rounds {
		heading = append(heading, fmt.Sprint("round ", round+1))
	}
	rows, rowOf := [][]string{heading}, map[string]int{}
	for i, s := range standings {
		row := []string{strconv.Itoa(i + 1), strconv.Itoa(s.Rank), asText(s.Name), s.Points.String(), strconv.Itoa(s.Games), s.Buchholz.String()}
		rows, rowOf[s.Name] = append(rows, append(row, make([]string, rounds)...)), i+1
	}
	for _, p := range e.Pairings {
		for side, id := range p.Players {
			if id != Nobody {
				rows[rowOf[e.NameOf(id)]][fixed+p.Round-1] = cell(p, protocol.Side(side), rowOf[e.NameOf(p.Players[1-side])])
			}
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func cell(p Pairing, side protocol.Side, opponent int) string {
	letter := map[Points]string{Win: "W", Half: "D", 0: "L"}[p.Result().Points()[side]]
	if p.Result() == Undecided {
		letter = "*"
	}
	text := fmt.Sprintf("%s %d%.1s", letter, opponent, side)
	switch state := p.State(); state {
	case Bye:
		return "bye"
	case Played:
		return text
	default:
		return text + " " + strings.ReplaceAll(string(state), "_", " ")
	}
}

// notText matches what a spreadsheet would compute, or read as a number, an error, a truth value or a date.
var notText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[ "]*([=+@#-]|\PL*\p{Nd}|(true|false) *$|` +
		`(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(r?uary|ch|il|e|y|ust|t|tember|ober|ember)?\PL*\d\PL*$)`)
})

// asText puts an apostrophe before such a name. Some spreadsheets split cells at semicolons too, so what follows one is guarded alike.
func asText(name string) string {
	parts := strings.Split(name, ";")
	for i, part := range parts {
		if notText().MatchString(protocol.FoldName(part)) {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
