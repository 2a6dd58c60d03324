package drill

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"pawnterm/clocks"
	"pawnterm/internal/lab/sim"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const (
	second = clocks.Second
	// prompt is ample time for an answer that takes no thought.
	prompt = 5 * second
)

// bullet has the shortest pause budget and away_after_ms, which many drills must wait out.
var bullet = protocol.TimeControl{Initial: 120 * second, Increment: second}

// venue is where a script runs: the simulator, or real time against a live peer.
type venue interface {
	// open makes a new Rogue, which challenges the honest side.
	open(setup) *sim.Rogue
	// until lets time pass until done, for patience at most, and reports whether done came.
	until(patience clocks.Millis, done func() bool) bool
	now() clocks.Millis
	// shut ends the use of the Rogue, and returns what others hold of its game.
	shut() []protocol.Report
}

// setup is what a game of a drill is played under. The zero value is an offline
// game at 2+1, with the cheat as White.
type setup struct {
	mode  protocol.Mode
	rated bool
	time  protocol.TimeControl
	side  protocol.Side // the cheat's
	toss  bool          // the nonces pick the sides
	line  string        // the moves of both, for as long as they are legal
	lies  sim.Lies      // from the first frame on

	think  clocks.Millis // each side's usual time for a move, in the simulator
	name   string        // in the cheat's certificate
	wary   bool          // the honest user ends the game when asked whether to go on
	jMin   clocks.Millis // unless 0, in place of the profile's
	cutOff bool          // the honest device has no connection to the arbiter
}

func (u setup) terms() protocol.Terms {
	control := cmp.Or(u.time, bullet)
	terms := protocol.Terms{Time: control, Rated: u.rated, Mode: u.mode, Profile: protocol.WhitePawn(control, u.rated, u.mode)}
	terms.Profile.JMin = cmp.Or(u.jMin, terms.Profile.JMin)
	if !u.toss {
		terms.Color = [...]protocol.ColorChoice{protocol.ColorWhite, protocol.ColorBlack}[u.side]
	}
	return terms
}

// stage is what a script works with. Exactly one of lab and live is set.
type stage struct {
	venue
	lab  *lab
	live *Sparring

	drill     Drill
	setup     setup
	r         *sim.Rogue
	lies      *sim.Lies
	forgeries [3][][]byte
	asked     askedMove
	forked    bool // so a peer will not close the game

	result Result
	onLine func()
}

// A halt ends a script early, by panic, with what it observed.
type halt struct {
	observed string
	skipped  bool
}

func (s *stage) perform(d Drill) (result Result) {
	s.drill, s.result = d, Result{Name: d.Name, Expected: d.Expected}
	if s.live != nil {
		s.result.Expected = cmp.Or(d.expectedLive, d.Expected)
	}
	s.attempt(func() {
		if s.result.Observed = d.script(s); s.result.Observed == s.result.Expected {
			s.expectSound()
		}
	})
	s.result.Pass = s.result.Observed == s.result.Expected
	observed := s.result
	s.attempt(s.end)
	observed.Games = s.result.Games
	return observed
}

func (s *stage) attempt(do func()) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case halt:
			s.result.Observed, s.result.Skipped = cause.observed, cause.skipped
		default:
			panic(cause)
		}
	}()
	do()
}

func (s *stage) fail(format string, args ...any) { panic(halt{observed: fmt.Sprintf(format, args...)}) }

// skip leaves a live peer ungraded.
func (s *stage) skip(why string) { panic(halt{observed: why, skipped: true}) }

func (s *stage) needRedials() {
	if s.live != nil && !s.live.Redials {
		s.skip("it needs a second link to the same process, which a pipe can't give")
	}
}

func (s *stage) check(err error) {
	if err != nil {
		s.fail("the drill broke down: %v", err)
	}
}

// say adds a line to the story.
func (s *stage) say(format string, args ...any) {
	s.result.Story = append(s.result.Story, Line{s.now(), fmt.Sprintf(format, args...)})
	if s.onLine != nil {
		s.onLine()
	}
}

func (s *stage) wait(length clocks.Millis) { s.until(length, func() bool { return false }) }

