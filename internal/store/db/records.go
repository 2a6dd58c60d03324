package db

import (
	"bytes"
	"fmt"

	"pawnterm/keys"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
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

const evidenceKinds = 6

// ListsOf has a report's lists in the order of their kinds, which is part of the stored format.
// The kind of a record is the Side that signed it.
func ListsOf(r *protocol.Report) [evidenceKinds]*[][]byte {
	return [...]*[][]byte{
		&r.Records[protocol.White], &r.Records[protocol.Black], &r.Records[protocol.Arbiter],
		&r.Receipts, &r.Heads, &r.Heartbeats,
	}
}

// FindGame fails with ErrNoGame if there is none.
func (tx *Tx) FindGame(id protocol.GameID) (number GameNumber) {
	if !tx.Row(Into{&number}, `SELECT number FROM games WHERE id = ?`, id[:]) {
		tx.Fail(fmt.Errorf("%w: %s", ErrNoGame, id))
	}
	return number
}

// AddGame does nothing to a game that is there.
func (tx *Tx) AddGame(genesis *protocol.Genesis) GameNumber {
	tx.Exec(`INSERT INTO games (id, genesis) VALUES (?, ?) ON CONFLICT DO NOTHING`, genesis.ID[:], genesis.Bytes)
	return tx.FindGame(genesis.ID)
}

// AddSigned stores records on their chains, and the rest as evidence: forks, which are records on
// no chain, and the entries of more. What is there already stays, and is not counted as added.
// It fails with ErrConflict if a chain has another record under that number.
func (tx *Tx) AddSigned(number GameNumber, records []*game.Entry, forks []protocol.Record, more protocol.Report) (added bool) {
	for _, entry := range records {
		added = tx.addRecord(number, entry) || added
	}
	for _, record := range forks {
		more.Records[record.Signer] = append(more.Records[record.Signer], record.Wire())
	}
	for kind, entries := range ListsOf(&more) {
		for _, entry := range *entries {
			added = tx.Exec(`INSERT INTO evidence VALUES (?, ?, ?) ON CONFLICT DO NOTHING`, number, kind, entry) || added
		}
	}
	return added
}

func (tx *Tx) addRecord(number GameNumber, e *game.Entry) (added bool) {
	if tx.Exec(`INSERT INTO records VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING`, number, e.Signer, e.Seq, e.Wire) {
		return true
	}
	var stored []byte
	tx.Row(Into{&stored}, `SELECT wire FROM records WHERE game = ? AND side = ? AND seq = ?`, number, e.Signer, e.Seq)
	if !SameRecord(stored, e.Wire) {
		tx.Fail(fmt.Errorf("%s's record %d: %w", e.Signer, e.Seq, ErrConflict))
	}
	return false
}

// SameRecord leaves out the signatures, since one record can have several.
func SameRecord(a, b []byte) bool {
	unsigned := len(a) - len(keys.Signature{})
	return len(a) == len(b) && unsigned > 0 && bytes.Equal(a[:unsigned], b[:unsigned])
}

// Report lists each chain in order, and then its second branches.
func (tx *Tx) Report(number GameNumber) (report protocol.Report) {
	tx.Row(Into{&report.Genesis}, `SELECT genesis FROM games WHERE number = ?`, number)
	lists := ListsOf(&report)
	for _, query := range []string{`SELECT side, wire FROM records WHERE game = ? ORDER BY side, seq`, `SELECT kind, bytes FROM evidence WHERE game = ?`} {
		var kind int64
		var entry []byte
		for range tx.Rows(Into{&kind, &entry}, query, number) {
			if kind < 0 || kind >= evidenceKinds {
				tx.Fail(ErrDamaged)
				break
			}
			*lists[kind] = append(*lists[kind], entry)
		}
	}
	return report
}
