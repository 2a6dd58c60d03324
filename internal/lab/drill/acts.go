package drill

import (
	"pawnterm/clocks"
	"pawnterm/internal/lab/sim"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/protocol/game"
)

// These are the things that a script has the cheat do.

func (s *stage) signDraft(d game.Draft) *game.Entry {
	e, err := s.r.Sign(d)
	s.check(err)
	return e
}

func (s *stage) sign(op protocol.Op, args ...byte) *game.Entry {
	return s.signDraft(s.r.Draft(op, args...))
}

// running first waits out a suspension that the cheat has offered to resume.
func (s *stage) running() bool {
	if s.lies.Resumes {
		if s.live != nil && s.state().Phase == game.Suspended {
			s.awaitConsent()
		}
		s.until(prompt+2*(s.lies.Stall+s.lies.Lag), func() bool {
			state := s.state()
			return state.Phase == game.Ended || state.EndStands != [2]bool{} || state.Phase == game.Running && (state.TurnStarted || s.lies.NoAcks || state.Position.Turn() != s.r.Side())
		})
	}
	return s.state().Phase == game.Running
}

// planned is the cheat's next move.
func (s *stage) planned() board.Move {
	onTheLine := s.live == nil || s.cued() && s.setup.line != ""
	return choose(s.state().Position, s.setup.line, !onTheLine)
}

// rival is a legal move other than the planned one.
func (s *stage) rival() board.Move {
	legal := s.state().Position.Legal()
	if legal[0] == s.planned() {
		return legal[len(legal)-1]
	}
	return legal[0]
}

func (s *stage) san(move board.Move) string { return s.state().Position.SAN(move) }

func (s *stage) draftOf(move board.Move) game.Draft {
	code, _ := s.state().Position.Code(move)
	return s.r.Draft(code)
}

func (s *stage) move() { s.signDraft(s.draftOf(s.planned())) }

// myTurn waits for the opponent's move, and reports whether the game still runs.
func (s *stage) myTurn() bool {
	turn := func() bool {
		state := s.state()
		stopped := state.Phase == game.Ended || state.Phase == game.Suspended && (!s.lies.Resumes || state.EndStands != [2]bool{})
		return stopped || state.Position.Turn() == s.r.Side()
	}
	if s.live == nil {
		s.expect(honestName+"'s move", 2*(s.lab.user.think+s.lies.Stall+2*s.lies.Lag)+prompt, turn)
	} else {
		s.awaitMove(turn)
	}
	return s.running()
}

func (s *stage) think() {
	if s.live != nil {
		s.wait(liveThink)
	} else {
		s.wait(s.setup.think)
	}
}

// play makes some fair moves and waits for the turn after them, unless the game stops first.
func (s *stage) play(moves int) {
	for ; s.myTurn() && moves > 0; moves-- {
		if s.think(); s.running() {
			s.move()
		}
	}
}

// warmUp is play for a drill that needs no moves, and has some only to look like a game.
func (s *stage) warmUp(moves int) {
	if s.live == nil {
		s.play(moves)
	}
}

// opening is play for a drill that needs a move of each side, and has more only to look like a game.
// A live peer is spared those, since its first is the only one that costs no time.
func (s *stage) opening(moves int) {
	if s.live != nil {
		moves = 1
	}
	s.play(moves)
}

// playOut plays the line to its end.
func (s *stage) playOut() { s.play(protocol.MaxRecords) }

// handOver moves, and leaves the honest user thinking with the clock running.
func (s *stage) handOver() {
	s.keepStill()
	s.move()
	s.expectTurnStarted()
}

func (s *stage) expectTurnStarted() {
	s.expect("the start of "+s.victim()+"'s turn", prompt, func() bool { return s.state().TurnStarted || s.state().Phase != game.Running })
}

// hush stops all that carries the cheat's time, until the function that it returns is called.
func (s *stage) hush() (speak func()) {
	before := *s.lies
	s.lies.Quiet, s.lies.NoHeartbeats = true, true
	return func() { s.lies.Quiet, s.lies.NoHeartbeats = before.Quiet, before.NoHeartbeats }
}

