package session

import (
	"context"
	"errors"
	"slices"

	"pawnterm/internal/device/node"
	"pawnterm/internal/store"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Goal is what a session is started for. With none, it waits in the lobby.
type Goal struct {
	// Command is a Watch, an EnterEvent, or the challenge that begins a game or a series.
	Command view.Command
	// Resume goes on with the newest unfinished game instead.
	Resume *Resume
}

// Resume picks an unfinished game.
type Resume struct {
	Addr     string // where the opponent is now, if it has moved
	SoloOnly bool
}

// ErrNothingToResume is Start's error when no game fits a Resume.
var ErrNothingToResume = errors.New("there is no unfinished game to resume")

func (g Goal) challenges() bool {
	_, watches := g.Command.(view.Watch)
	return g.Resume == nil && g.Command != nil && !watches
}

func (s *Session) begin(goal Goal) error {
	switch {
	case goal.Resume != nil:
		return s.resume(*goal.Resume)
	case goal.Command != nil:
		return <-s.Submit(goal.Command)
	}
	return nil
}

// resume prefers a game played under our name, since two players may share a home.
func (s *Session) resume(which Resume) error {
	stored, err := s.cfg.Store.Unfinished()
	if err != nil {
		return err
	}
	var ours, others []view.ResumeGame
	for _, u := range stored {
		switch command := (view.ResumeGame{Game: u.Seat.Game, Side: u.Seat.Side, Addr: which.Addr}); {
		case which.SoloOnly && !s.isSolo(u.Seat):
		case u.Summary.Names[u.Seat.Side] == s.cfg.Device.Cert.User:
			ours = append(ours, command)
		default:
			others = append(others, command)
		}
	}
	err = ErrNothingToResume
	for _, command := range slices.Concat(ours, others) {
		if err = <-s.Submit(command); !errors.Is(err, store.ErrLocked) {
			break
		}
	}
	return err
}

// isSolo says no for a game that can't be read, which a Resume of any game explains.
func (s *Session) isSolo(seat store.Seat) bool {
	report, err := s.cfg.Store.Load(seat.Game)
	if err != nil {
		return false
	}
	genesis, err := protocol.ParseGenesis(report.Genesis)
	return err == nil && genesis.Players[seat.Side.Other()].Device == opponentKey(s.cfg.Device.Key).Public()
}

// supervise asks for the games of a series, and ends the session after the last one.
func (s *Session) supervise(goal Goal) {
	if goal.Command == (view.EnterEvent{}) {
		s.followEvent()
		return
	}
	games, asked := s.cfg.Device.Games, 0
	for snapshot := range s.Latest(s.ctx) {
		if err := deadEnd(snapshot, goal, games); err != nil && s.cfg.NoLobby {
			s.fail(err)
			return
		}
		switch t := snapshot.Table; {
		case games == 0:
		case snapshot.Finished >= games:
			s.Submit(view.Quit{})
			return
		case goal.challenges() && t != nil && t.Done && snapshot.Finished > asked:
			asked = snapshot.Finished
			if err := <-s.Submit(view.Rematch{}); err != nil {
				s.Post(node.Notify{Kind: view.NoticeFailed, Text: "There is no next game: " + err.Error() + "."})
			}
		}
	}
}

// deadEnd says why the goal can no longer be reached.
func deadEnd(snapshot *view.Snapshot, goal Goal, games int) error {
	t := snapshot.Table
	failed := slices.IndexFunc(snapshot.Notices, func(n view.Notice) bool { return n.Kind == view.NoticeFailed })
	switch {
	case t != nil && t.Done && !t.Spectating && !t.State.EndStands[t.Side] && !t.State.Forked:
		return errors.New("the game has not ended, but this device can't go on with it. " + t.Explanation)
	case snapshot.Finished >= games:
	case failed >= 0:
		return errors.New(snapshot.Notices[failed].Text)
	case goal.challenges() && t == nil && snapshot.Outgoing == nil && len(snapshot.Incoming) == 0:
		return errors.New("the challenge was withdrawn, and no game began")
	}
	return nil
}

// followPipe gives up the seat of a game that has no other way to go on once the
// pipe has ended. Waiting would only cancel the game, while a new pipe can resume it.
func (s *Session) followPipe() {
	select {
	case <-s.links.pipeOpen.Done():
	case <-s.ctx.Done():
		return
	}
	cause := context.Cause(s.links.pipeOpen)
	s.Post(node.CarrierLost{Cause: cause})
	for snapshot := range s.Latest(s.ctx) {
		if t := snapshot.Table; t != nil && !t.Done && t.Link.Links == 0 && t.State.Phase != game.Ended && t.Genesis.Terms.Mode == protocol.Offline {
			s.fail(cause)
		}
	}
}
