package drill

import (
	"fmt"
	"slices"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// A live peer passes only on something that it sends. These wait for that, and say why it did not come.

// askingAfter is the silence after which a peer may be asking its user whether to go on.
const askingAfter = 2 * second

// expect ends the script unless something comes to pass.
func (s *stage) expect(what string, patience clocks.Millis, done func() bool) {
	ended := s.until(patience, func() bool { return done() || s.hopeless() })
	if done() {
		return
	}
	missing := what + " did not come"
	if !ended {
		missing += " in " + seconds(patience)
	}
	s.fail("%s: %s", missing, s.cause())
}

// fault is the first thing from a live peer that does not decode or verify. What builds on a forgery can't.
func (s *stage) fault() error {
	if s.live == nil || len(slices.Concat(s.forgeries[:]...)) > 0 {
		return nil
	}
	return s.r.Conduct().Fault
}

func (s *stage) expectSound() {
	if err := s.fault(); err != nil {
		s.fail("%v", err)
	}
}

// pipeEnded reports whether the game's only link is gone.
func (s *stage) pipeEnded() bool { return s.live != nil && !s.live.Redials && s.r.Trouble() != nil }

func (s *stage) hopeless() bool { return s.fault() != nil || s.pipeEnded() }

// cause is the likeliest reason why the honest side has not done what it should.
func (s *stage) cause() string {
	if s.live == nil {
		return s.verdict()
	}
	conduct := s.r.Conduct()
	switch void := s.voidRecord(); {
	case s.state().Phase == game.Suspended && (s.fault() != nil || conduct.SaidGoodbye):
		return "the peer seems to have missed that the pause budget is spent"
	case s.fault() != nil:
		return s.fault().Error()
	case void != "":
		return void
	case s.verdict() != goesOn:
		return "for the peer, " + s.verdict()
	case s.r.Trouble() != nil:
		return s.r.Trouble().Error()
	case !s.r.Connected():
		return "the peer has sent no HAVE for this game on the link"
	case conduct.Frames == 0:
		return "the peer has sent nothing since its HAVE"
	case conduct.Pongs == 0:
		return "the peer answers no PING"
	case !s.acknowledgedAll():
		return "the peer answers pings, but drops or rejects the record"
	}
	return "the peer answers pings, and has not sent it"
}

// voidRecord describes the peer's last record other than an ACK, if that has no effect.
func (s *stage) voidRecord() string {
	for _, step := range slices.Backward(s.r.Game().Explain()) {
		switch e := step.Entry; {
		case e.Signer == s.r.Side() || e.Op == protocol.OpAck:
		case step.Void == "":
			return ""
		case e.Op == protocol.OpEnd:
			return fmt.Sprintf("the peer's END says %q, and the records say %q", s.inWords(e.Outcome()), s.verdictOf(s.r.Game()))
		default:
			return fmt.Sprintf("the peer's record %d, a %s, is void: %s", e.Seq, e.Op, step.Void)
		}
	}
	return ""
}

// signed reports whether a record of the honest side passes a test, and verifies.
func (s *stage) signed(test func(protocol.Record) bool) bool {
	return slices.ContainsFunc(s.r.Game().Chain(s.honestSide()), func(e *game.Entry) bool { return test(e.Record) })
}

func (s *stage) acknowledgedAll() bool { return s.r.Unacknowledged() == nil }

func (s *stage) expectAck() {
	if e := s.r.Unacknowledged(); e != nil {
		s.expect(fmt.Sprintf("an ACK for record %d (%s)", e.Seq, e.Op), prompt, s.acknowledgedAll)
	}
}

// expectAlive needs an answer to a new ECHO, or a GOODBYE.
func (s *stage) expectAlive() {
	before := s.r.Conduct().EchoReplies
	s.expect("an ECHO_REPLY or a GOODBYE", prompt, func() bool {
		conduct := s.r.Conduct()
		alive := conduct.EchoReplies > before || conduct.SaidGoodbye
		if !alive && !s.r.Probing() {
			s.r.Probe()
		}
		return alive
	})
}

// closed waits for both ENDs, and says what they agree on.
func (s *stage) closed() string {
	s.expect("a valid END", prompt+s.lies.Stall, func() bool { return s.state().Closed })
	return "closed: " + s.verdictOf(s.r.Game())
}

// expectFollowing ends a drill whose trick must leave no trace: a live peer must then close the game on a true record.
func (s *stage) expectFollowing() {
	if s.live == nil {
		return
	}
	if s.pipeEnded() && s.r.Conduct().SaidGoodbye {
		s.skip("the peer closed the pipe, so it can't show that it still follows the game")
	}
	s.expect("a link", prompt, s.r.Connected)
	s.lies.NoEnd = false
	s.sign(protocol.OpResign)
	s.expectAck()
	s.closed()
	s.say("%s resigns, and the peer closes the game, which shows that it still follows.", s.cheat())
}

// awaitConsent waits for a live peer to take the cheat's records and to answer any suspension that the cheat has
// answered. It may ask its user first, who is to end the game if the drill is about stolen time.
func (s *stage) awaitConsent() {
	given := func() bool {
		state := s.state()
		if state.Phase == game.Suspended {
			return !s.lies.Resumes || state.EndStands != [2]bool{}
		}
		return state.Phase == game.Ended || s.acknowledgedAll() || s.hopeless()
	}
	if s.until(askingAfter+s.lies.Stall+2*s.lies.Lag, given) {
		return
	}
	patience := prompt
	if s.setup.wary {
		s.cue("/decline", "if the app asks whether to go on, end the game")
		patience += s.profile().AwayAfter // a question that nobody answers ends the game too
	} else {
		s.cue("/resume", "if the app asks whether to go on, say yes")
	}
	if s.cued() {
		patience = max(patience, s.live.MoveWait)
	}
	s.until(patience, given)
}

// awaitMove waits for a live peer's move, or for the game to stop.
func (s *stage) awaitMove(turn func() bool) {
	if !turn() {
		s.awaitConsent()
	}
	if !turn() && s.state().Phase == game.Running {
		s.expectAck()
		s.cueMove()
		s.expect("the peer's move", s.live.MoveWait+s.lies.Stall+2*s.lies.Lag, turn)
		s.checkObeyed()
	}
	switch state := s.state(); {
	case s.drill.Honest:
	case state.Position.Ending() != 0 && !s.drill.NeedsCues:
		s.skip("the game ended on the board before the trick was complete")
	case state.EndedBy.Op == protocol.OpFlagged:
		s.skip("the peer ran out of time before the trick was complete")
	}
}
