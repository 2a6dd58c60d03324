package store

import (
	"path/filepath"
	"time"

	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// FileName is the device's database within its home.
const FileName = "games.db"

// A move changes a page or two of records and one row of progress, which is why
// the seats' memos live there. Nothing that a move changes is indexed.
var deviceSchema = schema{recordTables + `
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
) STRICT, WITHOUT ROWID`}

// Store is a device's games. Goroutines may share it, and processes its folder.
type Store struct {
	*database
	now func() time.Time
}

// Open opens the store in a folder, and makes both if need be.
func Open(dir string) (*Store, error) {
	db, err := openDatabase(filepath.Join(dir, FileName), deviceSchema)
	if err != nil {
		return nil, err
	}
	return &Store{database: db, now: time.Now}, nil
}

// Batch is what one step of a game in play must keep. Only Game is required.
type Batch struct {
	Game                        protocol.GameID
	Genesis                     *protocol.Genesis // the first time
	Records                     []*game.Entry
	Heads, Heartbeats, Receipts [][]byte
	Forks                       []protocol.Record // second branches
	Seat                        *Seat
	Summary                     *Summary
}

// Commit stores all of a batch, durably, or none of it. Storing something again
// is harmless; another record under a number that is taken is ErrConflict.
func (s *Store) Commit(b Batch) error {
	return s.write(func(tx *transaction) error {
		number, err := s.gameOf(tx, b)
		if err != nil {
			return err
		}
		if b.Seat != nil {
			if err := tx.putSeat(number, *b.Seat); err != nil {
				return err
			}
		}
		grew, err := tx.addSigned(number, b)
		if err != nil {
			return err
		}
		if grew {
			if err := tx.noteGrowth(number, s.now()); err != nil {
				return err
			}
		}
		if b.Summary == nil {
			return nil
		}
		return tx.advanceSummary(number, *b.Summary)
	})
}

func (s *Store) gameOf(tx *transaction, b Batch) (gameNumber, error) {
	if b.Genesis == nil {
		return tx.findGame(b.Game)
	}
	return tx.addToCollection(b.Genesis, s.now())
}

func (tx *transaction) addSigned(number gameNumber, b Batch) (grew bool, err error) {
	for _, entry := range b.Records {
		added, err := tx.addRecord(number, entry.Signer, entry.Seq, entry.Wire)
		if err != nil {
			return false, err
		}
		grew = grew || added
	}
	evidence := protocol.Report{Heads: b.Heads, Heartbeats: b.Heartbeats, Receipts: b.Receipts}
	for _, record := range b.Forks {
		evidence.Records[record.Signer] = append(evidence.Records[record.Signer], record.Wire())
	}
	added, err := tx.addEvidence(number, evidence)
	return grew || added, err
}

// noteGrowth makes the game wait for upload again. If it was also imported, the
// player's summary no longer tells of all that is held.
func (tx *transaction) noteGrowth(number gameNumber, now time.Time) error {
	if _, err := tx.exec(`UPDATE progress SET revision = revision + 1, changed = ?, stale = imported WHERE game = ?`, now.Unix(), number); err != nil {
		return err
	}
	_, err := tx.exec(`UPDATE seats SET uploaded = 0 WHERE game = ? AND uploaded`, number)
	return err
}

// Load returns what Commit stored of a game: the records that a seat goes on
// from. Imports are not among them; Holding has everything.
func (s *Store) Load(id protocol.GameID) (report protocol.Report, err error) {
	err = s.read(func(tx *transaction) error {
		number, err := tx.findGame(id)
		if err == nil {
			report, err = tx.report(number)
		}
		return err
	})
	return report, err
}
