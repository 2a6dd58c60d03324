package ledger

import (
	"errors"
	"strings"
	"unicode"

	"pawnterm/internal/store/db"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

// ErrMixedName refuses the usual way to pass for someone else.
var ErrMixedName = errors.New("a word of the name mixes alphabets whose letters look alike")

// twinScripts share the shapes of many letters.
var twinScripts = []*unicode.RangeTable{
	unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Armenian, unicode.Coptic, unicode.Cherokee, unicode.Lisu,
}

// twins are the small letters that pass for an ASCII one, as they are or as capitals.
var twins = map[rune]string{
	'a': "аαɑ", 'b': "вβ", 'c': "сᴄ", 'd': "ԁ", 'e': "еε", 'g': "ɡ", 'h': "нһηհ", 'i': "іιıɩ", 'j': "јϳȷ",
	'k': "кκ", 'l': "ӏǀ", 'm': "мμ", 'n': "νո", 'o': "оοօᴏ", 'p': "рρ", 'q': "ԛ", 's': "ѕꜱ", 't': "тτ",
	'u': "սᴜ", 'v': "ѵᴠ", 'w': "ԝᴡ", 'x': "хχ", 'y': "уүυ", 'z': "ζᴢ",
}

// checkName fails unless an account may have the name that it asks for. account is "" for a new one.
func checkName(tx *db.Tx, name, account string) {
	switch {
	case strings.HasPrefix(shape(name), view.GuestMark):
		tx.Fail(ErrGuestMark)
	case mixesScripts(name):
		tx.Fail(ErrMixedName)
	case isTaken(tx, name, account):
		tx.Fail(ErrNameTaken)
	}
}

// isTaken reports whether another account has or had the name, or one that looks the same.
func isTaken(tx *db.Tx, name, account string) bool {
	return tx.Row(db.Into{new(string)}, `SELECT name FROM accounts WHERE folded IN (?1, ?2) AND name != ?3
		UNION ALL SELECT account FROM former_names WHERE folded IN (?1, ?2) AND account != ?3 LIMIT 1`, shape(name), fold(name), account)
}

// fold makes one name of those that differ only in case or in compatibility forms.
func fold(name string) string { return protocol.FoldName(name) }

// shape also makes one name of those that a reader can't tell apart.
func shape(name string) string {
	return strings.Join(strings.Fields(strings.Map(shapeOf, fold(name))), " ")
}

func shapeOf(r rune) rune {
	const brailleBlank = '\u2800'
	switch r {
	case brailleBlank:
		return ' '
	case 'ς':
		return 'σ'
	}
	for ascii, letters := range twins {
		if strings.ContainsRune(letters, r) {
			return ascii
		}
	}
	return r
}

func mixesScripts(name string) bool {
	for word := range strings.FieldsFuncSeq(fold(name), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M) }) {
		scripts := 0
		for _, script := range twinScripts {
			if strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(script, r) }) {
				scripts++
			}
		}
		if scripts > 1 {
			return true
		}
	}
	return false
}
