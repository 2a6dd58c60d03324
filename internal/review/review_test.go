package review

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pawnterm/internal/engine"
	"pawnterm/internal/files/pgn"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/testkit/testenv"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

func stepsOf(t *testing.T, file io.Reader) (steps []pgn.Step, positions []*board.Position) {
	t.Helper()
	games, err := pgn.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	steps = slices.Collect(games)[0].Steps()
	return steps, steps[len(steps)-1].Position.Line()
}

// scored is a review with the scores that a PGN file gives, and an even start.
func scored(t *testing.T, file io.Reader) (Review, []pgn.Step) {
	steps, positions := stepsOf(t, file)
	r := Of(positions)
	for i, step := range steps {
		pawns, _ := strconv.ParseFloat(step.Eval, 64)
		r.Analyses[i] = &engine.Analysis{Score: engine.Score{Centipawns: engine.Centipawns(math.Round(100 * pawns))}}
	}
	return r, steps
}

func marks(r Review) (all string) {
	for i := 1; i < len(r.Positions); i++ {
		all += r.Mark(i).Glyph() + ","
	}
	return all
}

func TestMarksStartAtFiveTenAndFifteenPoints(t *testing.T) {
	// From an even position 5, 10 and 15 points are 54.5, 110.1 and 168.1 centipawns.
	for pawns, want := range map[float64]string{-3: "", 0.54: "", 0.55: "?!", 1.10: "?!", 1.11: "?", 1.68: "?", 1.69: "??", 99: "??"} {
		r, _ := scored(t, strings.NewReader(fmt.Sprintf("1. e4 {[%%eval %v]} a6 2. d4 b6 {[%%eval %v]}", -pawns, pawns)))
		if r.Mark(1).Glyph() != want || r.Mark(4).Glyph() != want {
			t.Errorf("%v: got %s", pawns, marks(r))
		}
	}
}

func TestTheEnginesOwnMoveAndAPassAreNotMarked(t *testing.T) {
	r, _ := scored(t, strings.NewReader("1. e4 {[%eval -5]} -- {[%eval 5]}"))
	r.Analyses[0].Line = []board.Move{{From: 12, To: 28}}
	if got := marks(r); got != ",," {
		t.Errorf("got %s", got)
	}
}

func TestAccuracy(t *testing.T) {
	// White's moves are 100% and, at a drop of 9.10 points, 66.24% accurate. They weigh 0.5 and 4.55.
	r, _ := scored(t, strings.NewReader("1. e4 e5 2. a3 {[%eval -1]}"))
	white, _ := r.Accuracy(protocol.White)
	black, _ := r.Accuracy(protocol.Black)
	if got := fmt.Sprintf("%.1f %.1f", white, black); got != "74.6 100.0" {
		t.Errorf("got %s", got)
	}
	r.Analyses[1] = nil
	if _, known := r.Accuracy(protocol.White); known {
		t.Error("known before the review is done")
	}
}

// The file from 2017 was marked by lichess's older rule: a loss of 50, 100 or 300 centipawns. docs/review.md lists the differences.
func TestMarksAgainstLichess(t *testing.T) {
	folder := os.Getenv("PAWNTERM_PGN")
	testenv.Need(t, folder != "", "PAWNTERM_PGN, a folder of PGN files")
	for name, want := range map[string][]string{
		"lichess-analysis.pgn": nil,
		"lichess-eval-clk.pgn": {`12... 24.0 points: "??", not "?"`, `13... 8.9 points: "?!", not "?"`},
	} {
		file, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		r, steps := scored(t, strings.NewReader(string(file)))
		var differences []string
		for i, step := range steps {
			if ours := r.Mark(i).Glyph(); ours != step.Glyph {
				drop, _ := r.drop(i)
				differences = append(differences, fmt.Sprintf("%s %.1f points: %q, not %q", pgn.Number(i-1), drop, ours, step.Glyph))
			}
		}
		if !slices.Equal(differences, want) {
			t.Errorf("%s: %#v", name, differences)
		}
	}
}

const scholarsMate = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#"

func TestEachEngineFindsTheBlunder(t *testing.T) {
	for command, name := range map[string]string{"": "Stockfish", "builtin": "builtin"} {
		t.Run(name, func(t *testing.T) {
			if command == "" {
				testenv.Program(t, "stockfish")
			}
			_, positions := stepsOf(t, strings.NewReader(scholarsMate))
			analyst, updates := NewAnalyst(command, nil, t.TempDir()), 0
			defer analyst.Close()
			r, err := analyst.Review(t.Context(), positions, func(partial Review) {
				if updates++; partial.Analysed() != updates {
					t.Errorf("update %d has %d positions", updates, partial.Analysed())
				}
			})
			if err != nil || !strings.HasPrefix(r.Engine, name) || updates != len(positions) {
				t.Fatalf("%s gave %d updates and %v", r.Engine, updates, err)
			}
			notes := r.Annotations().Notes
			if blunder := notes[5]; blunder.Glyph != "??" || blunder.Eval != "#1" || len(blunder.Better) == 0 || notes[6].Eval != "" || notes[6].Glyph != "" {
				t.Errorf("got %+v", notes)
			}
		})
	}
}