// feignSlowLink holds the pongs once, for as long as a lag account gains by. It makes the link look slow.
func (s *stage) feignSlowLink() {
	control := s.r.Game().Genesis().Terms.Time
	before, gain := s.lies.Lag, clocks.Millis(clocks.GainFor(control.Initial, control.Increment))
	s.lies.Lag = gain
	s.wait(2 * s.profile().PingInterval)
	s.lies.Lag = before
	s.wait(gain)
}

// backdate thinks in silence, and then signs ops and a move as if no time had passed.
func (s *stage) backdate(by clocks.Millis, ops ...protocol.Op) {
	at := s.r.Time()
	defer s.hush()()
	if s.wait(by); !s.running() {
		return
	}
	for _, op := range append(ops, s.draftOf(s.planned()).Op) {
		d := s.r.Draft(op)
		d.At = at
		s.signDraft(d)
	}
}

// twin is a copy of the cheat's game, on which it can sign a second version of a record.
func (s *stage) twin() *game.Game {
	g, err := game.Replay(s.r.Game().Report(), game.Options{Issuers: s.r.Issuers})
	s.check(err)
	return g
}

// signOn signs a move on a twin.
func (s *stage) signOn(twin *game.Game, move board.Move) *game.Entry {
	e, err := twin.Sign(s.r.Key, s.draftOf(move))
	s.check(err)
	return e
}

// forge signs signer's next record with the cheat's key, after edit has had its way with what the body holds.
func (s *stage) forge(signer protocol.Side, op protocol.Op, edit func(*protocol.Context)) protocol.Record {
	g, position := s.r.Game(), s.state().Position
	held := g.Held()
	record := protocol.Record{Signer: signer, Seq: held[signer] + 1, Seen: held[signer.Other()], At: s.r.Time(), Op: op}
	body := protocol.Context{Prev: g.Genesis().Hash, Ply: position.Ply() + 1, Legal: len(position.Legal())}
	if record.Seq > 1 {
		body.Prev = g.Chain(signer)[record.Seq-2].ID
	}
	if record.Seen > 0 {
		body.SeenID = g.Chain(signer.Other())[record.Seen-1].ID
	}
	if edit != nil {
		edit(&body)
	}
	record.Sign(s.r.Key, g.Genesis().Hash, body)
	return record
}

// sendForged sends a record that is not in the cheat's own copy of the game.
func (s *stage) sendForged(record protocol.Record) {
	s.forgeries[record.Signer] = append(s.forgeries[record.Signer], record.Wire())
	s.r.Send(protocol.RecordFrame{Signer: record.Signer, Wire: record.Wire()})
}

// awaitAnswer waits until the opponent has read all that was sent, and has had time to answer.
func (s *stage) awaitAnswer() {
	answerTime := clocks.Millis(400)
	if s.live != nil {
		answerTime = second
	}
	s.r.Probe()
	s.until(prompt, func() bool { return !s.r.Probing() })
	s.wait(answerTime)
}

// concede gives up the lies and the game, so that the opponent is free for the next.
func (s *stage) concede() {
	*s.lies = sim.Lies{StayAway: s.state().Closed}
	if !s.state().Closed && s.live != nil && s.live.Redials {
		s.until(second, s.r.Connected)
	}
	switch state := s.state(); {
	case state.Phase == game.Running:
		s.sign(protocol.OpResign)
	case state.Phase == game.Suspended && !state.EndStands[s.r.Side()]:
		s.sign(protocol.OpEnd, state.Outcome.Args()...)
	}
	patience := second
	if s.live != nil && !s.forked {
		patience = prompt
	}
	s.until(patience, func() bool { return s.state().Closed || !s.r.Connected() || s.fault() != nil })
}

// vanish cuts the cheat's machine off from everything.
func (s *stage) vanish() {
	s.lab.host.Net.Down = true
	s.say("%s switches the device off.", s.cheat())
}

// upload hands the arbiter a report.
func (s *stage) upload(side protocol.Side, report protocol.Report) {
	s.lab.world.Arbiter.Upload(side, report)
}
