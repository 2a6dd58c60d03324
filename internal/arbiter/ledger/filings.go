package ledger

import (
	"pawnterm/clocks"
	"pawnterm/internal/arbiter/event"
	"pawnterm/internal/arbiter/referee"
	"pawnterm/internal/store"
	"pawnterm/internal/store/db"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Ruling is the stored verdict on a game, which ratings and listings follow.
type Ruling struct {
	store.Summary
	FEN string
	// EndedBy signed the record that ended the game; Arbiter if no player did.
	EndedBy protocol.Side
	// OpenClaim is a win by a claim that the loser has not acknowledged.
	OpenClaim bool
}

// Standing is a game's status and outcome at the arbiter. A suspension decides
// nothing until an END stands: the devices resume most within a round trip.
func Standing(state game.State) (game.Status, protocol.Outcome) {
	if state.Phase == game.Suspended && state.EndStands == [2]bool{} {
		return game.Pending, protocol.Outcome{}
	}
	return state.Status(), state.Outcome
}

// Rule reads the ruling off a game.
func Rule(g *game.Game) Ruling {
	state := g.State()
	r := Ruling{Summary: store.Summarize(g), FEN: state.Position.FEN(), EndedBy: protocol.Arbiter}
	r.Status, r.Outcome = Standing(state)
	if by := state.EndedBy; by.Seq != 0 && state.Phase == game.Ended && !state.Forked {
		r.EndedBy = by.Signer
		if by.Op == protocol.OpFlagClaim && r.Status == game.Final && !state.Ruled {
			chain := g.Chain(by.Signer.Other())
			r.OpenClaim = len(chain) == 0 || chain[len(chain)-1].Seen < by.Seq
		}
	}
	return r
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
	return l.file.Write(func(tx *db.Tx) {
		for _, f := range filings {
			number := openCase(tx, f)
			tx.AddSigned(number, f.Records, f.Loose, protocol.Report{Heads: f.Heads, Heartbeats: f.Heartbeats})
			for _, receipt := range f.Receipts {
				tx.Exec(`INSERT INTO receipts VALUES (?, ?, ?)`, number, receipt.Number, receipt.Bytes())
			}
			updateCase(tx, number, f)
		}
	})
}

func openCase(tx *db.Tx, f *Filing) db.GameNumber {
	if f.Genesis == nil {
		return tx.FindGame(f.Game)
	}
	number := tx.AddGame(f.Genesis)
	white, black, terms := f.Genesis.Players[protocol.White], f.Genesis.Players[protocol.Black], f.Genesis.Terms
	tx.Exec(`INSERT INTO cases (game, white, black, white_key, black_key, certified, initial_ms, increment_ms, rated, mode, report_wait_days, added, ticket)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, number, white.User, black.User, white.Device[:], black.Device[:], f.Certified,
		terms.Time.Initial, terms.Time.Increment, terms.Rated, terms.Mode, terms.Profile.ReportWaitDays, f.At, event.TicketOf(f.Genesis))
	return number
}

func updateCase(tx *db.Tx, number db.GameNumber, f *Filing) {
	if f.Clock != 0 {
		tx.Exec(`UPDATE cases SET clock = ? WHERE game = ?`, f.Clock, number)
	}
	if f.Public != nil {
		tx.Exec(`UPDATE cases SET white_public = ?, black_public = ? WHERE game = ?`, f.Public[protocol.White], f.Public[protocol.Black], number)
	}
	if f.Attendance != nil {
		tx.Exec(`UPDATE cases SET white_attendance = ?, black_attendance = ? WHERE game = ?`, f.Attendance[protocol.White], f.Attendance[protocol.Black], number)
	}
	if f.Reported != [2]bool{} {
		tx.Exec(`UPDATE cases SET white_reported = iif(?1 AND white_reported = 0, ?3, white_reported),
			black_reported = iif(?2 AND black_reported = 0, ?3, black_reported) WHERE game = ?4`,
			f.Reported[protocol.White], f.Reported[protocol.Black], f.At, number)
	}
	if r := f.Ruling; r != nil {
		// A game keeps its place in the order of ratings for as long as its result stands.
		tx.Exec(`UPDATE cases SET decided = iif(status = ?1 AND result = ?2, decided, ?10),
			status = ?1, result = ?2, termination = ?3, closed = ?4, plies = ?5, records = ?6, fen = ?7, ended_by = ?8, open_claim = ?9, stale = 0
			WHERE game = ?11`, r.Status, r.Outcome.Result, r.Outcome.Termination, r.Closed, r.Plies, r.Records, r.FEN, r.EndedBy, r.OpenClaim, f.At, number)
	}
}

// Saved is all that was filed of a game, or ErrNoGame.
func (l *Ledger) Saved(id protocol.GameID) (saved referee.Saved, err error) {
	var chains [3]int
	err = l.file.Read(func(tx *db.Tx) {
		number := tx.FindGame(id)
		tx.Row(db.Into{&saved.Clock, &saved.Public[protocol.White], &saved.Public[protocol.Black],
			&saved.Attendance[protocol.White], &saved.Attendance[protocol.Black], &chains[0], &chains[1], &chains[2]},
			`SELECT clock, white_public, black_public, white_attendance, black_attendance,
			(SELECT count(*) FROM records WHERE game = ?1 AND side = 0),
			(SELECT count(*) FROM records WHERE game = ?1 AND side = 1), (SELECT count(*) FROM records WHERE game = ?1 AND side = 2)
			FROM cases WHERE game = ?1`, number)
		saved.Report = tx.Report(number)
		saved.Report.Receipts = append(saved.Report.Receipts,
			db.List(tx, func(receipt *[]byte) db.Into { return db.Into{receipt} }, `SELECT bytes FROM receipts WHERE game = ? ORDER BY number`, number)...)
	})
	if err != nil {
		return saved, err
	}
	for side, all := range saved.Report.Records {
		saved.Report.Records[side], saved.Loose[side] = all[:chains[side]], all[chains[side]:]
	}
	return saved, nil
}
