package store

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"pawnterm/internal/bulkhead"
	"pawnterm/internal/files/gamefile"
	"pawnterm/internal/store/db"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Summary is what a listing shows of a game without replaying it.
type Summary struct {
	Game           protocol.GameID
	Names          [2]string // by side; other people's text
	Time           protocol.TimeControl
	Rated          bool
	Mode           protocol.Mode
	ReportWaitDays int

	Status  game.Status
	Outcome protocol.Outcome
	Closed  bool
	Plies   int
	Records int
	// Opening is its ECO code and its name. It may be "" until Search has needed it.
	Opening string
}

// Summarize leaves out the opening of a game under way, which would cost every move some time.
func Summarize(g *game.Game) Summary {
	genesis, state := g.Genesis(), g.State()
	s := Summary{
		Game:           genesis.ID,
		Names:          [2]string{genesis.Players[protocol.White].User, genesis.Players[protocol.Black].User},
		Time:           genesis.Terms.Time,
		Rated:          genesis.Terms.Rated,
		Mode:           genesis.Terms.Mode,
		ReportWaitDays: genesis.Terms.Profile.ReportWaitDays,
		Status:         state.Status(),
		Outcome:        state.Outcome,
		Closed:         state.Closed,
		Plies:          state.Position.Ply(),
		Records:        len(g.Chain(protocol.White)) + len(g.Chain(protocol.Black)) + len(g.Chain(protocol.Arbiter)),
	}
	if s.Status != game.Pending {
		s.Opening = openingOf(g)
	}
	return s
}

func openingOf(g *game.Game) string {
	position := g.State().Position
	return strings.TrimSpace(position.ECO() + " " + position.Opening())
}

// SummaryColumns selects what Summary.Columns reads, on a device and on an arbiter.
const SummaryColumns = `id, white, black, initial_ms, increment_ms, rated, mode, report_wait_days,
	status, result, termination, closed, plies, records`

// Columns has all but the opening.
func (s *Summary) Columns() db.Into {
	return db.Into{
		db.Fixed(s.Game[:]), &s.Names[protocol.White], &s.Names[protocol.Black], &s.Time.Initial, &s.Time.Increment,
		&s.Rated, &s.Mode, &s.ReportWaitDays,
		&s.Status, &s.Outcome.Result, &s.Outcome.Termination, &s.Closed, &s.Plies, &s.Records,
	}
}

func addToCollection(tx *db.Tx, genesis *protocol.Genesis) db.GameNumber {
	number, terms := tx.AddGame(genesis), genesis.Terms
	added := tx.Exec(`INSERT INTO progress (game, white, black, initial_ms, increment_ms, rated, mode, report_wait_days, added, changed)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?9, ?9) ON CONFLICT DO NOTHING`,
		number, genesis.Players[protocol.White].User, genesis.Players[protocol.Black].User,
		terms.Time.Initial, terms.Time.Increment, terms.Rated, terms.Mode, terms.Profile.ReportWaitDays, time.Now().Unix())
	if added {
		setPlayers(tx, genesis)
	}
	return number
}

// updateSummary takes the rest of the statement, whose arguments begin at ?8.
func updateSummary(tx *db.Tx, rest string, s Summary, args ...any) (changed bool) {
	return tx.Exec(`UPDATE progress SET status = ?1, result = ?2, termination = ?3, closed = ?4, plies = ?5, records = ?6, opening = ?7`+rest,
		append([]any{s.Status, s.Outcome.Result, s.Outcome.Termination, s.Closed, s.Plies, s.Records, s.Opening}, args...)...)
}

// judged is a game's summary as of one revision.
type judged struct {
	Summary
	basis Revision
}

func (s *Store) judge(id protocol.GameID, pinned protocol.Issuers) (*judged, error) {
	held, err := s.Holding(id)
	if err != nil {
		return nil, err
	}
	g, err := held.Verify(pinned)
	if err != nil {
		return nil, err
	}
	summary := Summarize(g)
	summary.Opening = cmp.Or(summary.Opening, openingOf(g))
	return &judged{summary, held.revision}, nil
}

// refresh replays the games that a condition on progress picks, and stores their
// summaries. One that doesn't verify whole keeps the summary that it has.
func (s *Store) refresh(condition string) error {
	ids, err := s.idsWhere(condition)
	if err != nil || len(ids) == 0 {
		return err
	}
	pinned := s.enrolment().Issuers
	fresh := slices.Collect(gamefile.Map(slices.Values(ids), func(id protocol.GameID) (j *judged) {
		// These goroutines are behind no guest's bulkhead. Check reports what is wrong with a game.
		_ = bulkhead.Try(func() (err error) {
			j, err = s.judge(id, pinned)
			return err
		})
		return j
	}))
	// Small transactions, since a game in play may be waiting.
	for batch := range slices.Chunk(slices.DeleteFunc(fresh, func(j *judged) bool { return j == nil }), pageSize) {
		err = cmp.Or(err, s.file.Write(func(tx *db.Tx) {
			for _, j := range batch {
				updateSummary(tx, `, stale = 0 WHERE game = (SELECT number FROM games WHERE id = ?8) AND revision = ?9`, j.Summary, j.Game[:], j.basis)
			}
		}))
	}
	if errors.Is(err, ErrDiskFull) {
		return nil // the earlier summaries have to do
	}
	return err
}

func (s *Store) idsWhere(condition string) ([]protocol.GameID, error) {
	return db.ReadList(s.file, func(id *protocol.GameID) db.Into { return db.Into{db.Fixed(id[:])} }, `SELECT id FROM progress JOIN games ON number = game WHERE `+condition)
}
