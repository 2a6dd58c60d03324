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

func TestJoinersAndSelectorsStayWhereTheyShape(t *testing.T) {
	for _, name := range []string{
		"👩\u200d💻", "👨🏽\u200d👩\u200d👧", "ada ❤\ufe0f", "❤\ufe0f\u200d🔥", "1\ufe0f\u20e3", "♟\ufe0e", "علی\u200cرضا", "ශ්\u200dරී", "葛\U000e0100",
		"🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f", "Zoe\u0308",
	} {
		wantCause(t, protocol.CheckName(name), nil)
		if got := protocol.Printable(name, 12); got != name {
			t.Errorf("%+q is shown as %+q", name, got)
		}
	}
	wantCause(t, protocol.CheckName("Ada\u00a0Lovelace"), nil)
	for _, name := range []string{
		"a\u200dda", "Лё\u200cша", "ada\ufe0f", "❤\ufe0f\ufe0f", "\u200d👩", "👩\u200d", "ی\u200c\u200cر", "ی\u202eر", "👩\u2066💻", "🏴\U000e0041", "❤\x1b[2J", "a\u2028b",
	} {
		wantError(t, protocol.CheckName(name), "invisible")
	}
}

func TestFoldName(t *testing.T) {
	for a, b := range map[string]string{"Zoë": "ZOE\u0308", "a\u00a0b": "A B", "❤\ufe0f": "❤", "علی\u200cرضا": "علیرضا", "ａｄａ": " ada"} {
		if protocol.FoldName(a) != protocol.FoldName(b) {
			t.Errorf("%+q is not %+q", a, b)
		}
	}
	if protocol.FoldName("Zoë") == protocol.FoldName("Zoe") {
		t.Error("the accent was lost")
	}
}
