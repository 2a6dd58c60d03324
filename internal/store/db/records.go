package db

import (
	"bytes"
	"database/sql"
	"fmt"

	"pawnterm/keys"
	"pawnterm/protocol"
)

// RecordTables hold what was signed, in a device's database and an arbiter's.
// They are part of version 1 of both: a change is a new migration in each.
const RecordTables = `
CREATE TABLE games (
	number  INTEGER PRIMARY KEY,
	id      BLOB NOT NULL UNIQUE,
	genesis BLOB NOT NULL
) STRICT;
CREATE TABLE records (
	game INTEGER NOT NULL,
	side INTEGER NOT NULL,
	seq  INTEGER NOT NULL,
	wire BLOB NOT NULL,
	PRIMARY KEY (game, side, seq)
) STRICT, WITHOUT ROWID;
CREATE TABLE evidence (
	game  INTEGER NOT NULL,
	kind  INTEGER NOT NULL,
	bytes BLOB NOT NULL,
	PRIMARY KEY (game, kind, bytes)
) STRICT, WITHOUT ROWID;`

// GameNumber counts games in the order in which they were stored. As a key it
// keeps the rows of a game in play together, at the end of each table.
type GameNumber int64

// evidenceKind is a list of a report. The kinds below evidenceReceipt are the
// Side that signed a record on a second branch.
type evidenceKind uint8

const (
	evidenceReceipt evidenceKind = 3 + iota
	evidenceHead
	evidenceHeartbeat
	evidenceKinds
)

// ListsOf has a report's lists in the order of their kinds, which is part of the stored format.
func ListsOf(r *protocol.Report) [evidenceKinds]*[][]byte {
	return [...]*[][]byte{
		&r.Records[protocol.White], &r.Records[protocol.Black], &r.Records[protocol.Arbiter],
		&r.Receipts, &r.Heads, &r.Heartbeats,
	}
}

// FindGame returns ErrNoGame if there is none.
func (tx *Tx) FindGame(id protocol.GameID) (number GameNumber, err error) {
	found, err := tx.Row(Into{&number}, `SELECT number FROM games WHERE id = ?`, id[:])
	if err == nil && !found {
		err = fmt.Errorf("%w: %s", ErrNoGame, id)
	}
	return number, err
}

// AddGame does nothing to a game that is there.
func (tx *Tx) AddGame(genesis *protocol.Genesis) (GameNumber, error) {
	if _, err := tx.Exec(`INSERT INTO games (id, genesis) VALUES (?, ?) ON CONFLICT DO NOTHING`, genesis.ID[:], genesis.Bytes); err != nil {
		return 0, err
	}
	return tx.FindGame(genesis.ID)
}

// AddRecord returns ErrConflict if another record has that side and seq.
func (tx *Tx) AddRecord(game GameNumber, side protocol.Side, seq protocol.Seq, wire []byte) (added bool, err error) {
	changed, err := tx.Exec(`INSERT INTO records VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING`, game, side, seq, wire)
	if err != nil || changed > 0 {
		return changed > 0, err
	}
	var stored []byte
	if _, err := tx.Row(Into{&stored}, `SELECT wire FROM records WHERE game = ? AND side = ? AND seq = ?`, game, side, seq); err != nil {
		return false, err
	}
	if !SameRecord(stored, wire) {
		return false, fmt.Errorf("%s's record %d: %w", side, seq, ErrConflict)
	}
	return false, nil
}

// SameRecord leaves out the signatures, since one record can have several.
func SameRecord(a, b []byte) bool {
	unsigned := len(a) - len(keys.Signature{})
	return len(a) == len(b) && unsigned > 0 && bytes.Equal(a[:unsigned], b[:unsigned])
}

// AddEvidence stores each entry of a report's lists once. Its records are
// those of second branches.
func (tx *Tx) AddEvidence(game GameNumber, evidence protocol.Report) (added bool, err error) {
	for kind, entries := range ListsOf(&evidence) {
		for _, entry := range *entries {
			changed, err := tx.Exec(`INSERT INTO evidence VALUES (?, ?, ?) ON CONFLICT DO NOTHING`, game, kind, entry)
			if err != nil {
				return false, err
			}
			added = added || changed > 0
		}
	}
	return added, nil
}

// Report lists each chain in order, and then its second branches.
func (tx *Tx) Report(game GameNumber) (report protocol.Report, err error) {
	if _, err := tx.Row(Into{&report.Genesis}, `SELECT genesis FROM games WHERE number = ?`, game); err != nil {
		return report, err
	}
	lists := ListsOf(&report)
	var kind int64
	var entry []byte
	collect := func(rows *sql.Rows) error {
		if err := rows.Scan(&kind, &entry); err != nil {
			return err
		}
		if kind < 0 || kind >= int64(evidenceKinds) {
			return ErrDamaged
		}
		*lists[kind] = append(*lists[kind], entry)
		return nil
	}
	if err := tx.Each(collect, `SELECT side, wire FROM records WHERE game = ? ORDER BY side, seq`, game); err != nil {
		return report, err
	}
	err = tx.Each(collect, `SELECT kind, bytes FROM evidence WHERE game = ?`, game)
	return report, err
}
