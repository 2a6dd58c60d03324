package store

import (
	"slices"
	"time"

	"pawnterm/internal/config"
	"pawnterm/internal/store/db"
	"pawnterm/protocol"
)

// Revision counts the changes to a stored game.
type Revision int64

// Upload is a game that its arbiter has not been sent in its present form.
type Upload struct {
	Game     protocol.GameID
	Side     protocol.Side
	Revision Revision

	genesis []byte
}

func (u *Upload) columns() db.Into {
	return db.Into{db.Fixed(u.Game[:]), &u.Side, &u.Revision, &u.genesis}
}

// A game that one player has not closed can still gain records. It is followed while it is among the newest played, and recent.
const (
	MaxUnclosed = 50
	followedFor = 30 * 24 * time.Hour
)

const (
	// doneUnder takes the arbiter's key_id as ?1. Other arbiters may have the same, so playedUnder decides.
	doneUnder      = `done AND NOT retired AND ?1 != 0 AND white_key_id = ?1 AND black_key_id = ?1`
	awaitsUpload   = `NOT uploaded AND ` + doneUnder
	selectSeats    = `SELECT id, side, revision, genesis FROM ` + seatTables + ` WHERE `
	selectUploads  = selectSeats + awaitsUpload + ` GROUP BY seats.game ORDER BY seats.game`
	selectUnclosed = selectSeats + doneUnder + ` AND uploaded AND NOT closed AND changed > ?2
		AND seats.game IN (SELECT game FROM seats ORDER BY game DESC LIMIT ?3) GROUP BY seats.game`
)

// playedUnder reports whether the enrolment's arbiter certified both players. No other game is its business.
func playedUnder(e *config.Enrolment, genesis []byte) bool {
	parsed, err := protocol.ParseGenesis(genesis)
	if err == nil {
		_, err = protocol.Issuers{e.Cert.KeyID: e.Arbiter()}.IssuerOf(parsed)
	}
	return err == nil
}

// AwaitingUpload lists, oldest first, the games that this store has played to their
// end under the certificates of e's arbiter. A game waits again whenever Commit adds to it.
func (s *Store) AwaitingUpload(e *config.Enrolment) ([]Upload, error) {
	uploads, err := db.ReadList(s.file, (*Upload).columns, selectUploads, e.Cert.KeyID)
	return onlyUnder(e, uploads), err
}

// Unclosed lists the uploaded games whose result the opponent's upload can still change.
func (s *Store) Unclosed(e *config.Enrolment) ([]Upload, error) {
	uploads, err := db.ReadList(s.file, (*Upload).columns, selectUnclosed, e.Cert.KeyID, time.Now().Add(-followedFor).Unix(), MaxUnclosed)
	return onlyUnder(e, uploads), err
}

func onlyUnder(e *config.Enrolment, uploads []Upload) []Upload {
	return slices.DeleteFunc(uploads, func(u Upload) bool { return !playedUnder(e, u.genesis) })
}

// Grown tells the one uploader that Commit has added to a finished game, which so waits again.
func (s *Store) Grown() <-chan struct{} { return s.grown }

// MarkUploaded keeps the receipts that the arbiter gave and, unless nil, its own
// report, prepared as an import. The game still waits if it has grown since it was listed.
func (s *Store) MarkUploaded(u Upload, receipts [][]byte, arbiters *Import) error {
	return s.file.Write(func(tx *db.Tx) {
		number := tx.FindGame(u.Game)
		tx.AddSigned(number, nil, nil, protocol.Report{Receipts: receipts})
		tx.Exec(`UPDATE seats SET uploaded = 1 WHERE game = ?1 AND (SELECT revision FROM progress WHERE game = ?1) = ?2`, number, u.Revision)
		if arbiters != nil && arbiters.Effect != Unchanged {
			putImport(tx, arbiters, fromArbiter)
		}
	})
}
