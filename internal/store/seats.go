package store

import (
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

var setMemo = [2]string{
	protocol.White: `UPDATE progress SET white_memo = ? WHERE game = ?`,
	protocol.Black: `UPDATE progress SET black_memo = ? WHERE game = ?`,
}

// putSeat refuses a player that doesn't know that its seat was retired, so that
// what it has just signed is never stored, and therefore never sent.
func (tx *transaction) putSeat(number gameNumber, seat Seat) error {
	var stored Seat
	found, err := tx.row(into{&stored.Done, &stored.Retired}, `SELECT done, retired FROM seats WHERE game = ? AND side = ?`, number, seat.Side)
	switch {
	case err != nil:
		return err
	case stored.Retired && !seat.Retired:
		return ErrRetired
	case !found || stored.Done != seat.Done || stored.Retired != seat.Retired:
		if _, err := tx.exec(`INSERT INTO seats (game, side, done, retired) VALUES (?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET done = excluded.done, retired = excluded.retired`, number, seat.Side, seat.Done, seat.Retired); err != nil {
			return err
		}
	}
	_, err = tx.exec(setMemo[seat.Side], seat.Memo, number)
	return err
}

const (
	seatColumns = `id, side, iif(side = 0, white_memo, black_memo), done, retired`
	seatTables  = `seats JOIN games ON number = seats.game JOIN progress ON progress.game = number`
)

func (s *Seat) columns() into { return into{fixed(s.Game[:]), &s.Side, &s.Memo, &s.Done, &s.Retired} }

// Seat is false for a game, or a side, that this store did not begin.
func (s *Store) Seat(id protocol.GameID, side protocol.Side) (seat Seat, found bool, err error) {
	err = s.read(func(tx *transaction) (err error) {
		found, err = tx.row(seat.columns(), `SELECT `+seatColumns+` FROM `+seatTables+` WHERE id = ? AND side = ?`, id[:], side)
		return err
	})
	return seat, found, err
}

const selectUnfinished = `SELECT ` + seatColumns + `, ` + summaryColumns + ` FROM ` + seatTables + `
	WHERE NOT done AND NOT retired ORDER BY seats.game DESC`

// Unfinished lists the seats that are neither done nor retired, newest first.
func (s *Store) Unfinished() (games []Unfinished, err error) {
	err = s.read(func(tx *transaction) (err error) {
		games, err = list(tx, func(u *Unfinished) into { return append(u.Seat.columns(), u.Summary.columns()...) }, selectUnfinished)
		return err
	})
	return games, err
}
