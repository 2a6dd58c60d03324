package store

import (
	"time"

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
}

// Summarize takes the same time however long the game is.
func Summarize(g *game.Game) Summary {
	genesis, state := g.Genesis(), g.State()
	return Summary{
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
}

// summaryColumns selects from games and progress what Summary.columns reads.
const summaryColumns = `id, white, black, initial_ms, increment_ms, rated, mode, report_wait_days,
	status, result, termination, closed, plies, records`

func (s *Summary) columns() into {
	return into{
		fixed(s.Game[:]), &s.Names[protocol.White], &s.Names[protocol.Black], &s.Time.Initial, &s.Time.Increment,
		&s.Rated, &s.Mode, &s.ReportWaitDays,
		&s.Status, &s.Outcome.Result, &s.Outcome.Termination, &s.Closed, &s.Plies, &s.Records,
	}
}

func (tx *transaction) addToCollection(genesis *protocol.Genesis, now time.Time) (gameNumber, error) {
	number, err := tx.addGame(genesis)
	if err != nil {
		return 0, err
	}
	terms := genesis.Terms
	_, err = tx.exec(`INSERT INTO progress (game, white, black, initial_ms, increment_ms, rated, mode, report_wait_days, added, changed)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?9, ?9) ON CONFLICT DO NOTHING`,
		number, genesis.Players[protocol.White].User, genesis.Players[protocol.Black].User,
		terms.Time.Initial, terms.Time.Increment, terms.Rated, terms.Mode, terms.Profile.ReportWaitDays, now.Unix())
	return number, err
}

const setStanding = `UPDATE progress SET status = ?1, result = ?2, termination = ?3, closed = ?4, plies = ?5, records = ?6`

func (tx *transaction) updateSummary(update string, number gameNumber, s Summary) error {
	_, err := tx.exec(update, s.Status, s.Outcome.Result, s.Outcome.Termination, s.Closed, s.Plies, s.Records, number)
	return err
}

// advanceSummary ignores a summary of fewer records than the stored one: when
// two processes play each other in one home, either may lag. It also leaves
// alone one that takes in an import, which the player knows nothing of.
func (tx *transaction) advanceSummary(number gameNumber, s Summary) error {
	return tx.updateSummary(setStanding+` WHERE game = ?7 AND records <= ?6 AND NOT imported`, number, s)
}
