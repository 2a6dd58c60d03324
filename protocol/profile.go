package protocol

import (
	"errors"
	"fmt"
	"math"

	"pawnterm/clocks"
)

// WhitePawnName names the profile that PawnTown's apps play by.
const WhitePawnName = "whitepawn/1"

// profileKeys is the number of keys. All are required but the last, link_settle.
const profileKeys = 14

// ErrTerms is the cause when a challenge is well formed but can't be played,
// so that the answer to it is a decline.
var ErrTerms = errors.New("unplayable terms")

// LeaveRule is what leaving a running game costs.
type LeaveRule uint8

// The rules for leaving.
const (
	LeaveCancels LeaveRule = iota
	LeaveLoses
	LeaveDraws
)

// Profile holds the numbers by which one game is judged. Both players sign them.
type Profile struct {
	Name                           string
	JMin                           clocks.Millis
	JRTTMult, SampleWindow         int
	PauseBudget, PingInterval      clocks.Millis
	RateTolerance                  clocks.PPM
	CheckpointInterval, AwayAfter  clocks.Millis
	LeaveWithArbiter, LeaveOffline LeaveRule
	FreeFirstMoves, Takebacks      bool
	ReportWaitDays                 int
	LinkSettle                     int // 0 leaves the key out, and makes LINK void
}

// WhitePawn is whitepawn/1 for one game.
func WhitePawn(tc TimeControl, rated bool, mode Mode) Profile {
	speed := tc.Speed()
	p := Profile{
		Name: WhitePawnName, JMin: 30, JRTTMult: 2, SampleWindow: 16,
		PauseBudget:  [...]clocks.Millis{2_000, 5_000, 10_000, 20_000}[speed],
		PingInterval: 250, RateTolerance: 1000, CheckpointInterval: 10_000,
		AwayAfter:        [...]clocks.Millis{15_000, 30_000, 60_000, 120_000}[speed],
		LeaveWithArbiter: LeaveLoses, LeaveOffline: LeaveCancels,
		FreeFirstMoves: true, Takebacks: !rated, ReportWaitDays: 7,
	}
	if mode != Online {
		p.LinkSettle = 4
	}
	return p
}

// LiveRules are the values that the live checks use.
func (p Profile) LiveRules() clocks.LiveRules {
	return clocks.LiveRules{JMin: p.JMin, JRTTMult: p.JRTTMult, SampleWindow: p.SampleWindow, PingInterval: p.PingInterval, Tolerance: p.RateTolerance}
}

// values lists the profile in the order of profileRules.
func (p Profile) values() [profileKeys]int64 {
	return [...]int64{
		int64(p.JMin), int64(p.JRTTMult), int64(p.SampleWindow), int64(p.PauseBudget), int64(p.PingInterval),
		int64(p.RateTolerance), int64(p.CheckpointInterval), int64(p.AwayAfter),
		int64(p.LeaveWithArbiter), int64(p.LeaveOffline), int64(bit(p.FreeFirstMoves)), int64(bit(p.Takebacks)),
		int64(p.ReportWaitDays), int64(p.LinkSettle),
	}
}

func profileOf(name string, v [profileKeys]int64) Profile {
	return Profile{
		Name: name, JMin: clocks.Millis(v[0]), JRTTMult: int(v[1]), SampleWindow: int(v[2]),
		PauseBudget: clocks.Millis(v[3]), PingInterval: clocks.Millis(v[4]), RateTolerance: clocks.PPM(v[5]),
		CheckpointInterval: clocks.Millis(v[6]), AwayAfter: clocks.Millis(v[7]),
		LeaveWithArbiter: LeaveRule(v[8]), LeaveOffline: LeaveRule(v[9]),
		FreeFirstMoves: v[10] != 0, Takebacks: v[11] != 0, ReportWaitDays: int(v[12]), LinkSettle: int(v[13]),
	}
}

// Bytes is the profile as a challenge carries it.
func (p Profile) Bytes() []byte {
	values, count := p.values(), profileKeys
	if p.LinkSettle == 0 {
		count--
	}
	b := AppendVarint(appendStr(nil, p.Name), uint64(count))
	for i, v := range values[:count] {
		b = AppendVarint(AppendVarint(b, uint64(i+1)), uint64(v))
	}
	return b
}

// ParseProfile accepts any profile by which a game can be replayed.
func ParseProfile(data []byte) (Profile, error) {
	r := reader{data: data}
	return finished(&r, r.profile(toReplay))
}

// purpose picks the bounds that terms must keep.
type purpose bool

const (
	toReplay purpose = false
	toPlay   purpose = true
)

func (r *reader) profile(use purpose) Profile {
	defer r.leave(r.enter("profile"))
	name := r.str("name")
	count := r.varint("count")
	if r.ok() && count < profileKeys-1 {
		r.fail(fmt.Errorf("%w: the profile has %d keys, and 1 to %d are required", ErrTerms, count, profileKeys-1))
	}
	var values [profileKeys]int64
	for i := 0; uint64(i) < count; i++ {
		if r.profileKey(uint64(i + 1)); !r.ok() {
			break
		}
		rule := profileRules[i]
		values[i] = int64(min(r.varint(rule.name), math.MaxInt64))
		r.within(rule.replay, rule.name, values[i])
		// A switch is on for any value but 0.
		if use == toPlay && rule.play.max > 1 {
			r.within(rule.play, rule.name, values[i])
		}
	}
	return profileOf(name, values)
}

// profileKey reads a key. As keys ascend and only the last may be missing,
// there is just one that can come next.
func (r *reader) profileKey(want uint64) {
	switch key := r.varint("key"); {
	case !r.ok():
	case key == 0 || key > profileKeys:
		r.fail(fmt.Errorf("%w: profile key %d is unknown", ErrTerms, key))
	case key < want:
		r.fail(fmt.Errorf("keys must ascend, but %d follows %d", key, want-1))
	case key > want:
		r.fail(fmt.Errorf("%w: profile key %d (%s) is missing or out of order", ErrTerms, want, profileRules[want-1].name))
	}
}

func (r *reader) within(b bounds, name string, v int64) {
	if err := b.check(name, v); err != nil {
		r.fail(err)
	}
}

func (b bounds) check(name string, v int64) error {
	if v < b.min || v > b.max {
		return fmt.Errorf("%w: %s must be from %d to %d, not %d", ErrTerms, name, b.min, b.max, v)
	}
	return nil
}
