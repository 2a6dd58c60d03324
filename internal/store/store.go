// Package store keeps a device's games, in SQLite.
package store

import (
	"cmp"
	"errors"
	"path/filepath"
	"time"

	"pawnterm/internal/config"
	"pawnterm/internal/store/db"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// FileName is the device's database within its home.
const FileName = "games.db"

// Errors that callers tell apart.
var (
	ErrNoGame   = db.ErrNoGame
	ErrConflict = db.ErrConflict
	ErrDiskFull = db.ErrDiskFull
	ErrLocked   = errors.New("another pawnterm is playing this side of the game")
	ErrRetired  = errors.New("this store is an older copy: the game went on elsewhere, so nothing more may be signed here")
	ErrRejected = errors.New("it doesn't verify")
)

// Store is a device's games. Goroutines may share it, and processes its folder.
type Store struct {
	file  *db.File
	home  config.Home // its enrolment says which arbiters' records count
	now   func() time.Time
	grown chan struct{}
}

// Open opens the store in a folder, and makes both if need be.
func Open(dir string) (*Store, error) { return open(db.Open, dir) }

// OpenToRead is Open for listing and exporting. It also works on a full or read-only disk.
func OpenToRead(dir string) (*Store, error) { return open(db.OpenToRead, dir) }

func open(how func(string, db.Schema) (*db.File, error), dir string) (*Store, error) {
	file, err := how(filepath.Join(dir, FileName), deviceSchema)
	if err != nil {
		return nil, err
	}
	return &Store{file: file, home: config.Home{Dir: dir}, now: time.Now, grown: make(chan struct{}, 1)}, nil
}

// Close waits for calls in progress. Nothing is lost if it is never called.
func (s *Store) Close() error { return s.file.Close() }

// enrolment is empty for a device that has joined no arbiter. So is one that
// can't be read: that is for its own readers to report, and hides no game.
func (s *Store) enrolment() *config.Enrolment {
	e, _ := s.home.LoadEnrolment()
	return cmp.Or(e, &config.Enrolment{})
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
	grewAfterEnd := false
	err := s.file.Write(func(tx *db.Tx) error {
		now := s.now()
		if b.Genesis != nil {
			if _, err := addToCollection(tx, b.Genesis, now); err != nil {
				return err
			}
			b.Game = b.Genesis.ID
		}
		number, ended, err := takeSeat(tx, b.Game, b.Seat)
		if err != nil {
			return err
		}
		grew, err := addSigned(tx, number, b)
		if err == nil {
			err = noteProgress(tx, number, b.Seat, grew, now)
		}
		if grewAfterEnd = grew && ended; err == nil && grewAfterEnd {
			_, err = tx.Exec(`UPDATE seats SET uploaded = 0 WHERE game = ?`, number)
		}
		if err == nil && b.Summary != nil {
			// When two processes play each other in one home, either may lag. And the
			// summary of an imported game takes in what the player knows nothing of.
			_, err = updateSummary(tx, ` WHERE game = ?8 AND records <= ?6 AND NOT imported`, *b.Summary, number)
		}
		return err
	})
	if err == nil && grewAfterEnd {
		select {
		case s.grown <- struct{}{}:
		default:
		}
	}
	return err
}

func addSigned(tx *db.Tx, number db.GameNumber, b Batch) (grew bool, err error) {
	for _, entry := range b.Records {
		added, err := tx.AddRecord(number, entry.Signer, entry.Seq, entry.Wire)
		if err != nil {
			return false, err
		}
		grew = grew || added
	}
	evidence := protocol.Report{Heads: b.Heads, Heartbeats: b.Heartbeats, Receipts: b.Receipts}
	for _, record := range b.Forks {
		evidence.Records[record.Signer] = append(evidence.Records[record.Signer], record.Wire())
	}
	added, err := tx.AddEvidence(number, evidence)
	return grew || added, err
}

// noteProgress keeps the seat's memo. If a game that was also imported grew,
// the player's summary no longer tells of all that is held.
func noteProgress(tx *db.Tx, number db.GameNumber, seat *Seat, grew bool, now time.Time) error {
	seat = cmp.Or(seat, &Seat{Side: protocol.Arbiter})
	_, err := tx.Exec(`UPDATE progress SET white_memo = iif(?1 = 0, ?2, white_memo), black_memo = iif(?1 = 1, ?2, black_memo),
		revision = revision + ?3, changed = iif(?3, ?4, changed), stale = stale OR ?3 AND imported WHERE game = ?5`,
		seat.Side, seat.Memo, grew, now.Unix(), number)
	return err
}

// Load returns what Commit stored of a game: the records that a seat goes on
// from. Imports are not among them; Holding has everything.
func (s *Store) Load(id protocol.GameID) (report protocol.Report, err error) {
	err = s.file.Read(func(tx *db.Tx) error {
		number, err := tx.FindGame(id)
		if err == nil {
			report, err = tx.Report(number)
		}
		return err
	})
	return report, err
}
