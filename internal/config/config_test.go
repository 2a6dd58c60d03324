package config

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"pawnterm/protocol"
)

func mustParse(t *testing.T, document string) *Config {
	t.Helper()
	c, err := Parse([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func mustTerms(t *testing.T, c *Config, rated bool, mode protocol.Mode) protocol.Terms {
	t.Helper()
	terms, err := c.Terms(c.Time, c.Color, rated, mode)
	if err != nil {
		t.Fatal(err)
	}
	return terms
}

func TestExampleHasEverySettingWithItsDefault(t *testing.T) {
	example, err := os.ReadFile("../../config.toml.example")
	if err != nil {
		t.Fatal(err)
	}
	if got := mustParse(t, string(example)); !reflect.DeepEqual(got, Default()) {
		t.Errorf("the example gives %+v, the defaults are %+v", got, Default())
	}

	uncommented := regexp.MustCompile(`(?m)^#(\S)`).ReplaceAllString(string(example), "$1")
	c := mustParse(t, uncommented)
	if got, want := mustTerms(t, c, false, protocol.Offline), mustTerms(t, Default(), false, protocol.Offline); !reflect.DeepEqual(got, want) {
		t.Errorf("the example's profile is %+v, want %+v", got.Profile, want.Profile)
	}
	for _, table := range []settings{c.general(), c.profileSettings(), c.UI.settings(), c.themeSettings("any")} {
		for name := range table {
			if !strings.Contains(uncommented, "\n"+name+" = ") {
				t.Errorf("the example lacks %s", name)
			}
		}
	}
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	for document, want := range map[string]string{
		"\n\nnmae = 'ada'":                                 "line 3: nmae: unknown setting; the ones here are color, ",
		"[ui]\nbel = true":                                 "line 2: ui.bel: unknown setting",
		"[ui]\nname = 'ada'":                               "line 2: ui.name: belongs above the first [table]",
		"name = 'ada'\n[profiles]":                         "line 2: profiles: unknown table",
		"# c\ntime = 5+3":                                  `line 2: "time = 5+3" is not valid TOML`,
		"name = 'a'\nname = 'b'":                           "line 2: ",
		`engine = "C:\Users\a"`:                            "use single quotes",
		`engine = "C:\tools\fish"`:                         "use single quotes",
		"time = 'soon'":                                    "line 1: time: ",
		"color = 'red'":                                    `line 1: color: "red" is not a choice; write one of black, random, white`,
		"public = 'maybe'":                                 "line 1: public: ",
		"move_time = 100":                                  "write it with a unit",
		"listen = 7296":                                    "line 1: listen: ",
		"listen = ':70000'":                                "line 1: listen: ",
		"name = ['a']":                                     "line 1: name: takes one value",
		`name = "a\u001b[2J"`:                              "line 1: name: ",
		"slow_link_ms = 0":                                 "line 1: slow_link_ms: ",
		"\nui = { bell = 3 }":                              "line 2: ui.bell: ",
		"[profile]\nj_min_ms = -1":                         "line 2: profile.j_min_ms: ",
		"[profile]\nj_min_ms = 40\nsample_window = 0\n":    "line 3: profile.sample_window: ",
		"[profile]\nping_interval_ms = 0\nj_min_ms = 40\n": "line 2: profile.ping_interval_ms: ",
	} {
		if _, err := Parse([]byte(document)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", document, err, want)
		}
	}
}

func TestFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "name = \"Zoë\"\ncolor = \"white\"\nslow_link_ms = 1000\n[profile]\ntakebacks = false\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for name, document := range map[string]string{
		"Windows": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":  utf16,
		"typed":   "\n  name=' Zoë '\ncolor = \"White\" # mine\nslow_link_ms = 1_000\nprofile.takebacks = 'false'",
	} {
		path := filepath.Join(t.TempDir(), "config.toml")
		if err := os.WriteFile(path, []byte(document), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := Load(path); err != nil || !reflect.DeepEqual(got, mustParse(t, clean)) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestOversizedFileIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(path, []byte(strings.Repeat("\n", MaxFileSize+1)), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(path); err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("got %v", err)
	}
}

func TestEnvironmentWinsOverTheFile(t *testing.T) {
	c := mustParse(t, "name = 'ada'\nmove_time = '1s'")
	env := map[string]string{"PAWNTERM_MOVE_TIME": "100 ms", "PAWNTERM_DISCOVERY": "0"}
	getenv := func(name string) string { return env[name] }
	if err := c.ReadEnvironment(getenv); err != nil || c.Name != "ada" || c.MoveTime != 100*time.Millisecond || c.Discovery {
		t.Errorf("got %+v, %v", c, err)
	}
	env["PAWNTERM_TIME"] = "soon"
	if err := c.ReadEnvironment(getenv); err == nil || !strings.HasPrefix(err.Error(), "PAWNTERM_TIME: ") {
		t.Errorf("got %v", err)
	}
}

func TestOverridesRenameTheProfile(t *testing.T) {
	c := mustParse(t, "time = '1+0'\n[profile]\nj_min_ms = 50\nleave_offline = 'loss'")
	profile := mustTerms(t, c, false, protocol.Offline).Profile
	if profile.Name != CustomProfile || profile.JMin != 50 || profile.LeaveOffline != protocol.LeaveLoses || profile.PauseBudget != 2000 {
		t.Errorf("got %+v", profile)
	}
}

func TestOverridesThatDontApplyKeepTheName(t *testing.T) {
	c := mustParse(t, "[profile]\nlink_settle = 8\ntakebacks = true")
	if terms := mustTerms(t, c, true, protocol.Online); terms.Differences() != nil {
		t.Errorf("a rated online game differs in %q", terms.Differences())
	}
}

func FuzzParse(f *testing.F) {
	f.Add("name = 'ada'\nui = {bell = false}\n[profile]\nj_min_ms = 5\n[themes.a]\nlight = '#ffffff'")
	f.Add("[[ui]]\n'' = [1]\na.b = 2020-01-01")
	f.Fuzz(func(t *testing.T, document string) {
		c, err := Parse([]byte(document))
		if err == nil {
			mustTerms(t, c, false, protocol.Offline)
		} else if !regexp.MustCompile(`^line [1-9]`).MatchString(err.Error()) {
			t.Errorf("no line in %q", err)
		}
	})
}
