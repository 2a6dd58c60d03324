package sim

import (
	"time"

	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/protocol/game"
)

// User is an honest person at a host's screen.
type User struct {
	// Think is how long the next move takes.
	Think func() time.Duration
	// Choose picks the move; by default any legal one.
	Choose func(*view.Game) board.Move
	// ResignAt, unless 0, is the ply from which the user resigns in place of moving.
	ResignAt int
	// Whim is the chance, at each ply, of a premove, an offer or something rasher.
	Whim float64
	// Stubborn is the chance of declining to go on after a suspension.
	Stubborn float64
	// Left says that the user has left the game on a whim.
	Left bool

	host *Host
	seen situation
}

// situation is what a person would notice as a change.
type situation struct {
	ply             int
	given           game.Ref
	phase           game.Phase
	draw, takeback  game.Offer
	troubled, asked bool
}

// SeatUser puts a user at the host, who also resumes the game after a restart.
func (h *Host) SeatUser() *User {
	w := h.world
	u := &User{
		host:  h,
		seen:  situation{ply: -1},
		Think: func() time.Duration { return w.Between(0, 600*time.Millisecond) },
		Choose: func(v *view.Game) board.Move {
			legal := v.State.Position.Legal()
			return legal[w.Rand.IntN(len(legal))]
		},
	}
	h.OnSnapshot = u.look
	return u
}

func (u *User) look(s *view.Snapshot) {
	h, t := u.host, s.Table
	if t == nil {
		u.seen = situation{ply: -1}
		if len(s.Unfinished) > 0 {
			open := s.Unfinished[0]
			h.Later(time.Millisecond, func() {
				if h.Table() == nil {
					h.Ask(view.ResumeGame{Game: open.Game, Side: open.Side})
				}
			})
		}
		return
	}
	now := situation{t.State.Position.Ply(), t.State.TurnGivenBy, t.State.Phase, t.State.DrawOffer, t.State.TakebackOffer, s.Trouble != "", t.AsksToResume()}
	if now == u.seen || t.Done {
		return
	}
	u.seen = now
	delay := u.Think()
	if now.asked {
		delay = u.host.world.Between(time.Second/2, 4*time.Second)
	}
	h.Later(h.spent+delay, func() {
		if t := h.Table(); t != nil && u.seen == now {
			u.act(&t.Game)
		}
	})
}

func (u *User) act(v *view.Game) {
	h, w, s := u.host, u.host.world, &v.State
	theirs := func(o game.Offer) bool { return o.Stands && o.By != v.Side }
	switch {
	case v.AsksToResume() && w.Chance(u.Stubborn):
		h.Ask(view.Act{Action: view.Decline})
	case v.AsksToResume():
		h.Ask(view.Act{Action: view.Resume})
	case s.Phase != game.Running:
	case theirs(s.TakebackOffer) && w.Chance(0.5):
		h.Ask(view.Act{Action: view.AcceptTakeback})
		u.carryOn()
	case theirs(s.DrawOffer) && w.Chance(0.1):
		h.Ask(view.Act{Action: view.Accept})
		u.carryOn()
	case v.MyTurn() && u.ResignAt > 0 && s.Position.Ply() >= u.ResignAt:
		h.Ask(view.Act{Action: view.Resign})
	case v.MyTurn():
		h.Ask(view.Play{Move: u.Choose(v)})
		u.onAWhim(v)
	default:
		u.onAWhim(v)
	}
}

// carryOn looks again, in case what the user did came to nothing.
func (u *User) carryOn() {
	h := u.host
	h.Later(u.Think(), func() {
		if h.Snapshot != nil {
			u.seen = situation{ply: -1}
			u.look(h.Snapshot)
		}
	})
}

func (u *User) onAWhim(v *view.Game) {
	h, w := u.host, u.host.world
	if !w.Chance(u.Whim) {
		return
	}
	position := v.State.Position
	if from := board.Square(w.Rand.IntN(64)); !v.MyTurn() && position.At(from).Is(v.Side) {
		if targets := position.PremoveTargets(from); len(targets) > 0 {
			h.Ask(view.Play{Move: board.Move{From: from, To: targets[w.Rand.IntN(len(targets))]}})
			return
		}
	}
	whims := []view.Action{view.OfferDraw, view.OfferTakeback, view.Decline}
	if w.Chance(0.1) {
		whims = []view.Action{view.Abort, view.Resign, view.Leave}
	}
	whim := whims[w.Rand.IntN(len(whims))]
	u.Left = u.Left || whim == view.Leave
	h.Ask(view.Act{Action: whim})
}

// Terms are the usual ones for a simulated game.
func Terms(control protocol.TimeControl, mode protocol.Mode, color protocol.ColorChoice) protocol.Terms {
	return protocol.Terms{Time: control, Mode: mode, Color: color, Profile: protocol.WhitePawn(control, false, mode)}
}
