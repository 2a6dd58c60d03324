package store

import (
	"cmp"
	"database/sql"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/referee"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Ruling is the stored verdict on a game, which ratings and listings follow.
type Ruling struct {
	Summary
	FEN string
	// EndedBy signed the record that ended the game; Arbiter if no player did.
	EndedBy protocol.Side
	// OpenClaim is a win by a claim that the loser has not acknowledged.
	OpenClaim bool
}

// Rule reads the ruling off a game.
func Rule(g *game.Game) Ruling {
	state := g.State()
	r := Ruling{Summary: Summarize(g), FEN: state.Position.FEN(), EndedBy: protocol.Arbiter}
	if by := state.EndedBy; by.Seq != 0 && state.Phase == game.Ended && !state.Forked {
		r.EndedBy = by.Signer
		if by.Op == protocol.OpFlagClaim && r.Status == game.Final {
			chain := g.Chain(by.Signer.Other())
			r.OpenClaim = len(chain) == 0 || chain[len(chain)-1].Seen < by.Seq
		}
		if by.Op == protocol.OpVerdictAbandon && endedOtherwise(g) {
			r.Status, r.Outcome = game.Disputed, protocol.Outcome{Termination: protocol.Disputed}
		}
	}
	return r
}

// endedOtherwise reports whether the players' own records give an online game
// another result. It may have been finished while the arbiter was down, and its
// loser have come back alone with only the first part.
func endedOtherwise(g *game.Game) bool {
	if g.Genesis().Terms.Mode != protocol.Online {
		return false
	}
	records := g.Report().Records
	records[protocol.Arbiter] = nil
	played, err := game.Replay(protocol.Report{Genesis: g.Genesis().Bytes, Records: records}, game.Options{})
	if err != nil {
		return false
	}
	// With no arbiter, leaving may have a milder rule.
	own := played.State()
	return own.Status() == game.Final && own.Outcome.Termination != protocol.Abandoned && own.Outcome.Result != g.State().Outcome.Result
}

// Filing is one step of one game on its way to the ledger.
type Filing struct {
	Game protocol.GameID
	At   clocks.Millis
	referee.Writes
	// Certified goes with Writes.Genesis: this arbiter issued both certificates.
	Certified bool
	// Ruling, unless nil, replaces the stored one.
	Ruling *Ruling
	// Reported says whose own report this is.
	Reported [2]bool
}

// Empty reports whether there is nothing to write.
func (f *Filing) Empty() bool {
	return f.Writes.Empty() && f.Ruling == nil && f.Reported == [2]bool{}
}

// File writes the steps of many games in one durable transaction. The primary
// keys refuse a second receipt or record under one number.
func (l *Ledger) File(filings []*Filing) error {
	return l.write(func(tx *transaction) error {
		for _, f := range filings {
			if err := tx.file(f); err != nil {
				return err
			}
		}
		return nil
	})
}

func (tx *transaction) file(f *Filing) error {
	number, err := tx.openCase(f)
	if err != nil {
		return err
	}
	for _, entry := range f.Records {
		if _, err := tx.addRecord(number, entry.Signer, entry.Seq, entry.Wire); err != nil {
			return err
		}
	}
	for _, receipt := range f.Receipts {
		if _, err := tx.exec(`INSERT INTO receipts VALUES (?, ?, ?)`, number, receipt.Number, receipt.Bytes()); err != nil {
			return err
		}
	}
	evidence := protocol.Report{Heads: f.Heads, Heartbeats: f.Heartbeats}
	for _, record := range f.Loose {
		evidence.Records[record.Signer] = append(evidence.Records[record.Signer], record.Wire())
	}
	if _, err := tx.addEvidence(number, evidence); err != nil {
		return err
	}
	return tx.updateCase(number, f)
}

func (tx *transaction) openCase(f *Filing) (gameNumber, error) {
	if f.Genesis == nil {
		return tx.findGame(f.Game)
	}
	number, err := tx.addGame(f.Genesis)
	if err != nil {
		return 0, err
	}
	white, black, terms := f.Genesis.Players[protocol.White], f.Genesis.Players[protocol.Black], f.Genesis.Terms
	_, err = tx.exec(`INSERT INTO cases (game, white, black, white_key, black_key, certified, initial_ms, increment_ms, rated, mode, report_wait_days, added)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, number, white.User, black.User, white.Device[:], black.Device[:], f.Certified,
		terms.Time.Initial, terms.Time.Increment, terms.Rated, terms.Mode, terms.Profile.ReportWaitDays, f.At)
	return number, err
}

func (tx *transaction) updateCase(number gameNumber, f *Filing) (err error) {
	update := func(query string, args ...any) {
		_, failure := tx.exec(query, args...)
		err = cmp.Or(err, failure)
	}
	if f.Clock != 0 {
		update(`UPDATE cases SET clock = ? WHERE game = ?`, f.Clock, number)
	}
	if f.Public != nil {
		update(`UPDATE cases SET white_public = ?, black_public = ? WHERE game = ?`, f.Public[protocol.White], f.Public[protocol.Black], number)
	}
	if f.Reported != [2]bool{} {
		update(`UPDATE cases SET white_reported = iif(?1 AND white_reported = 0, ?3, white_reported),
			black_reported = iif(?2 AND black_reported = 0, ?3, black_reported) WHERE game = ?4`,
			f.Reported[protocol.White], f.Reported[protocol.Black], f.At, number)
	}
	if r := f.Ruling; r != nil {
		// A game keeps its place in the order of ratings for as long as its result stands.
		update(`UPDATE cases SET decided = iif(status = ?1 AND result = ?2, decided, ?10),
			status = ?1, result = ?2, termination = ?3, closed = ?4, plies = ?5, records = ?6, fen = ?7, ended_by = ?8, open_claim = ?9
			WHERE game = ?11`, r.Status, r.Outcome.Result, r.Outcome.Termination, r.Closed, r.Plies, r.Records, r.FEN, r.EndedBy, r.OpenClaim, f.At, number)
	}
	return err
}

// Saved is all that was filed of a game, or ErrNoGame.
func (l *Ledger) Saved(id protocol.GameID) (saved referee.Saved, err error) {
	err = l.read(func(tx *transaction) error {
		number, err := tx.findGame(id)
		if err != nil {
			return err
		}
		var chains [3]int
		if _, err := tx.row(into{&saved.Clock, &saved.Public[protocol.White], &saved.Public[protocol.Black], &chains[0], &chains[1], &chains[2]},
			`SELECT clock, white_public, black_public, (SELECT count(*) FROM records WHERE game = ?1 AND side = 0),
			(SELECT count(*) FROM records WHERE game = ?1 AND side = 1), (SELECT count(*) FROM records WHERE game = ?1 AND side = 2)
			FROM cases WHERE game = ?1`, number); err != nil {
			return err
		}
		if saved.Report, err = tx.report(number); err != nil {
			return err
		}
		for side, all := range saved.Report.Records {
			saved.Report.Records[side], saved.Loose[side] = all[:chains[side]], all[chains[side]:]
		}
		return tx.each(func(rows *sql.Rows) error {
			var receipt []byte
			err := rows.Scan(&receipt)
			saved.Report.Receipts = append(saved.Report.Receipts, receipt)
			return err
		}, `SELECT bytes FROM receipts WHERE game = ? ORDER BY number`, number)
	})
	return saved, err
}
