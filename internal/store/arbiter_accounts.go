package store

import (
	"fmt"

	"pawnterm/clocks"
	"pawnterm/keys"
	"pawnterm/protocol"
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

func (d *Device) columns() into { return into{fixed(d.Key[:]), &d.Account, &d.Joined, &d.Revoked} }

// Device looks up a key.
func (l *Ledger) Device(key keys.Public) (device Device, err error) {
	err = l.read(func(tx *transaction) error {
		_, err := tx.row(device.columns(), selectDevices+`WHERE key = ?`, key[:])
		return err
	})
	return device, err
}

// Devices lists every device, by account.
func (l *Ledger) Devices() ([]Device, error) {
	return l.listDevices(selectDevices + `ORDER BY account, joined`)
}

// RevokedSince lists the devices revoked at or after a time.
func (l *Ledger) RevokedSince(at clocks.Millis) ([]Device, error) {
	return l.listDevices(selectDevices+`WHERE revoked > 0 AND revoked >= ?`, at)
}

func (l *Ledger) listDevices(query string, args ...any) (devices []Device, err error) {
	err = l.read(func(tx *transaction) (err error) {
		devices, err = list(tx, (*Device).columns, query, args...)
		return err
	})
	return devices, err
}

// AccountNamed returns the name as its owner wrote it, or ErrNoAccount.
func (l *Ledger) AccountNamed(name string) (account string, err error) {
	err = l.read(func(tx *transaction) error {
		found, err := tx.row(into{&account}, `SELECT name FROM accounts WHERE folded IN (?1, ?2) ORDER BY folded != ?1`, fold(name), shape(name))
		if err == nil && !found {
			err = ErrNoAccount
		}
		return err
	})
	return account, err
}

// NewAccount gives a name to its first device.
func (l *Ledger) NewAccount(name string, key keys.Public, now clocks.Millis) error {
	if mixesScripts(name) {
		return ErrMixedName
	}
	return l.write(func(tx *transaction) error {
		var count int
		if _, err := tx.row(into{&count}, `SELECT count(*) FROM accounts`); err != nil {
			return err
		}
		if count >= MaxAccounts {
			return fmt.Errorf("%w: %d accounts", ErrFull, MaxAccounts)
		}
		added, err := tx.exec(`INSERT INTO accounts SELECT ?1, ?2 WHERE NOT EXISTS (SELECT 1 FROM accounts WHERE folded IN (?2, ?3))`,
			name, shape(name), fold(name))
		if err != nil {
			return err
		}
		if added == 0 {
			return ErrNameTaken
		}
		return tx.addDevice(name, key, now)
	})
}

func (tx *transaction) addDevice(account string, key keys.Public, now clocks.Millis) error {
	added, err := tx.exec(`INSERT INTO devices (key, account, joined) SELECT ?1, ?2, ?3
		WHERE (SELECT count(*) FROM devices WHERE account = ?2) < ?4`, key[:], account, now, MaxDevices)
	if err == nil && added == 0 {
		err = fmt.Errorf("%w: %d devices for one account", ErrFull, MaxDevices)
	}
	return err
}

// checkAsker runs in the transaction that does what a device asks, since a
// revocation may have overtaken the request. nil is the operator.
func (tx *transaction) checkAsker(asker *keys.Public) error {
	if asker == nil {
		return nil
	}
	var device Device
	_, err := tx.row(device.columns(), selectDevices+`WHERE key = ?`, asker[:])
	if err == nil && device.Revoked != 0 {
		err = ErrRevoked
	}
	return err
}

// SetCode replaces an account's one-time code, for one of its devices or, with
// a nil asker, for the operator. Only its hash is kept.
func (l *Ledger) SetCode(asker *keys.Public, account string, hash protocol.Hash, expires clocks.Millis) error {
	return l.write(func(tx *transaction) error {
		if err := tx.checkAsker(asker); err != nil {
			return err
		}
		_, err := tx.exec(`INSERT OR REPLACE INTO codes VALUES (?, ?, ?)`, account, hash[:], expires)
		return err
	})
}

// Redeem uses up a code to add a device to its account.
func (l *Ledger) Redeem(hash protocol.Hash, key keys.Public, now clocks.Millis) (account string, err error) {
	err = l.write(func(tx *transaction) error {
		found, err := tx.row(into{&account}, `DELETE FROM codes WHERE hash = ? AND expires > ? RETURNING account`, hash[:], now)
		if err != nil {
			return err
		}
		if !found {
			return ErrBadCode
		}
		return tx.addDevice(account, key, now)
	})
	return account, err
}

// Revoke revokes those of an account's devices that chosen picks, and the
// account's code, which one of them may have made.
func (l *Ledger) Revoke(account string, chosen func(keys.Public) bool, now clocks.Millis) ([]Device, error) {
	return l.revoke(nil, account, chosen, now)
}

// SignOut revokes all of an account's devices but the one that asks: with none
// left, the name would be lost.
func (l *Ledger) SignOut(asker Device, now clocks.Millis) ([]Device, error) {
	return l.revoke(&asker.Key, asker.Account, func(key keys.Public) bool { return key != asker.Key }, now)
}

func (l *Ledger) revoke(asker *keys.Public, account string, chosen func(keys.Public) bool, now clocks.Millis) (revoked []Device, err error) {
	err = l.write(func(tx *transaction) error {
		if err := tx.checkAsker(asker); err != nil {
			return err
		}
		devices, err := list(tx, (*Device).columns, selectDevices+`WHERE account = ? AND revoked = 0`, account)
		if err != nil {
			return err
		}
		for _, device := range devices {
			if !chosen(device.Key) {
				continue
			}
			if _, err := tx.exec(`UPDATE devices SET revoked = ? WHERE key = ?`, now, device.Key[:]); err != nil {
				return err
			}
			revoked = append(revoked, device)
		}
		_, err = tx.exec(`DELETE FROM codes WHERE account = ?`, account)
		return err
	})
	return revoked, err
}
