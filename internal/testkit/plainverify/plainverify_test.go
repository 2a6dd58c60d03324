package plainverify_test

import (
	"errors"
	"strings"
	"testing"

	"pawnterm/internal/files/gamefile"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/testkit/plainverify"
	"pawnterm/protocol"
)

func TestReachesTheJudgesPosition(t *testing.T) {
	for seed := range uint64(5) {
		g := gametest.Random(gametest.Config{Seed: seed}, 150)
		fen, err := plainverify.Verify(g.Report().JSON())
		if want := strings.Fields(g.Verdict().FEN)[0]; err != nil || !strings.HasPrefix(fen, want+" ") {
			t.Errorf("seed %d: got %q, %v; want %q", seed, fen, err, want)
		}
	}
}

func TestChecksEverySignature(t *testing.T) {
	report := gametest.Played(gametest.Config{}, "e4", "e5").Report()
	for _, wires := range report.Records {
		for _, wire := range wires {
			wire[len(wire)-40] ^= 1
			if _, err := plainverify.Verify(report.JSON()); !errors.Is(err, protocol.ErrSignature) {
				t.Errorf("got %v, want a bad signature", err)
			}
			wire[len(wire)-40] ^= 1
		}
	}
}

// BenchmarkVerify goes from a file's bytes to a verdict, on one core, for games of 40 moves.
func BenchmarkVerify(b *testing.B) {
	var reports, compacts [][]byte
	records := 0
	for seed := range uint64(20) {
		g := gametest.Random(gametest.Config{Seed: seed}, 80)
		reports, compacts = append(reports, g.Report().JSON()), append(compacts, g.Compact())
		records += int(g.Held()[protocol.White] + g.Held()[protocol.Black])
	}
	run := func(name string, files [][]byte, verify func([]byte) error) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, file := range files {
					if err := verify(file); err != nil {
						b.Fatal(err)
					}
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*records), "µs/record")
		})
	}
	run("plain", reports, func(file []byte) error {
		_, err := plainverify.Verify(file)
		return err
	})
	run("report", reports, func(file []byte) error { return judge(gamefile.Item{Data: file}) })
	run("compact", compacts, func(file []byte) error { return judge(gamefile.Item{Data: file, Compact: true}) })
}

func judge(item gamefile.Item) error {
	g, err := item.Replay(nil)
	if err == nil && !g.Verdict().Closed {
		return errors.New("the game did not verify")
	}
	return err
}
