package config

import (
	"fmt"
	"math"

	"pawnterm/protocol"
)

// CustomProfile names a profile that departs from whitepawn/1.
const CustomProfile = "pawnterm/custom"

// An override is a line of the [profile] table. It stays text until a challenge
// is made, because the values around it depend on that game's speed.
type override struct{ name, value string }

// profileFields reads only the form of a value: Terms.Check has the bounds.
func profileFields(p *protocol.Profile) settings {
	const most = math.MaxInt32
	return settings{
		"j_min_ms":               integer(&p.JMin, 0, most),
		"j_rtt_mult":             integer(&p.JRTTMult, 0, most),
		"sample_window":          integer(&p.SampleWindow, 0, most),
		"pause_budget_ms":        integer(&p.PauseBudget, 0, most),
		"ping_interval_ms":       integer(&p.PingInterval, 0, most),
		"rate_tolerance_ppm":     integer(&p.RateTolerance, 0, most),
		"checkpoint_interval_ms": integer(&p.CheckpointInterval, 0, most),
		"away_after_ms":          integer(&p.AwayAfter, 0, most),
		"leave_with_arbiter":     leaveRule(&p.LeaveWithArbiter),
		"leave_offline":          leaveRule(&p.LeaveOffline),
		"free_first_moves":       boolean(&p.FreeFirstMoves),
		"takebacks":              boolean(&p.Takebacks),
		"report_wait_days":       integer(&p.ReportWaitDays, 0, most),
		"link_settle":            integer(&p.LinkSettle, 0, most),
	}
}

// leaveRule takes the protocol's numbers as well as words.
func leaveRule(field *protocol.LeaveRule) setter {
	return oneOf(field, map[string]protocol.LeaveRule{
		"cancel": protocol.LeaveCancels, "loss": protocol.LeaveLoses, "draw": protocol.LeaveDraws,
		"0": protocol.LeaveCancels, "1": protocol.LeaveLoses, "2": protocol.LeaveDraws,
	})
}

func (c *Config) profileSettings() settings {
	table := profileFields(&protocol.Profile{})
	for name, try := range table {
		table[name] = func(value string) error {
			c.overrides = append(c.overrides, override{name, value})
			return try(value)
		}
	}
	return table
}

// Terms are what this device proposes: whitepawn/1 for that game, with the
// overrides of the [profile] table.
func (c *Config) Terms(time protocol.TimeControl, color protocol.ColorChoice, rated bool, mode protocol.Mode) (protocol.Terms, error) {
	terms := protocol.Terms{Time: time, Rated: rated, Mode: mode, Color: color, Profile: protocol.WhitePawn(time, rated, mode)}
	fields := profileFields(&terms.Profile)
	for _, o := range c.overrides {
		if o.name == "link_settle" && mode == protocol.Online || o.name == "takebacks" && rated {
			continue // such a game has neither
		}
		if err := fields[o.name](o.value); err != nil {
			return protocol.Terms{}, fmt.Errorf("profile.%s: %w", o.name, err)
		}
	}
	if terms.Differences() != nil {
		terms.Profile.Name = CustomProfile
	}
	return terms, terms.Check()
}

// checkProfile judges the overrides together, since one bound may depend on
// another key, and blames the first that brings about the same complaint.
func (c *Config) checkProfile(at lines) error {
	check := func(overrides []override) error {
		_, err := (&Config{overrides: overrides}).Terms(c.Time, c.Color, false, protocol.Offline)
		return err
	}
	err := check(c.overrides)
	if err == nil {
		return nil
	}
	for n := range len(c.overrides) + 1 {
		if partial := check(c.overrides[:n]); partial == nil || partial.Error() != err.Error() {
			continue
		}
		if n == 0 {
			break
		}
		return at.blame("profile."+c.overrides[n-1].name, err)
	}
	return at.blame("time", err)
}
