package store

import (
	"errors"
	"path/filepath"
)

// ledgerTables hold what an arbiter knows besides the signed bytes. Times are
// milliseconds since 1970, and 0 is "not yet".
const ledgerTables = `
CREATE TABLE accounts (
	name   TEXT PRIMARY KEY,
	folded TEXT NOT NULL UNIQUE
) STRICT, WITHOUT ROWID;
CREATE TABLE devices (
	key     BLOB PRIMARY KEY,
	account TEXT NOT NULL,
	joined  INTEGER NOT NULL,
	revoked INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
CREATE INDEX devices_by_account ON devices (account);
CREATE INDEX devices_revoked ON devices (revoked) WHERE revoked > 0;
CREATE TABLE codes (
	account TEXT PRIMARY KEY,
	hash    BLOB NOT NULL UNIQUE,
	expires INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE TABLE receipts (
	game   INTEGER NOT NULL,
	number INTEGER NOT NULL,
	bytes  BLOB NOT NULL,
	PRIMARY KEY (game, number)
) STRICT, WITHOUT ROWID;
CREATE TABLE cases (
	game             INTEGER PRIMARY KEY,
	white            TEXT NOT NULL,
	black            TEXT NOT NULL,
	white_key        BLOB NOT NULL,
	black_key        BLOB NOT NULL,
	certified        INTEGER NOT NULL,
	initial_ms       INTEGER NOT NULL,
	increment_ms     INTEGER NOT NULL,
	rated            INTEGER NOT NULL,
	mode             INTEGER NOT NULL,
	report_wait_days INTEGER NOT NULL,
	added            INTEGER NOT NULL,
	status           TEXT NOT NULL DEFAULT 'pending',
	result           INTEGER NOT NULL DEFAULT 0,
	termination      INTEGER NOT NULL DEFAULT 0,
	closed           INTEGER NOT NULL DEFAULT 0,
	plies            INTEGER NOT NULL DEFAULT 0,
	records          INTEGER NOT NULL DEFAULT 0,
	fen              TEXT NOT NULL DEFAULT '',
	ended_by         INTEGER NOT NULL DEFAULT 2,
	open_claim       INTEGER NOT NULL DEFAULT 0,
	decided          INTEGER NOT NULL DEFAULT 0,
	white_reported   INTEGER NOT NULL DEFAULT 0,
	black_reported   INTEGER NOT NULL DEFAULT 0,
	white_public     INTEGER NOT NULL DEFAULT 0,
	black_public     INTEGER NOT NULL DEFAULT 0,
	clock            INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX cases_public ON cases (decided) WHERE white_public AND black_public;
CREATE INDEX cases_rated ON cases (game) WHERE rated AND status = 'final'`

// Why a device can't join, or an account can't be found.
var (
	ErrNameTaken = errors.New("that name, or one that looks the same, belongs to another device")
	ErrBadCode   = errors.New("the code is wrong, used or expired")
	ErrNoAccount = errors.New("no such account")
	ErrRevoked   = errors.New("the device was revoked")
	ErrFull      = errors.New("the limit is reached")
)

// Ledger is an arbiter's database. Several processes may have it open, which is
// how the operator's commands work beside a running server.
type Ledger struct{ *database }

// LedgerFile is the path of the ledger in a home.
func LedgerFile(dir string) string { return filepath.Join(dir, "arbiter.db") }

// OpenLedger creates the ledger if there is none.
func OpenLedger(dir string) (*Ledger, error) {
	db, err := openDatabase(LedgerFile(dir), schema{recordTables + ledgerTables})
	if err != nil {
		return nil, err
	}
	return &Ledger{db}, nil
}
