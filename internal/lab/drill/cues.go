package drill

import (
	"fmt"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Cue tells the user of a live peer what to do.
type Cue struct {
	Drill string `json:"drill"`
	Text  string `json:"cue"`
	// Line is the same as it is typed at pawnterm's prompt, or "" for doing nothing.
	Line string `json:"line"`
}

// request is something that a script wants the honest user to do.
type request struct {
	action     view.Action
	signs      protocol.Op
	line, text string
}

var (
	resigning         = request{view.Resign, protocol.OpResign, "/resign", "resign now"}
	offeringDraw      = request{view.OfferDraw, protocol.OpDrawOffer, "/draw", "offer a draw now"}
	acceptingDraw     = request{view.Accept, protocol.OpDrawAccept, "/accept", "accept the draw"}
	decliningDraw     = request{view.Decline, protocol.OpDrawDecline, "/decline", "decline the draw"}
	offeringTakeback  = request{view.OfferTakeback, protocol.OpTakebackOffer, "/takeback", "ask to take back your move"}
	acceptingTakeback = request{view.Accept, protocol.OpTakebackAccept, "/accept", "allow the takeback"}
)

func (s *stage) cued() bool { return s.live != nil && s.live.Cue != nil }

// cue also sends the line as chat, which a debug build can obey with nobody there.
func (s *stage) cue(line, text string) {
	if !s.cued() {
		return
	}
	s.live.Cue(Cue{Drill: s.drill.Name, Text: text, Line: line})
	if line != "" && s.r.Connected() {
		s.r.Send(protocol.ChatFrame{Text: line})
	}
}

// userTime is how long the honest user may take over what was asked.
func (s *stage) userTime() clocks.Millis {
	if s.live == nil {
		return prompt
	}
	return s.live.MoveWait
}

func (s *stage) ask(r request) {
	if s.live == nil {
		s.lab.act(r.action)
	}
	s.cue(r.line, r.text)
}

// obtain asks, and waits for the record.
func (s *stage) obtain(r request) protocol.Record {
	before := s.r.Game().Held()[s.honestSide()]
	wanted := func(record protocol.Record) bool { return record.Op == r.signs && record.Seq > before }
	s.ask(r)
	s.expect(fmt.Sprintf("%s's %s", s.victim(), r.signs), s.userTime(), func() bool { return s.signed(wanted) })
	record, _ := s.r.Heard(wanted)
	return record
}

// keepStill has the honest user do nothing, while its clock runs.
func (s *stage) keepStill() {
	if s.live == nil {
		s.lab.user.idle = true
	}
	s.cue("", "do nothing until the next cue, whatever the app shows")
}

// askedMove is the newest move that a live peer's user was told to make.
type askedMove struct {
	turn game.Ref
	ply  int // after it
	uci  string
}

// cueMove tells a live peer's user what to play, once in a turn. The simulator's user knows the line.
func (s *stage) cueMove() {
	state := s.state()
	if !s.cued() || state.Position.Turn() == s.r.Side() || s.asked.ply > 0 && s.asked.turn == state.TurnGivenBy {
		return
	}
	move := s.planned()
	s.asked = askedMove{state.TurnGivenBy, state.Position.Ply() + 1, move.UCI()}
	s.cue(move.UCI(), fmt.Sprintf("play %s (%s to %s)", s.san(move), move.From, move.To))
}

// checkObeyed fails a drill that depends on its line, if the move that came is another.
func (s *stage) checkObeyed() {
	position := s.state().Position
	if last, _ := position.LastMove(); s.drill.NeedsCues && position.Ply() == s.asked.ply && last.UCI() != s.asked.uci {
		s.fail("the cue was %s, and the peer's move code means %s", s.asked.uci, last.UCI())
	}
}
