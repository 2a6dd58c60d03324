package protocol

import (
	"errors"
	"fmt"
	"math"
	"unicode/utf8"
)

// Terms is what a challenger proposes.
type Terms struct {
	Time    TimeControl
	Rated   bool
	Mode    Mode
	Color   ColorChoice
	Profile Profile
}

// Check says why no game may start on these terms. Its errors wrap ErrTerms.
func (t Terms) Check() error {
	switch {
	case t.Mode > Online:
		return fmt.Errorf("%w: the mode is %s", ErrTerms, t.Mode)
	case t.Color > ColorBlack:
		return fmt.Errorf("%w: the color is %s", ErrTerms, t.Color)
	case len(t.Profile.Name) > math.MaxUint8 || !utf8.ValidString(t.Profile.Name):
		return fmt.Errorf("%w: the profile's name must be UTF-8 of at most %d bytes", ErrTerms, math.MaxUint8)
	}
	errs := []error{
		initialBounds.check("initial_ms", int64(t.Time.Initial)),
		incrementBounds.check("increment_ms", int64(t.Time.Increment)),
	}
	for i, v := range t.Profile.values() {
		errs = append(errs, profileRules[i].play.check(profileRules[i].name, v))
	}
	if p := &t.Profile; p.AwayAfter < 4*p.PingInterval {
		errs = append(errs, fmt.Errorf("%w: away_after_ms must be at least 4 times ping_interval_ms, or a player who thinks would count as away", ErrTerms))
	}
	return errors.Join(errs...)
}

// Differences lists how the profile departs from whitepawn/1, in printable
// words. It compares the values too, since anyone can write that name.
func (t Terms) Differences() []string {
	var found []string
	if t.Profile.Name != WhitePawnName {
		found = append(found, fmt.Sprintf("the profile is named %q", Printable(t.Profile.Name, 32)))
	}
	usual := WhitePawn(t.Time, t.Rated, t.Mode).values()
	for i, v := range t.signedProfile().values() {
		// PawnTown's draft has no link_settle, so whitepawn/1 comes with it or without.
		if v != usual[i] && (i < profileKeys-1 || v != 0) {
			found = append(found, fmt.Sprintf("%s is %s, not %s", profileRules[i].name, profileWord(i, v), profileWord(i, usual[i])))
		}
	}
	return found
}

// profileWord tells a switch and a rule for leaving by the values they take.
func profileWord(index int, v int64) string {
	switch profileRules[index].play.max {
	case 1:
		return [...]string{"off", "on"}[v]
	case int64(LeaveDraws):
		return LeaveRule(v).String()
	}
	return fmt.Sprint(v)
}

// signedProfile is the profile as it is written: an online game has no LINK.
func (t Terms) signedProfile() Profile {
	if t.Mode == Online {
		t.Profile.LinkSettle = 0
	}
	return t.Profile
}

func (t Terms) appendTo(b []byte) []byte {
	b = appendU32(appendU32(b, t.Time.Initial), t.Time.Increment)
	b = append(b, bit(t.Rated), byte(t.Mode), byte(t.Color))
	return append(b, t.signedProfile().Bytes()...)
}

func (r *reader) terms(use purpose) (t Terms) {
	if t.Time.Initial = r.millis(r.u32("initial_ms")); use == toPlay {
		r.within(initialBounds, "initial_ms", int64(t.Time.Initial))
	}
	if t.Time.Increment = r.millis(r.u32("increment_ms")); use == toPlay {
		r.within(incrementBounds, "increment_ms", int64(t.Time.Increment))
	}
	t.Rated = r.flag("rated")
	t.Mode = readCodeIn(r, "arbiter", Offline, Online)
	t.Color = readCodeIn(r, "color", ColorRandom, ColorBlack)
	t.Profile = r.profile(use)
	return t
}

func (r *reader) flag(name string) bool {
	v := r.u8(name)
	r.require(v <= 1, "must be 0 or 1")
	return v == 1
}
