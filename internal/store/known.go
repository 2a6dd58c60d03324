package store

import (
	"pawnterm/internal/store/db"
	"pawnterm/keys"
)

// KnownKey is the key last remembered for a name.
func (s *Store) KnownKey(name string) (key keys.Public, found bool, err error) {
	found, err = s.file.ReadRow(db.Into{db.Fixed(key[:])}, `SELECT key FROM known_keys WHERE name = ?`, name)
	return key, found, err
}

// KnownKeys is KnownKey for every name, in one query.
func (s *Store) KnownKeys() (map[string]keys.Public, error) {
	known := map[string]keys.Public{}
	return known, s.file.Read(func(tx *db.Tx) {
		var name string
		var key keys.Public
		for range tx.Rows(db.Into{&name, db.Fixed(key[:])}, `SELECT name, key FROM known_keys`) {
			known[name] = key
		}
	})
}

// RememberKey ties a name to a key, in place of any earlier one.
func (s *Store) RememberKey(name string, key keys.Public) error {
	return s.file.Write(func(tx *db.Tx) {
		tx.Exec(`INSERT INTO known_keys VALUES (?, ?) ON CONFLICT DO UPDATE SET key = excluded.key`, name, key[:])
	})
}
