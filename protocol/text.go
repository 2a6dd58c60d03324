package protocol

import (
	"encoding/hex"
	"fmt"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text turns a file as an editor or a shell saved it, in UTF-8 or with a byte
// order mark in UTF-16, into plain UTF-8.
func Text(file []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	return text, err
}

// ParseHex reads hex as people paste it: in either case, broken by spaces,
// newlines, commas or colons, and with 0x before any group of digits.
func ParseHex(text string) ([]byte, error) {
	var digits []byte
	for group := range strings.FieldsFuncSeq(strings.ToLower(text), separatesHex) {
		group, prefixed := strings.CutPrefix(group, "0x")
		if prefixed && len(group) == 1 { // in a list of bytes it lacks a zero; in a broken line it does not
			return nil, fmt.Errorf("%q at byte %d is half a byte: write two digits", "0x"+group, len(digits)/2)
		}
		for _, c := range group {
			if !strings.ContainsRune("0123456789abcdef", c) {
				return nil, fmt.Errorf("%q at byte %d is not a hex digit", c, len(digits)/2)
			}
			digits = append(digits, byte(c))
		}
	}
	if len(digits)%2 != 0 {
		return nil, fmt.Errorf("an odd number of hex digits (%d): one is missing", len(digits))
	}
	return hex.AppendDecode([]byte{}, digits)
}

func separatesHex(c rune) bool { return strings.ContainsRune(" \t\r\n\u00a0,:", c) }
