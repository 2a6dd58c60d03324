package ledger

import (
	"fmt"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/referee"
	"pawnterm/internal/store"
	"pawnterm/internal/store/db"
	"pawnterm/protocol"
)

// Case is what the ledger knows of a game without replaying it. Arrays are by side.
type Case struct {
	Ruling
	Devices [2]Device // with an empty Account for a key that has not joined
	// SignedOut is a revoked device whose account kept another.
	SignedOut  [2]bool
	Certified  bool
	Public     bool
	Attendance [2]referee.Attendance
	// Added, Decided and Reported are when the arbiter first held the game, its
	// present result, and each player's own report.
	Added, Decided clocks.Millis
	Reported       [2]clocks.Millis
}

const selectCases = `SELECT ` + store.SummaryColumns + `, fen, ended_by, open_claim, certified, white_public AND black_public,
	white_attendance, black_attendance, added, decided, white_reported, black_reported,
	white_key, ifnull(w.account, ''), ifnull(w.revoked, 0), black_key, ifnull(b.account, ''), ifnull(b.revoked, 0),
	w.revoked > 0 AND EXISTS (SELECT 1 FROM devices WHERE account = w.account AND joined <= w.revoked AND revoked NOT BETWEEN 1 AND w.revoked),
	b.revoked > 0 AND EXISTS (SELECT 1 FROM devices WHERE account = b.account AND joined <= b.revoked AND revoked NOT BETWEEN 1 AND b.revoked)
	FROM cases JOIN games ON number = game LEFT JOIN devices w ON w.key = white_key LEFT JOIN devices b ON b.key = black_key `

func (c *Case) columns() db.Into {
	white, black := &c.Devices[protocol.White], &c.Devices[protocol.Black]
	return append(c.Columns(), &c.FEN, &c.EndedBy, &c.OpenClaim, &c.Certified, &c.Public,
		&c.Attendance[protocol.White], &c.Attendance[protocol.Black], &c.Added, &c.Decided, &c.Reported[protocol.White], &c.Reported[protocol.Black],
		db.Fixed(white.Key[:]), &white.Account, &white.Revoked, db.Fixed(black.Key[:]), &black.Account, &black.Revoked,
		&c.SignedOut[protocol.White], &c.SignedOut[protocol.Black])
}

// ListedAt is the game as a listing shows it, with the status that it has by now.
func (c Case) ListedAt(now clocks.Millis) store.Listed {
	added := time.UnixMilli(int64(c.Added))
	listed := store.Listed{Summary: c.Summary, Added: added, Changed: added}
	listed.Status = listed.StatusAt(time.UnixMilli(int64(now)))
	return listed
}

// Case returns ErrNoGame if there is none.
func (l *Ledger) Case(id protocol.GameID) (c Case, err error) {
	found, err := l.file.ReadRow(c.columns(), selectCases+`WHERE id = ?`, id[:])
	if err == nil && !found {
		err = fmt.Errorf("%w: %s", ErrNoGame, id)
	}
	return c, err
}

// Cases visits every game, oldest first.
func (l *Ledger) Cases(visit func(Case) error) error {
	return l.eachCase(visit, selectCases+`ORDER BY game`)
}

// RatedCases visits the final games that their players marked as rated.
func (l *Ledger) RatedCases(visit func(Case) error) error {
	return l.eachCase(visit, selectCases+`WHERE rated AND status = 'final' ORDER BY game`)
}

// PublicResults lists the public games that ended last, newest first.
func (l *Ledger) PublicResults(limit int) ([]Case, error) {
	return db.ReadList(l.file, (*Case).columns, selectCases+`WHERE white_public AND black_public AND decided > 0 AND status != 'pending'
		ORDER BY decided DESC LIMIT ?`, limit)
}

func (l *Ledger) eachCase(visit func(Case) error, query string) error {
	return l.file.Read(func(tx *db.Tx) {
		var c Case
		for range tx.Rows(c.columns(), query) {
			tx.Fail(visit(c))
		}
	})
}
