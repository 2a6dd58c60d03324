package ledger

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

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
	err = l.file.Write(func(tx *db.Tx) error {
		var guests int
		if _, err := tx.Row(db.Into{&guests}, `SELECT count(*) FROM accounts WHERE folded GLOB '`+view.GuestMark+`*'`); err != nil {
			return err
		}
		if guests >= MaxGuests {
			return fmt.Errorf("%w: %d guests", ErrFull, MaxGuests)
		}
		if err := checkMemberName(tx, name, ""); err != nil {
			return err
		}
		for n := 1; n <= maxNamesakes; n++ {
			numbered := name
			if n > 1 {
				numbered += strconv.Itoa(n)
			}
			account = view.GuestMark + numbered
			if err := errors.Join(checkNameFree(tx, numbered, ""), checkNameFree(tx, account, "")); err == nil {
				return addAccount(tx, account, key, now)
			} else if !errors.Is(err, ErrNameTaken) {
				return err
			}
		}
		return ErrNameTaken
	})
	return account, err
}

// checkMemberName is checkNameFree for a name as somebody asks for it.
func checkMemberName(tx *db.Tx, name, account string) error {
	if strings.HasPrefix(shape(name), view.GuestMark) {
		return ErrGuestMark
	}
	return checkNameFree(tx, name, account)
}
