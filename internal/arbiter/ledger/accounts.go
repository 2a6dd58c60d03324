package ledger

import (
	"fmt"

	"pawnterm/clocks"
	"pawnterm/internal/store/db"
	"pawnterm/keys"
)

const (
	// MaxAccounts bounds an arbiter's accounts.
	MaxAccounts = 100_000
	// MaxDevices bounds an account's devices, revoked ones included.
	MaxDevices = 100
)

// Device is a key that has joined an account.
type Device struct {
	Key             keys.Public
	Account         string // "" for a key that has not joined
	Joined, Revoked clocks.Millis
}

const selectDevices = `SELECT key, account, joined, revoked FROM devices `

func (d *Device) columns() db.Into {
	return db.Into{db.Fixed(d.Key[:]), &d.Account, &d.Joined, &d.Revoked}
}

// Device looks up a key.
func (l *Ledger) Device(key keys.Public) (device Device, err error) {
	_, err = l.file.ReadRow(device.columns(), selectDevices+`WHERE key = ?`, key[:])
	return device, err
}

// Devices lists every device, by account.
func (l *Ledger) Devices() ([]Device, error) {
	return db.ReadList(l.file, (*Device).columns, selectDevices+`ORDER BY account, joined`)
}

// DevicesOf lists an account's devices.
func (l *Ledger) DevicesOf(account string) ([]Device, error) {
	return db.ReadList(l.file, (*Device).columns, selectDevices+`WHERE account = ?`, account)
}

// RevokedSince lists the devices revoked at or after a time.
func (l *Ledger) RevokedSince(at clocks.Millis) ([]Device, error) {
	return db.ReadList(l.file, (*Device).columns, selectDevices+`WHERE revoked > 0 AND revoked >= ?`, at)
}

// AccountNamed returns the name as its owner wrote it, or ErrNoAccount.
func (l *Ledger) AccountNamed(name string) (account string, err error) {
	found, err := l.file.ReadRow(db.Into{&account}, `SELECT name FROM accounts WHERE folded IN (?1, ?2) ORDER BY folded != ?1`, fold(name), shape(name))
	if err == nil && !found {
		err = fmt.Errorf("%w: %q\n`pawnterm arbiter accounts` lists the names, and with --json the devices' fingerprints", ErrNoAccount, name)
	}
	return account, err
}

// NewAccount gives a name to its first device.
func (l *Ledger) NewAccount(name string, key keys.Public, now clocks.Millis) error {
	return l.file.Write(func(tx *db.Tx) {
		checkName(tx, name, "")
		addAccount(tx, name, key, now)
	})
}

func addAccount(tx *db.Tx, name string, key keys.Public, now clocks.Millis) {
	var count int
	if tx.Row(db.Into{&count}, `SELECT count(*) FROM accounts`); count >= MaxAccounts {
		tx.Fail(fmt.Errorf("%w: %d accounts", ErrFull, MaxAccounts))
	}
	tx.Exec(`INSERT INTO accounts VALUES (?, ?)`, name, shape(name))
	addDevice(tx, name, key, now)
}

func addDevice(tx *db.Tx, account string, key keys.Public, now clocks.Millis) {
	added := tx.Exec(`INSERT INTO devices (key, account, joined) SELECT ?1, ?2, ?3
		WHERE (SELECT count(*) FROM devices WHERE account = ?2) < ?4`, key[:], account, now, MaxDevices)
	if !added {
		tx.Fail(fmt.Errorf("%w: %d devices for one account", ErrFull, MaxDevices))
	}
}

// checkAsker runs in the transaction that does what a device asks, since a
// revocation may have overtaken the request. nil is the operator.
func checkAsker(tx *db.Tx, asker *keys.Public) {
	if asker != nil && tx.Row(db.Into{new(int)}, `SELECT 1 FROM devices WHERE key = ? AND revoked != 0`, asker[:]) {
		tx.Fail(ErrRevoked)
	}
}

// Revoke revokes the device with a fingerprint, or all those of the account with
// a name. It also ends the account's code, which one of them may have made.
func (l *Ledger) Revoke(whom string, now clocks.Millis) ([]Device, error) {
	devices, err := l.Devices()
	if err != nil {
		return nil, err
	}
	name, chosen := whom, func(keys.Public) bool { return true }
	// A fingerprint goes first, or an account could shield a device by taking it as a name.
	for _, device := range devices {
		if device.Key.Fingerprint() == whom {
			name, chosen = device.Account, func(key keys.Public) bool { return key == device.Key }
		}
	}
	account, err := l.AccountNamed(name)
	if err != nil {
		return nil, err
	}
	return l.revoke(nil, account, chosen, now)
}

// SignOut revokes all of an account's devices but the one that asks: with none
// left, the name would be lost.
func (l *Ledger) SignOut(asker Device, now clocks.Millis) ([]Device, error) {
	return l.revoke(&asker.Key, asker.Account, func(key keys.Public) bool { return key != asker.Key }, now)
}

func (l *Ledger) revoke(asker *keys.Public, account string, chosen func(keys.Public) bool, now clocks.Millis) (revoked []Device, err error) {
	err = l.file.Write(func(tx *db.Tx) {
		checkAsker(tx, asker)
		for _, device := range db.List(tx, (*Device).columns, selectDevices+`WHERE account = ? AND revoked = 0`, account) {
			if chosen(device.Key) {
				tx.Exec(`UPDATE devices SET revoked = ? WHERE key = ?`, now, device.Key[:])
				revoked = append(revoked, device)
			}
		}
		tx.Exec(`DELETE FROM codes WHERE account = ?`, account)
	})
	return revoked, err
}
