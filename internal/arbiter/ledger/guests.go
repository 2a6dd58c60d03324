package ledger

import (
	"errors"
	"fmt"
	"strconv"

	"pawnterm/clocks"
	"pawnterm/internal/store/db"
	"pawnterm/internal/view"
	"pawnterm/keys"
)

const (
	// MaxGuests leaves half of the accounts to members.
	MaxGuests = MaxAccounts / 2
	// maxNamesakes is how many guests may ask for one name.
	maxNamesakes = 999
)

// ErrGuestMark refuses a name that would pass for a guest's.
var ErrGuestMark = errors.New("only the arbiter gives names that begin with " + view.GuestMark)

// NewGuest gives a key the name with the guest's mark before it and, if another guest
// has that, a number after it. A member's name, or one that looks the same, is ErrNameTaken.
func (l *Ledger) NewGuest(name string, key keys.Public, now clocks.Millis) (account string, err error) {
	err = l.file.Write(func(tx *db.Tx) {
		var guests int
		if tx.Row(db.Into{&guests}, `SELECT count(*) FROM accounts WHERE folded GLOB '`+view.GuestMark+`*'`); guests >= MaxGuests {
			tx.Fail(fmt.Errorf("%w: %d guests", ErrFull, MaxGuests))
		}
		checkName(tx, name, "")
		for n := 1; n <= maxNamesakes; n++ {
			numbered := name
			if n > 1 {
				numbered += strconv.Itoa(n)
			}
			if account = view.GuestMark + numbered; !isTaken(tx, numbered, "") && !isTaken(tx, account, "") {
				addAccount(tx, account, key, now)
				return
			}
		}
		tx.Fail(ErrNameTaken)
	})
	return account, err
}
