package store

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pawnterm/internal/config"
	"pawnterm/internal/store/db"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openIn(t testing.TB, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

// wholeGame is all that White would have committed of a game so far.
func wholeGame(b *gametest.Builder) Batch {
	id, summary := b.Genesis().ID, Summarize(b.Game)
	return Batch{
		Game: id, Genesis: b.Genesis(), Summary: &summary, Receipts: b.Report().Receipts,
		Records: slices.Concat(b.Chain(protocol.White), b.Chain(protocol.Black), b.Chain(protocol.Arbiter)),
		Seat:    &Seat{Game: id, Side: protocol.White, Memo: []byte("memo"), Done: b.State().Closed},
	}
}

// enrol joins a home, as White, to a game's arbiter.
func enrol(t *testing.T, dir string, b *gametest.Builder) *config.Enrolment {
	e := &config.Enrolment{Issuers: b.Options.Issuers, Cert: b.Genesis().Players[protocol.White]}
	must(t, config.Home{Dir: dir}.SaveEnrolment(e))
	return e
}

func mustLoad(t *testing.T, s *Store, id protocol.GameID) protocol.Report {
	t.Helper()
	report, err := s.Load(id)
	must(t, err)
	return report
}

func mustFind(t *testing.T, s *Store, name string) Listed {
	t.Helper()
	listed, err := s.Find(name)
	must(t, err)
	return listed
}

func TestCommittedGameIsThereAfterReopening(t *testing.T) {
	dir, b := t.TempDir(), gametest.Random(gametest.Config{White: `o'Zoë "; --`}, 20)
	first, err := Open(dir)
	must(t, err)
	must(t, first.Commit(wholeGame(b)))
	must(t, first.Close())

	s := openIn(t, dir)
	must(t, s.Commit(wholeGame(b)))
	if got := mustLoad(t, s, b.Genesis().ID); !reflect.DeepEqual(got, b.Report()) {
		t.Errorf("got %s, want %s", got.JSON(), b.Report().JSON())
	}
	if got := mustFind(t, s, "last"); got.Summary != Summarize(b.Game) || got.Played != [2]bool{true, false} {
		t.Errorf("listed as %+v", got)
	}
}

func TestSecondRecordForANumberUndoesTheWholeBatch(t *testing.T) {
	s, b := openIn(t, t.TempDir()), gametest.New(gametest.Config{})
	other := b.Branch().Move("d4", "d5")
	must(t, s.Commit(wholeGame(b.Move("e4"))))

	batch := wholeGame(other)
	slices.Reverse(batch.Records) // the new numbers first
	batch.Seat.Memo = []byte("changed")
	if err := s.Commit(batch); !errors.Is(err, ErrConflict) {
		t.Fatalf("got %v", err)
	}
	seat, _, err := s.Seat(batch.Game, protocol.White)
	if err != nil || string(seat.Memo) != "memo" || !reflect.DeepEqual(mustLoad(t, s, batch.Game), b.Report()) {
		t.Errorf("part of the batch was stored: %+v, %v", seat, err)
	}
}

func TestEvidenceIsKeptOnceAndProvesTheFork(t *testing.T) {
	s, b := openIn(t, t.TempDir()), gametest.New(gametest.Config{}).Move("e4")
	rival := b.Branch().Move("c5").Chain(protocol.Black)[1]
	batch := wholeGame(b.Move("e5"))
	batch.Forks, batch.Heads = []protocol.Record{rival.Record}, [][]byte{rival.Head().Bytes(), rival.Head().Bytes()}
	must(t, s.Commit(batch))
	must(t, s.Commit(batch))

	if report := mustLoad(t, s, batch.Game); len(report.Heads) != 1 || len(report.Records[protocol.Black]) != 3 {
		t.Errorf("got %s", report.JSON())
	}
	g, err := s.Replay(batch.Game, nil)
	must(t, err)
	if got := g.State().Outcome; got != (protocol.Outcome{Result: protocol.WhiteWins, Termination: protocol.Fork}) {
		t.Errorf("got %v", got)
	}
}

func TestBothSeatsOfOneGameInOneHome(t *testing.T) {
	dir, b := t.TempDir(), gametest.New(gametest.Config{}).Move("e4")
	white, black := openIn(t, dir), openIn(t, dir)
	lagging := wholeGame(b)
	lagging.Seat = &Seat{Game: lagging.Game, Side: protocol.Black, Memo: []byte("black's")}
	must(t, white.Commit(wholeGame(b.Close())))
	must(t, black.Commit(lagging))

	unfinished, err := white.Unfinished()
	must(t, err)
	if want := []Unfinished{{*lagging.Seat, Summarize(b.Game)}}; !reflect.DeepEqual(unfinished, want) {
		t.Errorf("got %+v, want %+v", unfinished, want)
	}
}

func TestRetiredSeatStaysRetired(t *testing.T) {
	s, b := openIn(t, t.TempDir()), gametest.New(gametest.Config{}).Move("e4")
	batch := wholeGame(b)
	batch.Seat.Retired, batch.Seat.Done = true, true
	must(t, s.Commit(batch))
	if err := s.Commit(wholeGame(b.Move("e5"))); !errors.Is(err, ErrRetired) {
		t.Errorf("got %v", err)
	}
	if listed := mustFind(t, s, "last"); listed.Resumable || listed.AwaitsUpload || listed.Plies != 1 {
		t.Errorf("listed as %+v", listed)
	}
}

func TestGameWaitsForUploadAgainWhenItGrows(t *testing.T) {
	s, b := openIn(t, t.TempDir()), gametest.New(gametest.Config{Rated: true}).Move("e4", "e5")
	enrolment := enrol(t, s.home.Dir, b)
	waiting := func(want int) []Upload {
		t.Helper()
		uploads, err := s.AwaitingUpload(enrolment)
		if err != nil || len(uploads) != want || mustFind(t, s, "last").AwaitsUpload != (want > 0) {
			t.Fatalf("got %v, %v; want %d", uploads, err, want)
		}
		return uploads
	}
	grow := func(i int) {
		must(t, s.Commit(Batch{Game: b.Genesis().ID, Heads: [][]byte{b.Chain(protocol.Black)[i].Head().Bytes()}}))
	}
	must(t, s.Commit(wholeGame(b)))
	waiting(0)
	must(t, s.Commit(wholeGame(b.Close())))
	outdated := waiting(1)[0]
	grow(0)
	must(t, s.MarkUploaded(outdated, nil, nil))
	must(t, s.MarkUploaded(waiting(1)[0], nil, nil))
	grow(0)
	waiting(0)
	grow(1)
	waiting(1)
}

func TestKnownKeys(t *testing.T) {
	s := openIn(t, t.TempDir())
	must(t, s.RememberKey("bo", gametest.Key("old").Public()))
	must(t, s.RememberKey("bo", gametest.Key("new").Public()))
	if key, found, err := s.KnownKey("bo"); key != gametest.Key("new").Public() || !found || err != nil {
		t.Errorf("got %v, %v, %v", key, found, err)
	}
	if _, found, err := s.KnownKey("b%"); found || err != nil {
		t.Errorf("got %v, %v", found, err)
	}
}

func TestListingAndFinding(t *testing.T) {
	s := openIn(t, t.TempDir())
	if _, err := s.Find("last"); !errors.Is(err, ErrNoGame) {
		t.Errorf("in an empty store: got %v", err)
	}
	// The store takes a genesis as it is, so one will do for many ids.
	genesis := *gametest.New(gametest.Config{}).Genesis()
	var ids []protocol.GameID
	for i := range pageSize + 1 {
		genesis.ID = protocol.GameID{0xab, byte(i >> 8), byte(i), 0xff}
		must(t, s.Commit(Batch{Genesis: &genesis}))
		ids = append(ids, genesis.ID)
	}
	var walked []protocol.GameID
	for listed, err := range s.Games(0) {
		must(t, err)
		walked = append(walked, listed.Game)
	}
	if count, err := s.Count(); !slices.Equal(walked, ids) || count != len(ids) || err != nil {
		t.Errorf("walked %d games and counted %d, %v", len(walked), count, err)
	}
	if page, err := s.Page(pageSize-1, 5); err != nil || len(page) != 2 || page[0].Game != ids[1] {
		t.Errorf("got %v, %v", page, err)
	}
	for name, want := range map[string]protocol.GameID{"Last": ids[pageSize], "AB0007f": ids[7], ids[3].String(): ids[3], "ab01": ids[pageSize]} {
		if got := mustFind(t, s, " "+name+"\r").Game; got != want {
			t.Errorf("%q: got %s, want %s", name, got, want)
		}
	}
	for _, name := range []string{"", "ac", "%", ids[3].String() + "0"} {
		if _, err := s.Find(name); !errors.Is(err, ErrNoGame) {
			t.Errorf("%q: got %v", name, err)
		}
	}
	if _, err := s.Find("ab000"); err == nil || !strings.Contains(err.Error(), "several games") {
		t.Errorf("got %v", err)
	}
}

func TestPendingGameIsGivenUpAfterTheWait(t *testing.T) {
	s, b := openIn(t, t.TempDir()), gametest.New(gametest.Config{}).Move("e4")
	const day = 24 * time.Hour
	must(t, s.Commit(wholeGame(b)))
	pending := mustFind(t, s, "last")
	must(t, s.Commit(wholeGame(b.Close())))
	now := time.Now()
	got := []game.Status{pending.StatusAt(now.Add(6 * day)), pending.StatusAt(now.Add(8 * day)), mustFind(t, s, "last").StatusAt(now.Add(8 * day))}
	if want := []game.Status{game.Pending, GivenUp, game.Final}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestStartUpReadsNoWholeTable(t *testing.T) {
	s := openIn(t, t.TempDir())
	for query, index := range map[string]string{selectUnfinished: "seats_unfinished", strings.ReplaceAll(selectUploads, "?1", "1"): "seats_to_upload"} {
		must(t, s.file.Read(func(tx *db.Tx) {
			var ignored int
			plan := db.List(tx, func(detail *string) db.Into { return db.Into{&ignored, &ignored, &ignored, detail} }, "EXPLAIN QUERY PLAN "+query)
			for _, step := range plan {
				if !strings.HasPrefix(step, "SEARCH") && !strings.HasSuffix(step, index) {
					t.Errorf("%s: %s", query, step)
				}
			}
		}))
	}
}

// BenchmarkCommit stores a record, a memo and a summary, as each move does.
func BenchmarkCommit(b *testing.B) {
	s, batch := openIn(b, b.TempDir()), wholeGame(gametest.New(gametest.Config{}).Move("e4"))
	must(b, s.Commit(batch))
	entry := *batch.Records[0]
	batch.Genesis, batch.Records = nil, []*game.Entry{&entry}
	for b.Loop() {
		entry.Seq++
		entry.Signer = entry.Signer.Other()
		batch.Summary.Records++
		batch.Seat.Memo[0]++
		must(b, s.Commit(batch))
	}
}
