package store

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// play stores a finished game that this device played as me.
func play(t testing.TB, s *Store, b *gametest.Builder, me protocol.Side) {
	batch := wholeGame(b.Close())
	batch.Seat.Side = me
	must(t, s.Commit(batch))
}

func TestScoreFollowsTheKeyOrTheAccount(t *testing.T) {
	s := openIn(t, t.TempDir())
	certified := gametest.New(gametest.Config{Rated: true})
	enrol(t, s.home.Dir, certified)
	play(t, s, certified.Move("e4"), protocol.White) // the mover resigns
	play(t, s, gametest.New(gametest.Config{White: "bo", Black: "ada"}).Move("e4"), protocol.Black)
	play(t, s, gametest.New(gametest.Config{Seed: 1}).Move("e4", "e5").Act(protocol.White, protocol.OpDrawOffer).Act(protocol.Black, protocol.OpDrawAccept), protocol.White)
	must(t, s.Commit(wholeGame(gametest.New(gametest.Config{Seed: 2}).Move("e4"))))
	mustImport(t, s, gameFile{report: gametest.Played(gametest.Config{Seed: 3}, "e4").Report()})

	scores, err := s.Scores()
	must(t, err)
	bo, other := gametest.Key("bo").Public(), gametest.Key("bo's laptop").Public()
	got := []Score{scores.Against(bo, ""), scores.Against(bo, "bo"), scores.Against(other, "bo"), scores.Against(other, ""), Scores{}.Against(bo, "")}
	if want := []Score{{1, 1, 1}, {1, 1, 1}, {Wins: 1}, {}, {}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSearch(t *testing.T) {
	s := openIn(t, t.TempDir())
	play(t, s, gametest.New(gametest.Config{Black: "bo"}).Move("e4", "c5", "Nf3"), protocol.White)
	play(t, s, gametest.New(gametest.Config{White: "Bob", Black: "ada"}).Move("e4", "e6", "d4", "d5", "Nc3", "Bb4", "e5"), protocol.Black)
	must(t, s.Commit(wholeGame(gametest.New(gametest.Config{Black: "ZOË 100%"}).Move("e4", "c5"))))
	mustImport(t, s, gameFile{report: gametest.Played(gametest.Config{White: "adam", Black: "cy"}, "d4").Report()})
	for filter, want := range map[Filter]string{
		{}:                              "cy ZOË 100% ada bo",
		{Opponent: " BO"}:               "bo",
		{Opponent: "b"}:                 "ada bo",
		{Opponent: "ada"}:               "cy",
		{Opponent: "zoe\u0308"}:         "ZOË 100%",
		{Opponent: "zoe"}:               "ZOË 100%",
		{Text: "zoe"}:                   "ZOË 100%",
		{Opponent: "%"}:                 "ZOË 100%",
		{Result: "Won"}:                 "bo",
		{Result: "1-0"}:                 "cy ada bo",
		{Opening: "SICILIAN"}:           "ZOË 100% bo",
		{Opening: "c1", Result: "lost"}: "ada",
		{Text: "win"}:                   "bo",
		{Text: "winawer bo"}:            "ada",
		{Text: "sicil unfinished"}:      "ZOË 100%",
		{Text: "draw"}:                  "",
	} {
		page, total, err := s.Search(filter, 0, 10)
		var blacks []string
		for _, l := range page {
			blacks = append(blacks, l.Names[protocol.Black])
		}
		if got := strings.Join(blacks, " "); got != want || total != len(page) || err != nil {
			t.Errorf("%+v: got %q of %d, %v; want %q", filter, got, total, err, want)
		}
	}
	if page, total, err := s.Search(Filter{Result: "1-0"}, 2, 5); len(page) != 1 || total != 3 || err != nil {
		t.Errorf("the last page has %d of %d, %v", len(page), total, err)
	}
}

func TestBackupOfAnAnchoredOfflineGameNeedsNoArbiter(t *testing.T) {
	s, b := openIn(t, t.TempDir()), gametest.Played(gametest.Config{Rated: true}, "e4")
	b.Anchor(1)
	if im, err := s.PrepareImport(b.Report(), game.Options{}); err != nil || im.Unchecked != 1 || im.summary.Outcome != b.State().Outcome {
		t.Errorf("got %+v, %v", im, err)
	}
}

// BenchmarkLobbyAndSearch reads 10,000 games against 100 opponents.
func BenchmarkLobbyAndSearch(b *testing.B) {
	s := openIn(b, b.TempDir())
	for opponent := range 100 {
		played := gametest.Random(gametest.Config{Seed: uint64(opponent), Black: fmt.Sprint("player ", opponent)}, 6)
		batch, genesis := wholeGame(played), *played.Genesis()
		for i := range 100 {
			genesis.ID[0], batch.Genesis, batch.Records = byte(i), &genesis, nil
			must(b, s.Commit(batch))
		}
	}
	b.Run("scores", func(b *testing.B) {
		for b.Loop() {
			_, err := s.Scores()
			must(b, err)
		}
	})
	b.Run("search", func(b *testing.B) {
		for b.Loop() {
			_, _, err := s.Search(Filter{Text: "player 7 lost opening"}, 0, 50)
			must(b, err)
		}
	})
}
