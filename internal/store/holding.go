package store

import (
	"fmt"
	"maps"

	"pawnterm/internal/store/db"
	"pawnterm/keys"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Holding is all that the store has of a game, played and imported.
type Holding struct {
	Report protocol.Report // records from a compact game have zeros for a signature

	imported protocol.Report
	arbiter  protocol.Issuers // the key that an import trusted, which may never have been pinned
	revision Revision
	summary  Summary
}

// Holding reads a game without judging it.
func (s *Store) Holding(id protocol.GameID) (h Holding, err error) {
	var packed []byte
	err = s.file.Read(func(tx *db.Tx) {
		number := tx.FindGame(id)
		var keyID protocol.KeyID
		var key []byte
		tx.Row(append(h.summary.Columns(), &h.revision, &keyID, &key, &packed),
			`SELECT `+SummaryColumns+`, revision, coalesce(key_id, 0), arbiter, packed
			FROM progress LEFT JOIN imports USING (game) JOIN games ON number = game WHERE game = ?`, number)
		if len(key) == len(keys.Public{}) {
			h.arbiter = protocol.Issuers{keyID: keys.Public(key)}
		}
		h.Report = tx.Report(number)
	})
	if err != nil || len(packed) == 0 {
		return h, err
	}
	if h.imported, err = unpack(packed); err != nil {
		return h, s.file.Explain(err)
	}
	h.Report, _ = merge(h.Report, h.imported)
	return h, nil
}

// Replay judges all that the store has of a game, checking every signature.
func (s *Store) Replay(id protocol.GameID, pinned protocol.Issuers) (*game.Game, error) {
	h, err := s.Holding(id)
	if err != nil {
		return nil, err
	}
	return h.Replay(pinned)
}

// Replay judges the holding, checking every signature.
func (h Holding) Replay(pinned protocol.Issuers) (*game.Game, error) {
	g, err := game.Replay(h.Report, game.Options{Issuers: h.trusting(pinned), Compact: true})
	if err != nil && len(pinned) > 0 {
		// The device may since have pinned another arbiter with the same key_id.
		return h.Replay(nil)
	}
	return g, err
}

// Verify is Replay, but it also fails, beside returning the game, if an entry is rejected or lost.
func (h Holding) Verify(pinned protocol.Issuers) (*game.Game, error) {
	g, err := h.Replay(pinned)
	if err != nil {
		return nil, err
	}
	if err := rejection(g); err != nil {
		return g, err
	}
	// A summary may count an ACK that was yet to be stored, so fewer records alone prove nothing.
	held, state, was := g.Held(), g.State(), h.summary
	if int(held[0]+held[1]+held[2]) < was.Records && !state.Forked &&
		(state.Position.Ply() != was.Plies || state.Status() != was.Status || state.Closed != was.Closed) {
		return g, fmt.Errorf("%w: some of its %d records are gone", ErrRejected, was.Records)
	}
	return g, nil
}

func rejection(g *game.Game) error {
	if rejected := g.Rejected(); len(rejected) > 0 {
		return fmt.Errorf("%w: %d rejected, such as %s", ErrRejected, len(rejected), rejected[0].Reason)
	}
	return nil
}

func (h Holding) trusting(pinned protocol.Issuers) protocol.Issuers {
	issuers := protocol.Issuers{}
	maps.Copy(issuers, pinned)
	maps.Copy(issuers, h.arbiter)
	return issuers
}

// Signed is the part of the holding that a report can carry. It is whole unless
// some records are known only from a compact game.
func (h Holding) Signed(pinned protocol.Issuers) (report protocol.Report, whole bool, err error) {
	if !hasUnsigned(h.Report) {
		return h.Report, true, nil
	}
	// Without Compact, a replay admits each chain only up to its first missing signature.
	g, err := game.Replay(h.Report, game.Options{Issuers: h.trusting(pinned)})
	if err != nil {
		return report, false, err
	}
	return g.Report(), false, nil
}
