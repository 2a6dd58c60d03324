package protocol_test

import (
	"strings"
	"testing"

	"pawnterm/protocol"
)

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"ada":                                   "ada",
		"Zoë 棋士 ♞":                              "Zoë 棋士 ♞",
		"a\r\nb\tc\u2028d":                      "a  b c d",
		"\x1b[2J\x07\u009b\x7f":                 "�[2J���",
		"\xff\xfe":                              "��",
		"a\u202eb\u2066c\u200bd\ufeff":          "abcd",
		"\u3164\U000e0041\ufe0f":                "",
		"\u0301a":                               "a",
		"e" + strings.Repeat("\u0301", 99):      "e\u0301\u0301\u0301",
		"e" + strings.Repeat("\u0301\u200d", 9): "e\u0301\u0301\u0301",
		strings.Repeat("\u1100", 99):            strings.Repeat("\u1100", 5) + "…",
		"abcdefghijkl":                          "abcdefghijkl",
		"abcdefghijklm":                         "abcdefghijk…",
		"棋棋棋棋棋棋棋":                               "棋棋棋棋棋…",
	} {
		if got := protocol.Printable(text, 12); got != want {
			t.Errorf("%+q: got %+q, want %+q", text, got, want)
		}
	}
	if got := protocol.Printable("ada", 0); got != "" {
		t.Errorf("with no room: %q", got)
	}
}

func TestCheckName(t *testing.T) {
	for _, name := range []string{"ada", "Ada Lovelace", "user:white", "Zoë", "棋士", "विश्वनाथन", "Лёша", "🐴"} {
		wantCause(t, protocol.CheckName(name), nil)
	}
	for name, want := range map[string]string{
		" ": "empty", " ada": "space", "a\nb": "control", "a\u200bda": `\u200b`, "\xff": "UTF-8", strings.Repeat("a", 65): "limit is 64",
	} {
		wantError(t, protocol.CheckName(name), want)
	}
}
