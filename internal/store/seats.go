package store

import (
	"cmp"
	"fmt"

	"pawnterm/internal/store/db"
	"pawnterm/protocol"
)

// Seat is this store's right to sign for one side of a game that it began.
type Seat struct {
	Game    protocol.GameID
	Side    protocol.Side
	Memo    []byte // the player's own; the store doesn't read it
	Done    bool   // nothing more to sign
	Retired bool   // the store is a restored backup: never sign or upload. It can't be undone.
}

// Unfinished is a game that this store can go on with.
type Unfinished struct {
	Seat    Seat
	Summary Summary
}

// takeSeat finds a game, and brings its seat up to date unless that is nil. It
// refuses a player that doesn't know that its seat was retired, so that what it
// has just signed is never stored, and therefore never sent. ended says that
// the game had been played to its end before.
func takeSeat(tx *db.Tx, id protocol.GameID, seat *Seat) (number db.GameNumber, ended bool) {
	var stored Seat
	var seated bool
	found := tx.Row(db.Into{&number, &seated, &stored.Done, &stored.Retired, &ended},
		`SELECT number, side NOTNULL, done IS 1, retired IS 1, EXISTS (SELECT 1 FROM seats WHERE game = number AND (done OR uploaded))
		FROM games LEFT JOIN seats ON game = number AND side = ? WHERE id = ?`, cmp.Or(seat, &stored).Side, id[:])
	switch {
	case !found:
		tx.Fail(fmt.Errorf("%w: %s", ErrNoGame, id))
	case seat == nil:
	case stored.Retired && !seat.Retired:
		tx.Fail(ErrRetired)
	case !seated || stored.Done != seat.Done || stored.Retired != seat.Retired:
		tx.Exec(`INSERT INTO seats (game, side, done, retired) VALUES (?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET done = excluded.done, retired = excluded.retired`, number, seat.Side, seat.Done, seat.Retired)
	}
	return number, ended
}

const (
	seatColumns = `id, side, iif(side = 0, white_memo, black_memo), done, retired`
	seatTables  = `seats JOIN games ON number = seats.game JOIN progress ON progress.game = number`
)

func (s *Seat) columns() db.Into {
	return db.Into{db.Fixed(s.Game[:]), &s.Side, &s.Memo, &s.Done, &s.Retired}
}

// Seat is false for a game, or a side, that this store did not begin.
func (s *Store) Seat(id protocol.GameID, side protocol.Side) (seat Seat, found bool, err error) {
	found, err = s.file.ReadRow(seat.columns(), `SELECT `+seatColumns+` FROM `+seatTables+` WHERE id = ? AND side = ?`, id[:], side)
	return seat, found, err
}

const selectUnfinished = `SELECT ` + seatColumns + `, ` + SummaryColumns + `, opening FROM ` + seatTables + `
	WHERE NOT done AND NOT retired ORDER BY seats.game DESC`

// Unfinished lists the seats that are neither done nor retired, newest first.
func (s *Store) Unfinished() ([]Unfinished, error) {
	return db.ReadList(s.file, func(u *Unfinished) db.Into {
		return append(append(u.Seat.columns(), u.Summary.Columns()...), &u.Summary.Opening)
	}, selectUnfinished)
}
