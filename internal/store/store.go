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
	return &Store{file: file, home: config.Home{Dir: dir}, grown: make(chan struct{}, 1)}, nil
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
	err := s.file.Write(func(tx *db.Tx) {
		if b.Genesis != nil {
			addToCollection(tx, b.Genesis)
			b.Game = b.Genesis.ID
		}
		number, ended := takeSeat(tx, b.Game, b.Seat)
		grew := tx.AddSigned(number, b.Records, b.Forks, protocol.Report{Heads: b.Heads, Heartbeats: b.Heartbeats, Receipts: b.Receipts})
		noteProgress(tx, number, b.Seat, grew)
		if grewAfterEnd = grew && ended; grewAfterEnd {
			tx.Exec(`UPDATE seats SET uploaded = 0 WHERE game = ?`, number)
		}
		if b.Summary != nil {
			// When two processes play each other in one home, either may lag. And the
			// summary of an imported game takes in what the player knows nothing of.
			updateSummary(tx, ` WHERE game = ?8 AND records <= ?6 AND NOT imported`, *b.Summary, number)
		}
	})
	if err == nil && grewAfterEnd {
		select {
		case s.grown <- struct{}{}:
		default:
		}
	}
	return err
}

// noteProgress keeps the seat's memo. If a game that was also imported grew,
// the player's summary no longer tells of all that is held.
func noteProgress(tx *db.Tx, number db.GameNumber, seat *Seat, grew bool) {
	seat = cmp.Or(seat, &Seat{Side: protocol.Arbiter})
	tx.Exec(`UPDATE progress SET white_memo = iif(?1 = 0, ?2, white_memo), black_memo = iif(?1 = 1, ?2, black_memo),
		revision = revision + ?3, changed = iif(?3, ?4, changed), stale = stale OR ?3 AND imported WHERE game = ?5`,
		seat.Side, seat.Memo, grew, time.Now().Unix(), number)
}

// Load returns what Commit stored of a game: the records that a seat goes on
// from. Imports are not among them; Holding has everything.
func (s *Store) Load(id protocol.GameID) (report protocol.Report, err error) {
	err = s.file.Read(func(tx *db.Tx) { report = tx.Report(tx.FindGame(id)) })
	return report, err
}
