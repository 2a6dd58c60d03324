package store

import (
	"slices"

	"pawnterm/internal/files/gamefile"
	"pawnterm/internal/store/db"
	"pawnterm/protocol"
)

var deviceSchema = db.Schema{Derived: "progress", Migrations: []db.Migration{{Script: version1}, {Script: version2, Then: fillInPlayers}}}

// A move changes a page or two of records and one row of progress, which is why
// the seats' memos live there. Nothing that a move changes is indexed.
const version1 = db.RecordTables + `
CREATE TABLE progress (
	game             INTEGER PRIMARY KEY,
	white            TEXT NOT NULL,
	black            TEXT NOT NULL,
	initial_ms       INTEGER NOT NULL,
	increment_ms     INTEGER NOT NULL,
	rated            INTEGER NOT NULL,
	mode             INTEGER NOT NULL,
	report_wait_days INTEGER NOT NULL,
	added            INTEGER NOT NULL,
	changed          INTEGER NOT NULL,
	revision         INTEGER NOT NULL DEFAULT 0,
	status           TEXT NOT NULL DEFAULT 'pending',
	result           INTEGER NOT NULL DEFAULT 0,
	termination      INTEGER NOT NULL DEFAULT 0,
	closed           INTEGER NOT NULL DEFAULT 0,
	plies            INTEGER NOT NULL DEFAULT 0,
	records          INTEGER NOT NULL DEFAULT 0,
	imported         INTEGER NOT NULL DEFAULT 0,
	stale            INTEGER NOT NULL DEFAULT 0,
	white_memo       BLOB,
	black_memo       BLOB
) STRICT;
CREATE TABLE seats (
	game     INTEGER NOT NULL,
	side     INTEGER NOT NULL,
	done     INTEGER NOT NULL,
	retired  INTEGER NOT NULL,
	uploaded INTEGER NOT NULL DEFAULT 0,
	PRIMARY KEY (game, side)
) STRICT, WITHOUT ROWID;
CREATE INDEX seats_unfinished ON seats (game) WHERE NOT done AND NOT retired;
CREATE INDEX seats_to_upload ON seats (game) WHERE done AND NOT retired AND NOT uploaded;
CREATE TABLE imports (
	game    INTEGER PRIMARY KEY,
	key_id  INTEGER NOT NULL,
	arbiter BLOB,
	packed  BLOB NOT NULL
) STRICT;
CREATE TABLE known_keys (
	name TEXT PRIMARY KEY,
	key  BLOB NOT NULL
) STRICT, WITHOUT ROWID`

// Version 2 knows the players and the opening. It also has the games that may
// hold a verdict judged again, since the players' own ending can now outrank one.
const version2 = `
ALTER TABLE progress ADD COLUMN white_key    BLOB;
ALTER TABLE progress ADD COLUMN black_key    BLOB;
ALTER TABLE progress ADD COLUMN white_key_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE progress ADD COLUMN black_key_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE progress ADD COLUMN opening      TEXT NOT NULL DEFAULT '';
UPDATE progress SET stale = 1 WHERE imported AND mode != 0 OR EXISTS (SELECT 1 FROM records WHERE records.game = progress.game AND side = 2)`

func fillInPlayers(tx *db.Tx) {
	stored := db.List(tx, func(genesis *[]byte) db.Into { return db.Into{genesis} }, `SELECT genesis FROM games`)
	for genesis := range gamefile.Map(slices.Values(stored), parseGenesis) {
		if genesis != nil {
			setPlayers(tx, genesis)
		}
	}
}

// parseGenesis is nil for a damaged one, which must not keep the other games shut. Check reports it.
func parseGenesis(data []byte) *protocol.Genesis {
	genesis, err := protocol.ParseGenesis(data)
	if err != nil {
		return nil
	}
	return genesis
}

func setPlayers(tx *db.Tx, genesis *protocol.Genesis) {
	white, black := genesis.Players[protocol.White], genesis.Players[protocol.Black]
	tx.Exec(`UPDATE progress SET white_key = ?, black_key = ?, white_key_id = ?, black_key_id = ? WHERE game = (SELECT number FROM games WHERE id = ?)`,
		white.Device[:], black.Device[:], white.KeyID, black.KeyID, genesis.ID[:])
}
