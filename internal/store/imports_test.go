package store

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// gameFile is a game as `import` reads it.
type gameFile struct {
	report  protocol.Report
	options game.Options
}

func asReport(b *gametest.Builder) gameFile { return gameFile{b.Report(), b.Options} }

func asCompact(t *testing.T, b *gametest.Builder) gameFile {
	report, err := protocol.ParseCompact(b.Compact())
	must(t, err)
	return gameFile{report, game.Options{Issuers: b.Options.Issuers, Compact: true}}
}

func mustImport(t *testing.T, s *Store, file gameFile) *Import {
	t.Helper()
	im, err := s.PrepareImport(file.report, file.options)
	must(t, err)
	if overtaken, err := s.Import([]*Import{im}); err != nil || overtaken != nil {
		t.Fatalf("got %v, %v", overtaken, err)
	}
	return im
}

// wantGame checks both the replay and the listing, with no arbiter pinned.
func wantGame(t *testing.T, s *Store, want *game.Game) {
	t.Helper()
	g, err := s.Replay(want.Genesis().ID, nil)
	must(t, err)
	if !reflect.DeepEqual(g.Verdict(), want.Verdict()) {
		t.Errorf("got %+v, want %+v", g.Verdict(), want.Verdict())
	}
	if got := mustFind(t, s, want.Genesis().ID.String()).Summary; got != Summarize(want) {
		t.Errorf("listed as %+v, want %+v", got, Summarize(want))
	}
}

func signedPart(t *testing.T, s *Store, id protocol.GameID) (protocol.Report, bool) {
	t.Helper()
	held, err := s.Holding(id)
	must(t, err)
	report, whole, err := held.Signed(nil)
	must(t, err)
	return report, whole
}

func TestImportsInAnyOrderGiveOneGame(t *testing.T) {
	for seed := range uint64(12) {
		b := gametest.New(gametest.Config{Seed: seed, Mode: protocol.Mode(seed % 3)})
		var files []gameFile
		for range 2 {
			b.RandomMoves(3)
			files = append(files, asReport(b), asCompact(t, b))
		}
		files = append(files, asReport(b.Close()), asCompact(t, b))
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })

		s := openIn(t, t.TempDir())
		for _, file := range files {
			mustImport(t, s, file)
		}
		for _, file := range files {
			if got := mustImport(t, s, file).Effect; got != Unchanged {
				t.Errorf("seed %d: a second import was %s", seed, got)
			}
		}
		wantGame(t, s, b.Game)
		report, whole := signedPart(t, s, b.Genesis().ID)
		if g, err := game.Replay(report, b.Options); err != nil || !whole || !bytes.Equal(g.Report().JSON(), b.Report().JSON()) {
			t.Errorf("seed %d: the report is not the whole game: %v", seed, err)
		}
	}
}

func TestCompactGameIsShownButIsNoReport(t *testing.T) {
	s, b := openIn(t, t.TempDir()), gametest.Random(gametest.Config{}, 12)
	if got := mustImport(t, s, asCompact(t, b)).Effect; got != Added {
		t.Errorf("got %s", got)
	}
	wantGame(t, s, b.Game)
	if report, whole := signedPart(t, s, b.Genesis().ID); whole || hasUnsigned(report) {
		t.Errorf("got %s, %v", report.JSON(), whole)
	}
	if got := mustImport(t, s, asReport(b)).Effect; got != Merged {
		t.Errorf("got %s", got)
	}
}

func TestImportedGameHasNoSeat(t *testing.T) {
	s, b := openIn(t, t.TempDir()), gametest.New(gametest.Config{}).Move("e4")
	mustImport(t, s, asReport(b))
	_, seated, err := s.Seat(b.Genesis().ID, protocol.White)
	if listed := mustFind(t, s, "last"); seated || err != nil || listed.PlayedHere() || listed.Resumable || listed.AwaitsUpload {
		t.Errorf("got %+v, %v, %v", listed, seated, err)
	}
}

func TestTwoReportsRevealAFork(t *testing.T) {
	b := gametest.New(gametest.Config{}).Move("e4")
	other := b.Branch()
	b.Put(b.Draft(protocol.Black, b.Code("e5")))
	other.Put(other.Draft(protocol.Black, other.Code("c5")))
	for _, files := range [][]gameFile{{asReport(b), asReport(other)}, {asCompact(t, b), asReport(other)}, {asReport(b), asCompact(t, other)}} {
		s := openIn(t, t.TempDir())
		for _, file := range files {
			mustImport(t, s, file)
		}
		if got := mustFind(t, s, "last").Outcome; got != (protocol.Outcome{Result: protocol.WhiteWins, Termination: protocol.Fork}) {
			t.Errorf("got %v", got)
		}
	}
}

