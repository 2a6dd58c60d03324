// Package drill runs honest games, and attacks on the protocol, against the real
// honest code. Each drill is a script for a sim.Rogue. It runs in the simulator
// or, if it needs only an opponent, against a live peer, and what it observes is
// compared with what should happen.
package drill

import (
	"fmt"
	"slices"
	"strings"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Drill is one attack, or one piece of honest play.
type Drill struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Group string `json:"group"`
	// Trick is what the cheat does, and Why is what stops it or limits it.
	Trick string `json:"trick"`
	Why   string `json:"why"`
	// Expected is what the drill must observe, word for word.
	Expected string `json:"expected"`
	// Residual marks an attack that the protocol can only count, not stop.
	Residual bool `json:"residual"`
	// Ours marks a drill that is not among the 34 attacks that PawnTown describes.
	Ours bool `json:"ours"`
	// OurRule says that an app can keep to PawnTown's documents and still fail it.
	OurRule bool `json:"our_rule"`
	// Honest marks a drill in which nobody cheats.
	Honest bool `json:"honest"`
	// ThirdParty marks an attack by someone other than the two players.
	ThirdParty bool `json:"third_party"`
	// NotLive says why a live peer can't be graded on it, and is "" if one can.
	NotLive string `json:"not_live"`
	// NeedsMoves says that a live peer must make moves to be graded.
	NeedsMoves bool `json:"needs_moves"`
	// NeedsCues says that a live peer can be graded after all, if its user follows cues.
	NeedsCues bool `json:"needs_cues"`

	expectedLive string // where less can be seen from outside
	script       func(*stage) (observed string)
}

// The reasons why a drill can't grade a live peer.
const (
	needsArbiter = "it needs an arbiter that both players have joined"
	needsUser    = "it needs the peer's user to act on cue (--cues)"
)

// All lists PawnTown's 34 attacks in their order, and then ours.
func All() []Drill {
	further := inGroup("Further cheats", furtherDrills())
	for i := range further {
		further[i].Ours, further[i].OurRule = true, further[i].Name != "bad-signature"
	}
	return slices.Concat(
		inGroup("Moves and records", moveDrills()),
		inGroup("Time", slices.Concat(headDrills(), clockDrills(), flagDrills(), onlineDrills())),
		inGroup("Leaving", leavingDrills()),
		inGroup("The start, the arbiter and the device", accountDrills()),
		further,
	)
}

func inGroup(group string, drills []Drill) []Drill {
	for i := range drills {
		drills[i].Group, drills[i].NeedsCues = group, drills[i].NotLive == needsUser
	}
	return drills
}

// Catalog lists every drill: honest play, and then the attacks.
func Catalog() []Drill { return append(Honest(), All()...) }

// Find is FindIn for the attacks.
func Find(name string) (Drill, error) { return FindIn(All(), name) }

// FindIn takes a name in any letter case, with spaces or underscores for its hyphens.
func FindIn(drills []Drill, name string) (Drill, error) {
	wanted := strings.NewReplacer(" ", "-", "_", "-").Replace(strings.ToLower(strings.TrimSpace(name)))
	var near []string
	for _, d := range drills {
		if d.Name == wanted {
			return d, nil
		}
		if wanted != "" && strings.Contains(d.Name, wanted) {
			near = append(near, d.Name)
		}
	}
	err := fmt.Errorf("no drill is called %q", protocol.Printable(name, view.NameCells))
	if len(near) > 0 {
		err = fmt.Errorf("%w; did you mean %s?", err, strings.Join(near, " or "))
	}
	return Drill{}, err
}

// Result is how a drill went.
type Result struct {
	Name     string `json:"name"`
	Expected string `json:"expected"`
	Observed string `json:"observed"`
	Pass     bool   `json:"pass"`
	// Skipped says that a live peer was not graded; Observed says why.
	Skipped bool   `json:"skipped,omitempty"`
	Story   []Line `json:"story,omitempty"`
	Games   []Game `json:"-"`
}

// Line is one thing that happened, At some time after the drill began.
type Line struct {
	At   clocks.Millis `json:"at_ms"`
	Text string        `json:"text"`
}

// Game is all that was signed in one game of a drill, forgeries included.
type Game struct {
	Report  protocol.Report
	Issuers protocol.Issuers // the arbiter, if there was one
}

// Verdict replays the game.
func (g Game) Verdict() (game.Verdict, error) {
	replayed, err := game.Replay(g.Report, game.Options{Issuers: g.Issuers})
	if err != nil {
		return game.Verdict{}, err
	}
	return replayed.Verdict(), nil
}

// FairGame is a game in which nobody cheats.
func FairGame() Drill {
	return Drill{
		Name: "fair-game", Title: "A fair game", Group: "No cheat",
		Trick:    "None: both players keep to the protocol.",
		Why:      "Every record is signed, acknowledged and checked against the pings, and two ENDs close the game.",
		Expected: honestName + " wins by checkmate",
		script: func(s *stage) string {
			s.begin(setup{side: protocol.Black, line: operaGame, name: "bo"})
			s.say("CHALLENGE, ACCEPT and START are signed, and the game begins.")
			s.playOut()
			return strings.Replace(s.conclusion(), "the cheat loses", honestName+" wins", 1)
		},
	}
}
