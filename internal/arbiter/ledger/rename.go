package ledger

import (
	"cmp"
	"fmt"

	"pawnterm/internal/store/db"
)

// MaxFormerNames bounds the names that one account has left behind.
const MaxFormerNames = 20

// formerNames is part of version 2. Such a name stays its account's, since
// certificates and signed games still bear it.
const formerNames = `
CREATE TABLE former_names (
	folded  TEXT PRIMARY KEY,
	account TEXT NOT NULL
) STRICT, WITHOUT ROWID;`

// checkNameFree takes "" for a new account.
func checkNameFree(tx *db.Tx, name, account string) error {
	if mixesScripts(name) {
		return ErrMixedName
	}
	var owner string
	found, err := tx.Row(db.Into{&owner}, `SELECT name FROM accounts WHERE folded IN (?1, ?2) AND name != ?3
		UNION ALL SELECT account FROM former_names WHERE folded IN (?1, ?2) AND account != ?3 LIMIT 1`, shape(name), fold(name), account)
	if found {
		return ErrNameTaken
	}
	return err
}

// Rename gives the asker's account a new name. Its devices, ratings and places in events go with it.
func (l *Ledger) Rename(asker Device, name string) error {
	return l.file.Write(func(tx *db.Tx) (err error) {
		var account string
		var former int
		_, err = tx.Row(db.Into{&account, &former}, `SELECT account, (SELECT count(*) FROM former_names f WHERE f.account = devices.account AND folded != ?)
			FROM devices WHERE key = ?`, shape(name), asker.Key[:])
		if err := cmp.Or(err, checkAsker(tx, &asker.Key), checkMemberName(tx, name, account)); err != nil {
			return err
		}
		if former >= MaxFormerNames {
			return fmt.Errorf("%w: %d former names for one account", ErrFull, MaxFormerNames)
		}
		update := func(query string, args ...any) {
			_, failure := tx.Exec(query, args...)
			err = cmp.Or(err, failure)
		}
		update(`REPLACE INTO former_names SELECT folded, name FROM accounts WHERE name = ?`, account)
		update(`DELETE FROM former_names WHERE folded = ?`, shape(name))
		update(`UPDATE accounts SET name = ?, folded = ? WHERE name = ?`, name, shape(name), account)
		update(`UPDATE events SET revision = revision + 1 WHERE number IN (SELECT event FROM entrants WHERE account = ?)`, account)
		for _, table := range []string{"former_names", "devices", "codes", "entrants"} {
			update(`UPDATE `+table+` SET account = ? WHERE account = ?`, name, account)
		}
		return err
	})
}

// DevicesOf lists an account's devices.
func (l *Ledger) DevicesOf(account string) ([]Device, error) {
	return l.listDevices(selectDevices+`WHERE account = ?`, account)
}