func TestGameThatDoesNotVerifyIsRefused(t *testing.T) {
	s, b := openIn(t, t.TempDir()), gametest.Random(gametest.Config{}, 6)
	forged := b.Report()
	forged.Records[protocol.Black][3] = slices.Clone(forged.Records[protocol.Black][3])
	forged.Records[protocol.Black][3][20] ^= 1
	for name, report := range map[string]protocol.Report{"forged": forged, "compact, passed off as a report": asCompact(t, b).report} {
		if _, err := s.PrepareImport(report, game.Options{}); !errors.Is(err, ErrRejected) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestImportLeavesASeatAsItWas(t *testing.T) {
	s, b := openIn(t, t.TempDir()), gametest.New(gametest.Config{}).Move("e4")
	id, played := b.Genesis().ID, b.Report()
	must(t, s.Commit(wholeGame(b)))
	ahead := b.Branch()
	ahead.Put(ahead.Draft(protocol.Black, ahead.Code("c5")))

	if im := mustImport(t, s, asReport(ahead)); im.Effect != Merged || im.Retired {
		t.Errorf("got %+v", im)
	}
	wantGame(t, s, ahead.Game)
	if !reflect.DeepEqual(mustLoad(t, s, id), played) || !mustFind(t, s, "last").Resumable {
		t.Error("the seat changed")
	}

	// The seat goes on, and Black shows it another move: only the collection has both.
	must(t, s.Commit(wholeGame(b.Move("e5"))))
	if got := mustFind(t, s, "last").Outcome.Termination; got != protocol.Fork {
		t.Errorf("got %v", got)
	}
}

func TestImportOfOurOwnLostRecordsRetiresTheSeat(t *testing.T) {
	b := gametest.New(gametest.Config{}).Move("e4", "e5")
	backup, bare := wholeGame(b), b.Report()
	b.Move("Nf3")
	bare.Heads = [][]byte{b.Chain(protocol.White)[2].Head().Bytes()}
	for _, file := range []gameFile{asReport(b), asCompact(t, b), {report: bare}} {
		s := openIn(t, t.TempDir())
		must(t, s.Commit(backup))
		if !mustImport(t, s, file).Retired || !errors.Is(s.Commit(backup), ErrRetired) {
			t.Error("the seat could still sign")
		}
	}
}

func TestOvertakenImportIsMergedAgain(t *testing.T) {
	s, b := openIn(t, t.TempDir()), gametest.New(gametest.Config{}).Move("e4")
	short, err := s.PrepareImport(b.Report(), b.Options)
	must(t, err)
	long, err := s.PrepareImport(b.Close().Report(), b.Options)
	must(t, err)
	overtaken, err := s.Import([]*Import{long, short})
	if err != nil || !slices.Equal(overtaken, []*Import{short}) {
		t.Fatalf("got %v, %v", overtaken, err)
	}
	if must(t, s.Reimport(short)); short.Effect != Unchanged {
		t.Errorf("got %s", short.Effect)
	}
	wantGame(t, s, b.Game)
}

func TestGameOutlivesAChangeOfArbiter(t *testing.T) {
	s, b := openIn(t, t.TempDir()), gametest.Random(gametest.Config{Rated: true}, 4)
	must(t, s.Commit(wholeGame(b)))
	g, err := s.Replay(b.Genesis().ID, protocol.Issuers{gametest.ArbiterID: gametest.Key("another").Public()})
	if err != nil || !g.State().Closed {
		t.Errorf("got %v", err)
	}
}

// The signed cases have forks, heads, heartbeats and void records of every kind.
func TestEveryCaseSurvivesImport(t *testing.T) {
	file, err := os.Open("../../protocol/game/testdata/named.jsonl.gz")
	must(t, err)
	defer file.Close()
	lines, err := gzip.NewReader(file)
	must(t, err)
	for cases := json.NewDecoder(lines); cases.More(); {
		var c struct {
			Name   string
			Report json.RawMessage
		}
		must(t, cases.Decode(&c))
		report, err := protocol.ParseReport(c.Report)
		must(t, err)
		want, err := game.Replay(report, game.Options{})
		must(t, err)
		t.Run(c.Name, func(t *testing.T) {
			s := openIn(t, t.TempDir())
			if len(want.Rejected()) > 0 {
				if _, err := s.PrepareImport(report, game.Options{}); !errors.Is(err, ErrRejected) {
					t.Errorf("got %v", err)
				}
				return
			}
			compact, err := protocol.ParseCompact(want.Compact())
			must(t, err)
			mustImport(t, s, gameFile{compact, game.Options{Compact: true}})
			mustImport(t, s, gameFile{report: report})
			wantGame(t, s, want)
			held, err := s.Holding(want.Genesis().ID)
			must(t, err)
			if _, whole, err := held.Signed(nil); !whole || err != nil {
				t.Errorf("no whole report: %v", err)
			}
			verified, err := held.Verify(nil)
			if err != nil || !bytes.Equal(verified.Compact(), want.Compact()) {
				t.Errorf("another compact form, or %v", err)
			}
		})
	}
}

func FuzzUnpack(f *testing.F) {
	packed, err := pack(gametest.Random(gametest.Config{Mode: protocol.Online}, 2).Report())
	must(f, err)
	f.Add(packed)
	f.Fuzz(func(t *testing.T, packed []byte) {
		report, err := unpack(packed)
		if err != nil {
			return
		}
		if again, err := pack(report); err != nil || len(again) != len(packed) {
			t.Errorf("%d bytes became %d, %v", len(packed), len(again), err)
		}
		union, _ := merge(protocol.Report{}, report)
		if _, grew := merge(union, report); grew {
			t.Error("a second merge added something")
		}
	})
}
