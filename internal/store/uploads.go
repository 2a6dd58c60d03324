package store

import (
	"slices"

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

const (
	// awaitsUpload takes the arbiter's key_id as ?1. Other arbiters may have the same, so playedUnder decides.
	awaitsUpload  = `done AND NOT retired AND NOT uploaded AND ?1 != 0 AND white_key_id = ?1 AND black_key_id = ?1`
	selectUploads = `SELECT id, side, revision, genesis FROM ` + seatTables + ` WHERE ` + awaitsUpload + ` GROUP BY seats.game ORDER BY seats.game`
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
	uploads, err := db.ReadList(s.file, func(u *Upload) db.Into { return db.Into{db.Fixed(u.Game[:]), &u.Side, &u.Revision, &u.genesis} }, selectUploads, e.Cert.KeyID)
	return slices.DeleteFunc(uploads, func(u Upload) bool { return !playedUnder(e, u.genesis) }), err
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
