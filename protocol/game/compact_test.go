package game_test

import (
	"bytes"
	"testing"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

func expand(data []byte, options game.Options) (*game.Game, error) {
	report, err := protocol.ParseCompact(data)
	if err != nil {
		return nil, err
	}
	options.Compact = true
	return game.Replay(report, options)
}

func compacted(t *testing.T, g *game.Game, options game.Options) *game.Game {
	t.Helper()
	expanded, err := expand(g.Compact(), options)
	check(t, err)
	return expanded
}

func TestCompactKeepsTheVerdict(t *testing.T) {
	t.Parallel()
	roundTrip := func(g *game.Game, options game.Options) {
		want, again := g.Verdict(), compacted(t, g, options)
		want.Rejected = []game.Rejection{}
		sameVerdict(t, again.Verdict(), want)
		if !bytes.Equal(again.Compact(), g.Compact()) {
			t.Fatalf("%s: compacting twice changes the bytes", want.GameID)
		}
	}
	for _, c := range loadCases(t, "named") {
		roundTrip(replay(t, c.report(t), game.Options{}), game.Options{})
	}
	for seed := range uint64(seeds / 2) {
		b := playUnruly(unrulyGame(seed), 40)
		roundTrip(b.Game, b.Options)
	}
}

func TestFortyMovesTakeUnderTwoKilobytes(t *testing.T) {
	t.Parallel()
	for _, mode := range []protocol.Mode{protocol.Offline, protocol.Online} {
		b := gametest.Random(gametest.Config{Mode: mode}, 80)
		if size := len(b.Compact()); size > 2048 {
			t.Errorf("%s: %d bytes", mode, size)
		}
		sameVerdict(t, compacted(t, b.Game, b.Options).Verdict(), b.Verdict())
	}
}

func TestTamperingWithAnyByteIsRejected(t *testing.T) {
	t.Parallel()
	b := gametest.Played(gametest.Config{Mode: protocol.Online}, "e4", "e5")
	data := b.Compact()
	for i := range data {
		tampered := bytes.Clone(data)
		tampered[i] ^= 1 << (i % 8)
		for _, damaged := range [][]byte{tampered, data[:i]} {
			if g, err := expand(damaged, b.Options); err == nil && len(g.Rejected()) == 0 {
				t.Errorf("damage at byte %d of %d passes", i, len(data))
			}
		}
	}
}

func TestOnlyASignatureVouches(t *testing.T) {
	b := gametest.Played(gametest.Config{}, "e4", "e5")
	report, err := protocol.ParseCompact(b.Compact())
	check(t, err)
	if g := replay(t, report, game.Options{}); g.Held() != [3]protocol.Seq{} {
		t.Errorf("as a report, it has %v admitted", g.Held())
	}
	report.Records[black] = report.Records[black][:len(report.Records[black])-1]
	if g := replay(t, report, game.Options{Compact: true}); g.Held()[black] > 0 {
		t.Errorf("without Black's last record, it has %v admitted", g.Held())
	}
}

// A store keeps the union of what it imports, in whatever form.
func TestACompactGameMergesWithReports(t *testing.T) {
	b := gametest.New(gametest.Config{}).Move("e4", "e5")
	half, rival := b.Branch(), b.Branch()
	rival.Put(rival.Draft(white, rival.Code("d4")))
	whole := compacted(t, b.Move("Nf3").Close().Game, b.Options)

	for other, want := range map[*game.Game]string{half.Game: "final 1-0 resignation", rival.Game: "final 0-1 fork"} {
		g := replay(t, union(whole.Report(), other.Report()), game.Options{Compact: true})
		wantOutcome(t, g, want)
		wantOutcome(t, compacted(t, g, b.Options), want)
		if g.Held() != b.Held() || len(g.Rejected()) > 0 {
			t.Errorf("%s: holds %v, rejected %+v", want, g.Held(), g.Rejected())
		}
	}
}

func FuzzCompact(f *testing.F) {
	b := gametest.Played(gametest.Config{Mode: protocol.Online}, "e4", "e5", "Nf3")
	f.Add(b.Compact())
	f.Fuzz(func(t *testing.T, data []byte) {
		g, err := expand(data, b.Options)
		if err != nil || g.Genesis().Hash != b.Genesis().Hash {
			return
		}
		for side, n := range g.Held() {
			if signer := protocol.Side(side); n > 0 && g.Chain(signer)[n-1].ID != b.Chain(signer)[n-1].ID {
				t.Fatalf("admitted a record that %s never signed", signer)
			}
		}
	})
}
