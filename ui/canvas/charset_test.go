package canvas

import (
	"strings"
	"testing"
)

func TestCharsetOf(t *testing.T) {
	for env, want := range map[string]Charset{
		"": Unicode, "LANG=C.UTF-8": Unicode, "LANG=de_DE.utf8@euro": Unicode, "LC_CTYPE=UTF-8 LANG=C": Unicode, "LANG=en_US": Unicode,
		"TERM=vte-256color": Unicode, "LC_ALL= LANG=C": ASCII, "LC_ALL=POSIX LANG=C.UTF-8": ASCII, "LANG=ru_RU.KOI8-R": ASCII,
		"TERM=vt100 LANG=C.UTF-8": ASCII, "WT_SESSION=1": NoSolidPawn,
	} {
		if got := CharsetOf(strings.Fields(env), "linux"); got != want {
			t.Errorf("%q gave %d", env, got)
		}
	}
	if CharsetOf(nil, "windows") != NoSolidPawn {
		t.Error("Windows gets the emoji")
	}
}

func TestASCIIKeepsTheColumns(t *testing.T) {
	if got := ASCII.Text("╭─ Zoë Zoe\u0308 象 Бо…╮"); got != "+- Zoe Zoe ?? ??~+" {
		t.Errorf("got %q", got)
	}
}
