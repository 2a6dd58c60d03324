package ledger

import (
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

// Rename gives the asker's account a new name. Its devices, ratings and places in events go with it.
func (l *Ledger) Rename(asker Device, name string) error {
	return l.file.Write(func(tx *db.Tx) {
		var account string
		var former int
		tx.Row(db.Into{&account, &former}, `SELECT account, (SELECT count(*) FROM former_names f WHERE f.account = devices.account AND folded != ?)
			FROM devices WHERE key = ?`, shape(name), asker.Key[:])
		checkAsker(tx, &asker.Key)
		checkName(tx, name, account)
		if former >= MaxFormerNames {
			tx.Fail(fmt.Errorf("%w: %d former names for one account", ErrFull, MaxFormerNames))
		}
		tx.Exec(`REPLACE INTO former_names SELECT folded, name FROM accounts WHERE name = ?`, account)
		tx.Exec(`DELETE FROM former_names WHERE folded = ?`, shape(name))
		tx.Exec(`UPDATE accounts SET name = ?, folded = ? WHERE name = ?`, name, shape(name), account)
		tx.Exec(`UPDATE events SET revision = revision + 1 WHERE number IN (SELECT event FROM entrants WHERE account = ?)`, account)
		for _, table := range []string{"former_names", "devices", "codes", "entrants"} {
			tx.Exec(`UPDATE `+table+` SET account = ? WHERE account = ?`, name, account)
		}
	})
}