// challenge ends the game before, if any, and gets the next one accepted.
func (s *stage) challenge(u setup) {
	s.end()
	u.think = cmp.Or(u.think, 800)
	s.setup, s.r, s.asked = u, s.open(u), askedMove{}
	s.lies = &s.r.Lies
	*s.lies = u.lies
	answered := func() bool {
		accepted, refusal := s.r.Accepted()
		return accepted || refusal != nil || s.r.Trouble() != nil
	}
	patience := u.terms().Profile.AwayAfter + prompt
	if s.live != nil {
		patience = s.live.acceptWait()
	}
	if s.cued() && s.until(patience, func() bool { return answered() || s.r.Conduct().Links > 0 }) && !s.until(askingAfter, answered) {
		s.cue("/accept", "accept the challenge from "+s.cheat())
	}
	s.until(patience, answered)
	switch accepted, refusal := s.r.Accepted(); {
	case accepted:
	case refusal != nil || s.r.Trouble() != nil:
		s.noGame(cmp.Or(refusal, s.r.Trouble()).Error())
	case s.r.FoundBusy():
		s.noGame("the peer stayed busy")
	case s.r.Conduct().Fault != nil:
		s.noGame(s.r.Conduct().Fault.Error())
	case s.r.Conduct().Links == 0:
		s.noGame("no link came up in " + seconds(patience))
	case !s.r.Conduct().SaidHello:
		s.noGame("the peer sent no HELLO")
	default:
		s.noGame("the peer did not answer the challenge")
	}
}

func (s *stage) noGame(why string) {
	if s.live != nil {
		s.live.gone = why
	}
	s.fail("no game: %s", why)
}

// begin starts a game.
func (s *stage) begin(u setup) {
	s.challenge(u)
	if !s.until(prompt, s.r.Connected) {
		var wrongGame error
		if have := s.r.Conduct().OtherGame; have != nil {
			wrongGame = errors.New(view.WrongGame(*have, s.r.Game().Genesis().ID).Cause)
		}
		s.noGame(cmp.Or(s.r.Conduct().Fault, wrongGame, s.r.Trouble(), errors.New("the peer sent no HAVE for the game after START")).Error())
	}
	if s.live != nil {
		s.expect("a PONG", prompt+u.lies.Stall, func() bool { return s.r.Conduct().Pongs > 0 })
		s.expectSound()
	}
}

// end lets the honest side finish the game, and keeps all that was signed.
func (s *stage) end() {
	if s.r == nil {
		return
	}
	r := s.r
	defer func() {
		held := s.shut()
		if s.r = nil; r.Game() != nil {
			s.keep(r.Issuers, append(held, r.Game().Report(), protocol.Report{Records: s.forgeries}))
		}
		s.forgeries = [3][][]byte{}
	}()
	if s.live != nil && r.Game() != nil {
		s.concede()
	}
}

// keep joins the copies of a game in one report.
func (s *stage) keep(issuers protocol.Issuers, copies []protocol.Report) {
	var all protocol.Report
	for _, c := range copies {
		if c.Genesis != nil {
			all.Genesis = c.Genesis
		}
		for signer := range all.Records {
			all.Records[signer] = merged(all.Records[signer], c.Records[signer])
		}
		all.Receipts, all.Heads, all.Heartbeats = merged(all.Receipts, c.Receipts), merged(all.Heads, c.Heads), merged(all.Heartbeats, c.Heartbeats)
	}
	s.result.Games = append(s.result.Games, Game{all, issuers})
}

func merged(list, more [][]byte) [][]byte {
	for _, item := range more {
		if !slices.ContainsFunc(list, func(known []byte) bool { return slices.Equal(known, item) }) {
			list = append(list, item)
		}
	}
	return list
}

// state is the cheat's copy of the game.
func (s *stage) state() game.State { return s.r.Game().State() }

func (s *stage) profile() protocol.Profile { return s.r.Game().Genesis().Terms.Profile }

func (s *stage) honestSide() protocol.Side { return s.r.Side().Other() }

func (s *stage) cheat() string { return s.r.Cert.User }

func (s *stage) victim() string {
	if s.live != nil {
		return "the peer"
	}
	return honestName
}

// seconds words a length of time for the story.
func seconds(length clocks.Millis) string { return fmt.Sprintf("%.3g s", length.Duration().Seconds()) }
