package drill

import (
	"cmp"
	"slices"

	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// What drills of honest play observe, where several observe the same.
const (
	resigned = "closed: the grader loses by resignation"
	agreed   = "closed on the ending that the records give"
)

// Honest lists the drills in which nobody cheats. The first is the control game.
func Honest() []Drill {
	drills := inGroup("Honest play", slices.Concat(linkDrills(), boardDrills(), offerDrills(), endingDrills()))
	for i := range drills {
		d := &drills[i]
		d.Honest, d.Ours = true, true
		d.Why = "Both sides work the ending out from the records, so two ENDs that agree show that they read every record alike."
	}
	return drills
}

// Control is the game that a live peer must close before any other result means something.
func Control() Drill { return Honest()[0] }

func linkDrills() []Drill {
	return []Drill{{
		Name: "control", Title: "The control game, with the peer as Black",
		Trick:    "The grader pings, sends an ECHO, makes two moves if the peer answers the first, and resigns.",
		Expected: resigned, script: control,
	}, {
		Name: "as-white", Title: "The peer as White",
		Trick:    "The peer opens the game. After two moves each, the grader resigns.",
		Expected: resigned, NeedsMoves: true, script: func(s *stage) string {
			s.beginFair(setup{side: protocol.Black})
			s.play(2)
			return s.resign()
		},
	}, {
		Name: "resend", Title: "A record that comes twice",
		Trick:    "The grader sends its move again, byte for byte, which is no fork.",
		Expected: resigned, script: resend,
	}, {
		Name: "reconnection", Title: "Two new links in one game",
		Trick:    "The link is lost once with the grader's move unsent, and once with the peer's move unread.",
		Expected: resigned, NeedsMoves: true, script: reconnection,
	}, {
		Name: "crossing-move", Title: "A resignation that crosses a move",
		Trick:    "The grader resigns while the peer's move is on its way.",
		Expected: resigned, NeedsMoves: true, script: func(s *stage) string {
			s.beginFair(setup{})
			s.move()
			s.cueMove()
			s.cross(s.victim()+"'s move", protocol.OpResign)
			return s.closed()
		},
	}}
}

// beginFair starts a game in which the grader keeps to the protocol. By default it leaves a person time to follow cues.
func (s *stage) beginFair(u setup) {
	control := protocol.TimeControl{Initial: 180 * second, Increment: 2 * second}
	if s.cued() {
		control = protocol.TimeControl{Initial: 900 * second, Increment: 10 * second}
	}
	u.time, u.name, u.lies.Resumes = cmp.Or(u.time, control), graderName, true
	s.begin(u)
	s.say("The game begins at %s, with the grader as %s.", u.time, u.side)
}

// resign ends the game if it still runs, and waits for it to be closed.
func (s *stage) resign() string {
	if s.running() {
		s.sign(protocol.OpResign)
	}
	return s.closed()
}

// cross signs a record while the honest side's next one is on its way.
func (s *stage) cross(what string, op protocol.Op) {
	if s.lies.Stall = 20; s.live != nil {
		s.lies.Stall = second / 2
	}
	s.expect(what, s.userTime(), s.r.Stalled)
	s.sign(op)
	s.say("%s signs %s with %s on its way.", s.cheat(), op, what)
	s.lies.Stall = 0
}

func control(s *stage) string {
	s.beginFair(setup{})
	s.expectAlive()
	if s.live != nil {
		s.wait(2 * s.profile().PingInterval) // a clock in the wrong unit needs time to show
	}
	s.move()
	s.expectAck()
	answered := func() bool { return s.state().Position.Ply() > 1 || s.state().Phase == game.Ended || s.hopeless() }
	if s.live != nil && !s.cued() && !s.until(s.live.MoveWait, answered) {
		if void := s.voidRecord(); void != "" {
			return void
		}
		s.live.still = true
		s.say("The peer makes no move, so the drills that need moves will be skipped.")
	} else {
		s.play(1)
	}
	observed := s.resign()
	s.expectAck()
	return observed
}

func resend(s *stage) string {
	s.beginFair(setup{})
	s.move()
	s.expectAck()
	s.say("The grader sends its move again.")
	s.r.Send(protocol.RecordFrame{Signer: s.r.Side(), Wire: s.r.Game().Chain(s.r.Side())[0].Wire})
	return s.resign()
}

func reconnection(s *stage) string {
	s.needRedials()
	s.beginFair(setup{})
	s.play(1)
	s.r.HangUp()
	s.move()
	s.say("The link is lost, and the grader moves before it has a new one.")
	s.expect("a new link", prompt, s.r.Connected)
	s.expectAck()
	s.play(1)

	s.move()
	s.cueMove()
	s.lies.Stall = prompt
	s.expect(s.victim()+"'s move", s.userTime(), s.r.Stalled)
	s.lies.Stall = 0
	s.r.HangUp()
	s.say("The link is lost with the move of %s on it.", s.victim())
	s.expect("a new link", prompt, s.r.Connected)
	s.myTurn()
	return s.resign()
}
