package protocol_test

import (
	"slices"
	"testing"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

func TestWhitePawnFollowsTheSpeed(t *testing.T) {
	for _, c := range []struct {
		time        protocol.TimeControl
		pause, away clocks.Millis
	}{
		{protocol.TimeControl{Initial: 179_999}, 2000, 15_000},
		{protocol.TimeControl{Initial: 140_000, Increment: 1000}, 5000, 30_000},
		{protocol.TimeControl{Initial: 479_999}, 5000, 30_000},
		{protocol.TimeControl{Initial: 480_000}, 10_000, 60_000},
		{protocol.TimeControl{Initial: 1_499_999}, 10_000, 60_000},
		{protocol.TimeControl{Initial: 1_500_000}, 20_000, 120_000},
	} {
		if p := protocol.WhitePawn(c.time, false, protocol.Hybrid); p.PauseBudget != c.pause || p.AwayAfter != c.away || p.LinkSettle != 4 || !p.Takebacks {
			t.Errorf("%s: %+v", c.time, p)
		}
	}
}

func TestAnOnlineChallengeHasNoLinkSettle(t *testing.T) {
	terms := blitzTerms()
	terms.Mode = protocol.Online
	sent, _, _ := shakeHands(terms)
	c, err := protocol.ParseChallenge(sent.Bytes)
	if err != nil || c.Terms.Profile.LinkSettle != 0 || c.Terms != sent.Terms {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestBounds(t *testing.T) {
	for _, c := range []struct {
		field      string
		change     func(*protocol.Terms)
		replayable bool
	}{
		{"initial_ms", func(t *protocol.Terms) { t.Time.Initial = 0 }, true},
		{"increment_ms", func(t *protocol.Terms) { t.Time.Increment = protocol.MaxAt }, true},
		{"ping_interval_ms", func(t *protocol.Terms) { t.Profile.PingInterval = 0 }, true},
		{"away_after_ms", func(t *protocol.Terms) { t.Profile.AwayAfter = 0 }, true},
		{"sample_window", func(t *protocol.Terms) { t.Profile.SampleWindow = 0 }, false},
		{"sample_window", func(t *protocol.Terms) { t.Profile.SampleWindow = 1025 }, false},
		{"link_settle", func(t *protocol.Terms) { t.Profile.LinkSettle = 1025 }, false},
		{"j_rtt_mult", func(t *protocol.Terms) { t.Profile.JRTTMult = 1 << 30 }, false},
		{"j_min_ms", func(t *protocol.Terms) { t.Profile.JMin = -1 }, false},
		{"leave_offline", func(t *protocol.Terms) { t.Profile.LeaveOffline = 3 }, false},
	} {
		terms := blitzTerms()
		c.change(&terms)
		challenge, _, g := shakeHands(terms)
		for _, err := range []error{terms.Check(), errorOf(protocol.ParseChallenge(challenge.Bytes))} {
			wantCause(t, err, protocol.ErrTerms)
			wantError(t, err, c.field+" must be from")
		}
		if _, err := protocol.ParseGenesis(g.Bytes); (err == nil) != c.replayable {
			t.Errorf("%s in a stored game: %v", c.field, err)
		}
	}
	wantCause(t, blitzTerms().Check(), nil)
}

func TestProfileKeys(t *testing.T) {
	const first12 = "011e 0202 0310 048827 05fa01 06e807 07904e 08b0ea01 0901 0a00 0b01 0c05"
	for text, want := range map[string]string{
		"00 0c" + first12:                      "has 12 keys",
		"00 0d" + first12 + "0e04":             "key 13 (report_wait_days) is missing",
		"00 0d" + first12 + "0c00":             "keys must ascend, but 12 follows 12",
		"00 0e" + first12 + "0d07 0f01":        "key 15 is unknown",
		"00 0f" + first12 + "0d07 0e04 0f01":   "key 15 is unknown",
		"00 0f" + first12 + "0d07 0e04 0e04":   "keys must ascend",
		"00 ffffffffffffffff7f" + first12:      "the input ends",
		"00 0d" + first12 + "0d8700":           "shortest form",
		"01ff 0d" + first12 + "0d07":           "not UTF-8",
		"00 0d" + first12 + "0dffffffffffff7f": "must be from 0 to 36500, not 562949953421311",
	} {
		wantError(t, errorOf(protocol.ParseProfile(fromHex(t, text))), want)
	}
	p, err := protocol.ParseProfile(fromHex(t, "00 0d"+first12+"0d07"))
	if err != nil || p.LinkSettle != 0 || !p.Takebacks {
		t.Errorf("without key 14, and with takebacks 5: %+v, %v", p, err)
	}
}

func TestDifferences(t *testing.T) {
	terms := blitzTerms()
	terms.Profile.LinkSettle = 0
	if got := terms.Differences(); got != nil {
		t.Errorf("the draft's whitepawn/1 differs by %q", got)
	}
	terms.Profile.Name, terms.Profile.JMin, terms.Profile.LinkSettle = "x\x1b[2J", 5000, 2
	terms.Profile.LeaveOffline, terms.Profile.Takebacks = protocol.LeaveLoses, false
	want := []string{
		`the profile is named "x�[2J"`, "j_min_ms is 5000, not 30", "leave_offline is loss, not cancel",
		"takebacks is off, not on", "link_settle is 2, not 4",
	}
	if got := terms.Differences(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestParseTimeControl(t *testing.T) {
	for text, want := range map[string]string{
		"5+3": "5+3", "5 + 3": "5+3", "5": "5+0", "30s+0": "30s+0", "30S+0": "30s+0", "10s+0.1": "10s+0.1",
		"0.5+0": "30s+0", "1h+30s": "60+30", "1m30s+100ms": "90s+0.1", "120s+1": "2+1", "1.001s+0.007": "1.001s+0.007",
		"3 Min. + 2 Sek.": "3+2", "3 min. + 2 sec.": "3+2", "5’+3”": "5+3", "5′+3″": "5+3", "1h30+30": "90+30", "1m30+1": "90s+1",
		"5|3": "5+3", "5 | 3": "5+3", "5 3": "5+3", "3min": "3+0", "3 min": "3+0", "3 Minutes + 2 sec": "3+2", "3 min 2": "3+2", "５＋３": "5+3",
		"½+0": "30s+0", "1½+1": "90s+1", "1/4+0": "15s+0", "0,5+0": "30s+0", "0,5": "30s+0", "1,5+0,5": "90s+0.5", `3'+2"`: "3+2",
		"1:30+1": "90s+1", "0:30": "30s+0", "1:30:00+30": "90+30", "5\u00a03": "5+3",
	} {
		if tc, err := protocol.ParseTimeControl(text); err != nil || tc.String() != want {
			t.Errorf("%q: got %s, %v; want %s", text, tc, err, want)
		}
	}
	for text, want := range map[string]string{
		"": "not a time control", "5+": "not a time control", "5++3": "not a time control", "5,3": "not a time control",
		"5m 3s": "not a time control", "5 3 1": "not a time control", "1:5+0": "not a time control", "1:75": "not a time control", "1 ½": "not a time control",
		"blitz": "such as 5+3", "0+1": "initial time must be from 1 s", "99999+0": "to 168 hours", "5+-1s": "increment must be",
	} {
		wantError(t, errorOf(protocol.ParseTimeControl(text)), want)
	}
}

func TestNamesReadBack(t *testing.T) {
	if m, err := protocol.ParseMode(" Hybrid\r\n"); err != nil || m != protocol.Hybrid {
		t.Errorf("got %s, %v", m, err)
	}
	wantError(t, errorOf(protocol.ParseColorChoice("red")), `"red" is not a color: use one of random, white, black`)
	terminations := map[string]bool{}
	for v := range 256 {
		terminations[protocol.Termination(v).String()] = true
		if protocol.DisputeReason(v).String() == "" || protocol.Op(v).String() == "" {
			t.Errorf("%d has no name", v)
		}
	}
	if len(terminations) != 256 {
		t.Errorf("the 256 terminations have only %d names between them", len(terminations))
	}
}
