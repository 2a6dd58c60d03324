package store

import "pawnterm/protocol"

// Revision counts the changes to a stored game.
type Revision int64

// Upload is a game that an arbiter has not been sent in its present form.
type Upload struct {
	Game     protocol.GameID
	Revision Revision
}

const (
	awaitsUpload  = `done AND NOT retired AND NOT uploaded`
	selectUploads = `SELECT id, revision FROM ` + seatTables + ` WHERE ` + awaitsUpload + ` GROUP BY seats.game ORDER BY seats.game LIMIT ?`
)

// AwaitingUpload lists, oldest first, up to limit games that this store has
// played to their end. A game waits again whenever Commit adds to it.
func (s *Store) AwaitingUpload(limit int) (uploads []Upload, err error) {
	err = s.read(func(tx *transaction) (err error) {
		uploads, err = list(tx, func(u *Upload) into { return into{fixed(u.Game[:]), &u.Revision} }, selectUploads, limit)
		return err
	})
	return uploads, err
}

// MarkUploaded does nothing if the game has grown since it was listed.
func (s *Store) MarkUploaded(u Upload) error {
	return s.write(func(tx *transaction) error {
		_, err := tx.exec(`UPDATE seats SET uploaded = 1
			WHERE game = (SELECT number FROM games JOIN progress ON game = number WHERE id = ? AND revision = ?)`, u.Game[:], u.Revision)
		return err
	})
}
