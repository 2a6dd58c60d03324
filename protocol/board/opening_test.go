package board

import (
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/notnil/chess/opening"
)

var update = flag.Bool("update", false, "write openings.txt anew from notnil/chess")

// TestOpeningTable is also the table's generator.
func TestOpeningTable(t *testing.T) {
	t.Parallel()
	lines, ends := map[string]string{}, map[string]*Position{"": Start()}
	var reach func(moves []string) *Position
	reach = func(moves []string) *Position {
		path := strings.Join(moves, " ")
		if ends[path] == nil {
			ends[path] = play(t, reach(moves[:len(moves)-1]), moves[len(moves)-1])
		}
		return ends[path]
	}
	book := opening.NewBookECO().Possible(nil)
	slices.SortFunc(book, func(a, b *opening.Opening) int { return strings.Compare(a.PGN(), b.PGN()) })
	for _, o := range book {
		p := reach(strings.Fields(o.PGN()))
		if p.Ply() > lastOpeningPly {
			t.Errorf("%s is %d plies long", o.Title(), p.Ply())
		}
		lines[p.openingKey()] = p.openingKey() + o.Code() + " " + o.Title() + "\n"
	}
	table := strings.Join(slices.Sorted(maps.Values(lines)), "")
	if *update {
		if err := os.WriteFile("openings.txt", []byte(table), 0o600); err != nil {
			t.Fatal(err)
		}
		return
	}
	if table != strings.ReplaceAll(openings, "\r", "") {
		t.Fatal("openings.txt is stale: run go generate")
	}
	for _, o := range book {
		p := reach(strings.Fields(o.PGN()))
		if got := p.openingKey() + p.ECO() + " " + p.Opening() + "\n"; got != lines[p.openingKey()] {
			t.Errorf("%s: found %q", o.PGN(), got)
		}
	}
}

func TestOpening(t *testing.T) {
	for moves, want := range map[string]string{
		"":                                  "",
		"e4 c5":                             "Sicilian Defense",
		"e4 e5 Nf3 Nc6 Bc4":                 "Italian Game",
		"Nf3 Nc6 e4 e5 Bc4":                 "Italian Game",
		"e4 e5 Nf3 Nc6 Bc4 a5 a4 h5 h4 Ra6": "Italian Game",
	} {
		if got := play(t, Start(), moves).Opening(); got != want {
			t.Errorf("%q is %q, want %q", moves, got, want)
		}
	}
}

func BenchmarkOpening(b *testing.B) {
	p := randomGame(1, 300)
	for b.Loop() {
		p.Opening()
	}
}
