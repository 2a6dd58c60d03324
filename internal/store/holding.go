package store

import (
	"maps"
	"slices"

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
}

// Holding reads a game without judging it.
func (s *Store) Holding(id protocol.GameID) (h Holding, err error) {
	var packed []byte
	err = s.read(func(tx *transaction) error {
		number, err := tx.findGame(id)
		if err != nil {
			return err
		}
		var keyID protocol.KeyID
		var key []byte
		if _, err := tx.row(into{&h.revision, &keyID, &key, &packed},
			`SELECT revision, coalesce(key_id, 0), arbiter, packed FROM progress LEFT JOIN imports USING (game) WHERE game = ?`, number); err != nil {
			return err
		}
		if len(key) == len(keys.Public{}) {
			h.arbiter = protocol.Issuers{keyID: keys.Public(key)}
		}
		h.Report, err = tx.report(number)
		return err
	})
	if err != nil || len(packed) == 0 {
		return h, err
	}
	if h.imported, err = unpack(packed); err != nil {
		return h, s.explain(err)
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

// Skim is Replay for uses that need no inner signature. As in a compact game,
// each player's last one vouches for the chain, which takes half the time.
func (h Holding) Skim(pinned protocol.Issuers) (*game.Game, error) {
	skimmed := h
	for _, side := range []protocol.Side{protocol.White, protocol.Black} {
		skimmed.Report.Records[side] = keepLastSignature(h.Report.Records[side])
	}
	if g, err := skimmed.Replay(pinned); err == nil && !g.State().Forked && len(g.Rejected()) == 0 {
		return g, nil
	}
	return h.Replay(pinned)
}

// keepLastSignature leaves alone a list that is not exactly one chain in order.
func keepLastSignature(wires [][]byte) [][]byte {
	kept := slices.Clone(wires)
	for i, wire := range wires {
		if seqOf(wire) != protocol.Seq(i+1) || len(wire) < len(keys.Signature{}) {
			return wires
		}
		if i < len(wires)-1 {
			kept[i] = make([]byte, len(wire))
			copy(kept[i], wire[:len(wire)-len(keys.Signature{})])
		}
	}
	return kept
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