func TestAReviewIsNotComputedTwice(t *testing.T) {
	folder := t.TempDir()
	review := func(moves string) (r Review, computed bool) {
		_, positions := stepsOf(t, strings.NewReader(moves))
		r, err := NewAnalyst("builtin", nil, folder).Review(t.Context(), positions, func(Review) { computed = true })
		if err != nil {
			t.Fatal(err)
		}
		return r, computed
	}
	first, _ := review("1. e4 e5")
	for range 20 { // this machine may be busy too
		if slices.ContainsFunc(first.Analyses, func(a *engine.Analysis) bool { return a.Shallow }) {
			first, _ = review("1. e4 e5")
		}
	}
	if again, computed := review("1. e4 e5"); computed || !reflect.DeepEqual(again.Analyses, first.Analyses) || again.Engine != first.Engine {
		t.Errorf("computed again: %v", computed)
	}
	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	if err := os.Truncate(files[0], 20); err != nil {
		t.Fatal(err)
	}
	for _, moves := range []string{"1. e4 e5", "1. e4 e6"} {
		if _, computed := review(moves); !computed {
			t.Errorf("%s came from a damaged file or another game's", moves)
		}
	}
}

func TestAShallowSearchIsRepeatedAtTheNextReview(t *testing.T) {
	shell, folder := testenv.Program(t, "sh"), t.TempDir()
	script, busy := filepath.Join(folder, "engine"), filepath.Join(folder, "busy")
	// While it is busy, the engine misjudges the position after 1. e4.
	err := errors.Join(os.WriteFile(busy, nil, 0o600), os.WriteFile(script, []byte(`while read -r line; do case $line in
uci) echo uciok;;
isready) echo readyok;;
position*e2e4*|position*" b "*) best=a7a6;;
position*) best=a2a3;;
go*) if [ $best = a7a6 ] && [ -e "$1" ]; then echo info depth 2 score cp 900; else echo info depth 12 score cp 0; fi; echo bestmove $best;;
quit) exit;;
esac; done`), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	analyst := NewAnalyst(fmt.Sprintf("%q %q %q", shell, script, busy), nil, folder)
	defer analyst.Close()
	_, positions := stepsOf(t, strings.NewReader("1. e4"))
	for _, want := range []string{"2 searched: ??,", "1 searched: ,", "0 searched: ,"} {
		searched := 0
		r, err := analyst.Review(t.Context(), positions, func(Review) { searched++ })
		if got := fmt.Sprint(searched, " searched: ", marks(r)); errors.Join(err, os.RemoveAll(busy)) != nil || got != want {
			t.Fatalf("got %q and %v, want %q", got, err, want)
		}
	}
}

func TestTheOldestReviewGivesWay(t *testing.T) {
	folder := t.TempDir()
	for i := range maxCached {
		path, written := filepath.Join(folder, fmt.Sprint(i, ".json")), time.Unix(int64(1e9-i), 0)
		if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, written, written)); err != nil {
			t.Fatal(err)
		}
	}
	_, err := NewAnalyst("builtin", nil, folder).Review(t.Context(), board.Start().Line(), nil)
	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	if err != nil || len(files) != maxCached || slices.Contains(files, filepath.Join(folder, fmt.Sprint(maxCached-1, ".json"))) {
		t.Errorf("%d files are left: %v", len(files), err)
	}
}

func TestPGNExtractReadsAnAnnotatedGame(t *testing.T) {
	program := testenv.Program(t, "pgn-extract")
	g := gametest.New(gametest.Config{}).Move("e4", "e5", "Bc4", "Qg5", "Qh5", "Qxd2+", "Bxd2", "Nf6", "Qxf7+", "Kd8", "Qxf8+").Game
	r, err := NewAnalyst("builtin", nil, t.TempDir()).Review(t.Context(), g.State().Position.Line(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var complaints strings.Builder
	extract := exec.CommandContext(t.Context(), program, "--quiet", "-s", "-F", "-w", "100000")
	extract.Stdin, extract.Stderr = bytes.NewReader(pgn.Annotated(g, time.Time{}, r.Annotations())), &complaints
	read, err := extract.Output()
	for _, want := range []string{g.State().Position.FEN(), "Qxd2+ $4", "[%eval ", "(3... "} {
		if err != nil || complaints.Len() > 0 || !strings.Contains(string(read), want) {
			t.Fatalf("no %q in %s\n%v %s", want, read, err, &complaints)
		}
	}
}
