package ledger

import (
	"crypto/rand"
	"strings"
	"time"
	"unicode"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/store/db"
	"pawnterm/keys"
	"pawnterm/protocol"
)

const codeLifetime = 10 * time.Minute

// NewCode makes an account's one-time code, of 60 bits, in place of any other: for
// one of its devices or, with a nil asker, for the operator. Only its hash is kept.
func (l *Ledger) NewCode(asker *keys.Public, account string) (api.Code, error) {
	letters := rand.Text()
	code := api.Code{Code: letters[:4] + "-" + letters[4:8] + "-" + letters[8:12], Expires: time.Now().Add(codeLifetime).Truncate(time.Second)}
	return code, l.file.Write(func(tx *db.Tx) {
		checkAsker(tx, asker)
		tx.Exec(`INSERT OR REPLACE INTO codes VALUES (?, ?, ?)`, account, hashOfCode(code.Code), code.Expires.UnixMilli())
	})
}

// Redeem uses up a code to add a device to its account.
func (l *Ledger) Redeem(code string, key keys.Public, now clocks.Millis) (account string, err error) {
	err = l.file.Write(func(tx *db.Tx) {
		if !tx.Row(db.Into{&account}, `DELETE FROM codes WHERE hash = ? AND expires > ? RETURNING account`, hashOfCode(code), now) {
			tx.Fail(ErrBadCode)
		}
		addDevice(tx, account, key, now)
	})
	return account, err
}

// hashOfCode minds neither case nor separators. Codes are base 32, so a 0, a 1
// or an 8 can only be a misread letter.
func hashOfCode(code string) []byte {
	letters := strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToUpper(r)
	}, code)
	hash := protocol.Sum([]byte(strings.NewReplacer("0", "O", "1", "I", "8", "B").Replace(letters)))
	return hash[:]
}
