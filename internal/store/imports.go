package store

import (
	"errors"
	"slices"
	"time"

	"pawnterm/internal/store/db"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Effect is what an import did to the collection.
type Effect string

// The effects.
const (
	Added     Effect = "added"
	Merged    Effect = "merged"
	Unchanged Effect = "unchanged"
)

// An origin is a bit of the column progress.imported.
type origin uint8

const (
	fromFile origin = 1 << iota
	fromArbiter
)

// Import is a verified game on its way into the store. It goes into a table of
// its own, which no seat reads, and makes no seat.
type Import struct {
	Game    protocol.GameID
	Effect  Effect
	Retired bool // it showed that this store is an older copy, so a seat was retired

	// Unchecked counts the receipts of an offline game that were left out, since its arbiter is not trusted here.
	Unchecked int

	source  protocol.Report
	options game.Options

	basis    Revision // of the holding that it was merged with
	genesis  *protocol.Genesis
	summary  Summary
	packed   []byte
	arbiter  []byte
	signedTo [2]protocol.Seq // the highest seq that each player is shown to have signed
}

// Size is about the memory that the import takes, in bytes.
func (im *Import) Size() int { return len(im.source.Genesis) + 2*len(im.packed) }

// PrepareImport verifies a game together with what is held of it. A game with
// any entry that doesn't verify is refused whole. Goroutines may call it at
// once, and it changes nothing.
func (s *Store) PrepareImport(report protocol.Report, options game.Options) (*Import, error) {
	hash := protocol.Sum(report.Genesis)
	im := &Import{Game: protocol.GameID(hash[:]), Effect: Merged, source: report, options: options}
	held, err := s.Holding(im.Game)
	switch {
	case errors.Is(err, ErrNoGame):
		im.Effect = Added
		return im, im.verify(Holding{}, report)
	case err != nil:
		return nil, err
	}
	union, grew := merge(held.Report, report)
	if !grew {
		return &Import{Game: im.Game, Effect: Unchanged}, nil
	}
	return im, im.verify(held, union)
}

func (im *Import) verify(held Holding, union protocol.Report) error {
	issuers := held.trusting(im.options.Issuers)
	g, err := game.Replay(union, game.Options{Issuers: issuers, Compact: im.options.Compact || hasUnsigned(held.Report)})
	if err != nil {
		return err
	}
	if len(union.Receipts) > 0 && len(g.Rejected()) > 0 && g.Genesis().Terms.Mode == protocol.Offline {
		// Receipts only date such a game, so its backup must not need the arbiter's key.
		if _, err := issuers.IssuerOf(g.Genesis()); errors.Is(err, protocol.ErrUnknownIssuer) {
			im.Unchecked, union.Receipts = len(union.Receipts), nil
			return im.verify(held, union)
		}
	}
	if err := rejection(g); err != nil {
		return err
	}
	verified := g.Report()
	if im.Effect == Merged {
		if _, grew := merge(held.Report, verified); !grew {
			im.Effect = Unchanged
			return nil
		}
		verified, _ = merge(held.imported, verified)
	}
	im.basis, im.genesis, im.summary, im.signedTo = held.revision, g.Genesis(), Summarize(g), signedTo(g, verified)
	if key, err := issuers.IssuerOf(im.genesis); err == nil {
		im.arbiter = key[:]
	}
	im.packed, err = pack(verified)
	return err
}

func signedTo(g *game.Game, verified protocol.Report) [2]protocol.Seq {
	highest := g.Held()
	for _, data := range verified.Heads {
		if head, err := protocol.ParseHead(data); err == nil {
			highest[head.Signer] = max(highest[head.Signer], head.Seq)
		}
	}
	for _, data := range verified.Heartbeats {
		if beat, err := protocol.ParseHeartbeat(data); err == nil {
			highest[beat.Signer] = max(highest[beat.Signer], beat.Seq)
		}
	}
	return [2]protocol.Seq(highest[:])
}

// Import stores prepared games in one transaction, and returns those whose game
// has changed since, for Reimport. Keep batches small: a game in play waits.
func (s *Store) Import(batch []*Import) (overtaken []*Import, err error) {
	if !slices.ContainsFunc(batch, func(im *Import) bool { return im.Effect != Unchanged }) {
		return nil, nil
	}
	err = s.file.Write(func(tx *db.Tx) {
		for _, im := range batch {
			if im.Effect != Unchanged && !putImport(tx, im, fromFile) {
				overtaken = append(overtaken, im)
			}
		}
	})
	return overtaken, err
}

// Reimport merges an overtaken import with its game as it is now, and updates it.
func (s *Store) Reimport(im *Import) error {
	const attempts = 10
	for range attempts {
		fresh, err := s.PrepareImport(im.source, im.options)
		if err != nil {
			return err
		}
		if overtaken, err := s.Import([]*Import{fresh}); err != nil || len(overtaken) == 0 {
			*im = *fresh
			return err
		}
	}
	return errors.New("the game is being played here right now; import it when it is over")
}

func putImport(tx *db.Tx, im *Import, from origin) (stored bool) {
	number := addToCollection(tx, im.genesis)
	if !updateSummary(tx, `, revision = revision + 1, changed = ?8, imported = imported | ?11, stale = 0 WHERE game = ?9 AND revision = ?10`,
		im.summary, time.Now().Unix(), number, im.basis, from) {
		return false
	}
	tx.Exec(`REPLACE INTO imports VALUES (?, ?, ?, ?)`, number, im.genesis.Players[protocol.White].KeyID, im.arbiter, im.packed)
	// Our records are stored before they leave, so one that we lack was signed
	// by a later copy of this store. To sign again under its number would fork.
	im.Retired = tx.Exec(`UPDATE seats SET retired = 1 WHERE game = ?1 AND NOT retired AND iif(side = 0, ?2, ?3) >
		(SELECT coalesce(max(seq), 0) FROM records WHERE game = ?1 AND records.side = seats.side)`,
		number, im.signedTo[protocol.White], im.signedTo[protocol.Black])
	return true
}
