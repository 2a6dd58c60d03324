package store

import (
	"pawnterm/internal/store/db"
	"pawnterm/keys"
)

// KnownKey is the key last remembered for a name.
func (s *Store) KnownKey(name string) (key keys.Public, found bool, err error) {
	err = s.file.Read(func(tx *db.Tx) (err error) {
		found, err = tx.Row(db.Into{db.Fixed(key[:])}, `SELECT key FROM known_keys WHERE name = ?`, name)
		return err
	})
	return key, found, err
}

// KnownKeys is KnownKey for every name, in one query.
func (s *Store) KnownKeys() (map[string]keys.Public, error) {
	type entry struct {
		name string
		key  keys.Public
	}
	known := map[string]keys.Public{}
	return known, s.file.Read(func(tx *db.Tx) error {
		entries, err := db.List(tx, func(e *entry) db.Into { return db.Into{&e.name, db.Fixed(e.key[:])} }, `SELECT name, key FROM known_keys`)
		for _, e := range entries {
			known[e.name] = e.key
		}
		return err
	})
}

// RememberKey ties a name to a key, in place of any earlier one.
func (s *Store) RememberKey(name string, key keys.Public) error {
	return s.file.Write(func(tx *db.Tx) error {
		_, err := tx.Exec(`INSERT INTO known_keys VALUES (?, ?) ON CONFLICT DO UPDATE SET key = excluded.key`, name, key[:])
		return err
	})
}
