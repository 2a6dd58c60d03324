// Package ledger is an arbiter's database: accounts and their names, and each game with its ruling.
package ledger

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/referee"
	"pawnterm/internal/config"
	"pawnterm/internal/files/gamefile"
	"pawnterm/internal/store/db"
	"pawnterm/keys"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// tables hold what an arbiter knows besides the signed bytes. Times are
// milliseconds since 1970, and 0 is "not yet".
const tables = `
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

// Version 2 knows who is present at an online game. It also has the games that
// hold a verdict judged again, since the players' own ending can now outrank one.
const version2 = `
ALTER TABLE cases ADD COLUMN white_attendance INTEGER NOT NULL DEFAULT 0;
ALTER TABLE cases ADD COLUMN black_attendance INTEGER NOT NULL DEFAULT 0;
ALTER TABLE cases ADD COLUMN stale INTEGER NOT NULL DEFAULT 0;
CREATE INDEX cases_stale ON cases (game) WHERE stale;
UPDATE cases SET stale = 1 WHERE EXISTS (SELECT 1 FROM records WHERE records.game = cases.game AND side = 2)`

var schema = db.Schema{Derived: "cases", Migrations: []db.Migration{{Script: db.RecordTables + tables}, {Script: eventTables + formerNames + version2}}}

// Why a device can't join, or an account or a game can't be found.
var (
	ErrNameTaken = errors.New("that name, or one that looks the same, belongs to another device")
	ErrBadCode   = errors.New("the code is wrong, used or expired")
	ErrNoAccount = errors.New("no such account")
	ErrRevoked   = errors.New("the device was revoked")
	ErrNoGame    = db.ErrNoGame
	ErrFull      = errors.New("the limit is reached")
)

// Ledger is an arbiter's database. Several processes may have it open, which is
// how the operator's commands work beside a running server.
type Ledger struct{ file *db.File }

// File is the path of the ledger in a home.
func File(dir string) string { return filepath.Join(dir, "arbiter.db") }

// Open creates the ledger if there is none.
func Open(dir string) (*Ledger, error) { return open(db.Open, dir) }

// OpenToRead is Open for listings. It also works on a full or read-only disk.
func OpenToRead(dir string) (*Ledger, error) { return open(db.OpenToRead, dir) }

func open(how func(string, db.Schema) (*db.File, error), dir string) (*Ledger, error) {
	file, err := how(File(dir), schema)
	if err != nil {
		return nil, err
	}
	l := &Ledger{file}
	if err := l.judgeStale(); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// Close waits for calls in progress.
func (l *Ledger) Close() error { return l.file.Close() }

// Check has SQLite read all of the ledger in a home, if there is one.
func Check(dir string) error {
	if _, err := os.Stat(File(dir)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	l, err := OpenToRead(dir)
	if err != nil {
		return err
	}
	return errors.Join(l.file.CheckIntegrity(), l.Close())
}

// Key reads the arbiter's key from beside the ledger. It makes one only if nobody has joined under another.
func (l *Ledger) Key() (*keys.Private, error) {
	path := filepath.Join(filepath.Dir(l.file.Path()), "arbiter_key")
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		devices, err := l.Devices()
		if err != nil {
			return nil, err
		}
		if len(devices) > 0 {
			return nil, fmt.Errorf("the key %s is missing, but %d devices have joined under it\n"+
				"Restore it from a backup. For a new arbiter, which everyone must join again, use a new folder with --home", path, len(devices))
		}
	}
	return config.LoadKey(path)
}

// judgeStale replays the games that a migration has marked. Without the key, or
// if its bytes are damaged, a game keeps its ruling and its mark.
func (l *Ledger) judgeStale() error {
	stale, err := db.ReadList(l.file, (*Case).columns, selectCases+`WHERE stale`)
	if err != nil || len(stale) == 0 {
		return err
	}
	key, err := l.Key()
	if err != nil {
		return nil // only the server needs the key, and it reports this
	}
	for batch := range slices.Chunk(stale, 256) {
		filings := slices.Collect(gamefile.Map(slices.Values(batch), func(c Case) *Filing {
			g, err := l.Replay(c.Game, key)
			if err != nil {
				return &Filing{Game: c.Game}
			}
			// With its old time, a game keeps its place in the order of ratings.
			return &Filing{Game: c.Game, At: c.Decided, Ruling: new(Rule(g))}
		}))
		if err := l.File(filings); err != nil {
			return err
		}
	}
	return nil
}

// Replay is a game as far as it is durable, without what was never admitted. key is the arbiter's.
func (l *Ledger) Replay(id protocol.GameID, key *keys.Private) (*game.Game, error) {
	saved, err := l.Saved(id)
	if err != nil {
		return nil, err
	}
	r, err := referee.Restore(RefereeConfig(key), saved, saved.Clock)
	if err != nil {
		return nil, err
	}
	return r.Game(), nil
}

// RefereeConfig is for the arbiter that has key. Its key_id follows from the key, which
// spreads arbiters over the ids, so that one verifier can trust several.
func RefereeConfig(key *keys.Private) referee.Config {
	public := key.Public()
	return referee.Config{Key: key, KeyID: protocol.KeyID(1 + protocol.Sum(public[:])[0]%255), Nonce: func() (nonce protocol.Nonce) {
		_, _ = rand.Read(nonce[:]) // never fails
		return nonce
	}}
}

// Now is the time of what is compared across processes and restarts: codes,
// revocations and the dates of rulings.
func Now() clocks.Millis { return clocks.Millis(time.Now().UnixMilli()) }
