package store

import (
	"cmp"

	"pawnterm/internal/store/db"
	"pawnterm/keys"
	"pawnterm/protocol"
)

// Score counts finished games from this device's side.
type Score struct{ Wins, Draws, Losses int }

// Scores holds the score against everyone whom this device has played. The zero value has no games.
type Scores struct {
	byKey     map[keys.Public][]*pairing
	byAccount map[string][]*pairing
}

// pairing is the games against one key under one account, which is "" unless the device's arbiter certified it.
type pairing struct {
	key     keys.Public
	account string
	Score
}

// Against adds up the games against a key and against every other device of its
// account. Give the account only if the arbiter vouches for it: with "", it is
// the one that the stored games show for that key, if any.
func (s Scores) Against(key keys.Public, account string) (total Score) {
	add := func(p *pairing) {
		total = Score{total.Wins + p.Wins, total.Draws + p.Draws, total.Losses + p.Losses}
	}
	for _, p := range s.byKey[key] {
		account = cmp.Or(account, p.account)
		add(p)
	}
	for _, p := range s.byAccount[account] {
		if p.key != key {
			add(p)
		}
	}
	return total
}

// Scores reads the games that were played here in one query. Imported games never count.
func (s *Store) Scores() (Scores, error) {
	if err := s.refresh(`stale`); err != nil {
		return Scores{}, err
	}
	pairings, err := db.ReadList(s.file, func(p *pairing) db.Into { return db.Into{db.Fixed(p.key[:]), &p.account, &p.Wins, &p.Draws, &p.Losses} },
		`SELECT iif(side, white_key, black_key) AS opponent, iif(?1 != 0 AND iif(side, white_key_id, black_key_id) = ?1, iif(side, white, black), '') AS account,
			sum(result = iif(side, ?3, ?2)), sum(result = ?4), sum(result = iif(side, ?2, ?3))
		FROM seats JOIN progress USING (game) WHERE status = 'final' AND opponent NOTNULL GROUP BY opponent, account`,
		s.enrolment().Cert.KeyID, protocol.WhiteWins, protocol.BlackWins, protocol.Draw)
	scores := Scores{map[keys.Public][]*pairing{}, map[string][]*pairing{}}
	for _, p := range pairings {
		scores.byKey[p.key] = append(scores.byKey[p.key], &p)
		if p.account != "" {
			scores.byAccount[p.account] = append(scores.byAccount[p.account], &p)
		}
	}
	return scores, err
}
