package store

import "pawnterm/keys"

// KnownKey is the key last remembered for a name.
func (s *Store) KnownKey(name string) (key keys.Public, found bool, err error) {
	err = s.read(func(tx *transaction) (err error) {
		found, err = tx.row(into{fixed(key[:])}, `SELECT key FROM known_keys WHERE name = ?`, name)
		return err
	})
	return key, found, err
}

// RememberKey ties a name to a key, in place of any earlier one.
func (s *Store) RememberKey(name string, key keys.Public) error {
	return s.write(func(tx *transaction) error {
		_, err := tx.exec(`INSERT INTO known_keys VALUES (?, ?) ON CONFLICT DO UPDATE SET key = excluded.key`, name, key[:])
		return err
	})
}
