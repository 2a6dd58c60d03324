package drill

import (
	"slices"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/lab/sim"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// user is the honest player in the simulator. Unlike sim.User it has no whims,
// and unless it is wary it agrees to go on whenever asked, which suits a cheat best.
type user struct {
	world *sim.World
	host  *sim.Host
	line  string
	think clocks.Millis
	// idle users do nothing unless the script does it for them.
	idle bool
	// wary users end the game when they are asked.
	wary bool

	demand  demand
	shownAt []time.Duration // when each ply came on screen
}

// demand is what the screen asks of the user.
type demand struct {
	ply          int
	move, resume bool
}

func (u *user) look(s *view.Snapshot) {
	t := s.Table
	if t == nil {
		if len(s.Incoming) > 0 && s.Incoming[0].Stage == view.Waiting {
			u.host.Ask(view.AcceptChallenge{ID: s.Incoming[0].ID})
		}
		return
	}
	for len(u.shownAt) < t.State.Position.Ply() {
		u.shownAt = append(u.shownAt, u.world.Now())
	}
	now := demand{t.State.Position.Ply(), t.MyTurn() && t.State.TurnStarted, t.AsksToResume()}
	if now == u.demand {
		return
	}
	u.demand = now
	u.host.Later(u.think.Duration(), func() {
		switch {
		case u.demand != now || u.idle:
		case now.resume && u.wary:
			u.host.Ask(view.Act{Action: view.Decline})
		case now.resume:
			u.host.Ask(view.Act{Action: view.Resume})
		case now.move:
			u.host.Ask(view.Play{Move: choose(t.State.Position, u.line, false)})
		}
	})
}

// uncharged lists, for each move of side that costs time, how much longer it
// took on the user's screen than the clock was charged.
func (u *user) uncharged(side protocol.Side) (gains []clocks.Millis) {
	t := u.host.Table()
	plies := t.State.Plies()
	ours := t.Chains[t.Side]
	for i := 2 + int(side); i < len(plies); i += 2 {
		// The move that the user was asked about, and refused, has gained nothing.
		if ended := slices.IndexFunc(ours, func(e *game.Entry) bool { return e.Op == protocol.OpEnd }); ended >= 0 && ours[ended].Seen < plies[i].Record.Seq {
			break
		}
		gains = append(gains, clocks.MillisOf(u.shownAt[i]-u.shownAt[i-1])-charged(plies, i, t.Genesis.Terms.Time))
	}
	return gains
}

// charged is what ply i, from 0, cost its player.
func charged(plies []game.Ply, i int, control protocol.TimeControl) clocks.Millis {
	side := i % 2
	return plies[i-1].Clocks[side] + control.Increment - plies[i].Clocks[side]
}
