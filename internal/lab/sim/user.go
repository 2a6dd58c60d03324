package sim

import (
	"time"

	"pawnterm/internal/device/node"
	"pawnterm/internal/device/player"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/protocol/game"
)

// User is an honest person at a host's screen.
type User struct {
	// Think is how long the next move takes.
	Think func() time.Duration
	// Choose picks the move; by default any legal one.
	Choose func(*player.View) board.Move
	// ResignAt, unless 0, is the ply from which the user resigns in place of moving.
	ResignAt int
	// Whim is the chance, at each ply, of a premove, an offer or something rasher.
	Whim float64
	// Stubborn is the chance of declining to go on after a suspension.
	Stubborn float64

	host *Host
	seen situation
}

// situation is what a person would notice as a change.
type situation struct {
	ply            int
	given          game.Ref
	phase          game.Phase
	draw, takeback game.Offer
	troubled       bool
}

// SeatUser puts a user at the host, who also resumes the game after a restart.
func (h *Host) SeatUser() *User {
	w := h.world
	u := &User{
		host:  h,
		seen:  situation{ply: -1},
		Think: func() time.Duration { return w.Between(0, 600*time.Millisecond) },
		Choose: func(v *player.View) board.Move {
			legal := v.State.Position.Legal()
			return legal[w.Rand.IntN(len(legal))]
		},
	}
	h.OnSnapshot = u.look
	return u
}

func (u *User) look(s *node.Snapshot) {
	h, t := u.host, s.Table
	if t == nil {
		u.seen = situation{ply: -1}
		if len(s.Unfinished) > 0 {
			open := s.Unfinished[0]
			h.Later(time.Millisecond, func() {
				if h.Table() == nil {
					h.Post(node.ResumeGame{Game: open.Game, Side: open.Side})
				}
			})
		}
		return
	}
	now := situation{t.State.Position.Ply(), t.State.TurnGivenBy, t.State.Phase, t.State.DrawOffer, t.State.TakebackOffer, s.Trouble != ""}
	if now == u.seen || t.Done {
		return
	}
	u.seen = now
	h.Later(h.spent+u.Think(), func() {
		if t := h.Table(); t != nil && u.seen == now {
			u.act(&t.View)
		}
	})
}

func (u *User) act(v *player.View) {
	h, w, s := u.host, u.host.world, &v.State
	theirs := func(o game.Offer) bool { return o.Stands && o.By != v.Side }
	switch {
	case v.AsksToResume() && w.Chance(u.Stubborn):
		h.Post(node.Act{Action: player.Decline})
	case v.AsksToResume():
		h.Post(node.Act{Action: player.Resume})
	case s.Phase != game.Running:
	case theirs(s.TakebackOffer) && w.Chance(0.5):
		h.Post(node.Act{Action: player.AcceptTakeback})
		u.carryOn()
	case theirs(s.DrawOffer) && w.Chance(0.1):
		h.Post(node.Act{Action: player.Accept})
		u.carryOn()
	case v.MyTurn() && u.ResignAt > 0 && s.Position.Ply() >= u.ResignAt:
		h.Post(node.Act{Action: player.Resign})
	case v.MyTurn():
		h.Post(node.Play{Move: u.Choose(v)})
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

func (u *User) onAWhim(v *player.View) {
	h, w := u.host, u.host.world
	if !w.Chance(u.Whim) {
		return
	}
	position := v.State.Position
	if from := board.Square(w.Rand.IntN(64)); !v.MyTurn() && position.At(from).Is(v.Side) {
		if targets := position.PremoveTargets(from); len(targets) > 0 {
			h.Post(node.Play{Move: board.Move{From: from, To: targets[w.Rand.IntN(len(targets))]}})
			return
		}
	}
	whims := []player.Action{player.OfferDraw, player.OfferTakeback, player.Decline}
	if w.Chance(0.1) {
		whims = []player.Action{player.Abort, player.Resign, player.Leave}
	}
	h.Post(node.Act{Action: whims[w.Rand.IntN(len(whims))]})
}

// Terms are the usual ones for a simulated game.
func Terms(control protocol.TimeControl, mode protocol.Mode, color protocol.ColorChoice) protocol.Terms {
	return protocol.Terms{Time: control, Mode: mode, Color: color, Profile: protocol.WhitePawn(control, false, mode)}
}
