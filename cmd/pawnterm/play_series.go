package main

import (
	"errors"
	"slices"

	"pawnterm/internal/device/node"
	"pawnterm/internal/store"
	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/protocol"
)

// challenge begins a game, or a series, against peer.
func (s *session) challenge(peer string, terms protocol.Terms) error {
	s.challenger = true
	return <-s.Submit(view.ChallengePeer{Peer: peer, Terms: terms})
}

// resume goes on with the newest unfinished game, against opponent unless that is
// nil. It prefers a game played under our name, since two players may share a home.
func (s *session) resume(addr string, opponent *keys.Public) error {
	stored, err := s.store.Unfinished()
	if err != nil {
		return err
	}
	var ours, others []view.ResumeGame
	for _, u := range stored {
		switch game := (view.ResumeGame{Game: u.Seat.Game, Side: u.Seat.Side, Addr: addr}); {
		case opponent != nil && !s.isAgainst(u.Seat, *opponent):
		case u.Summary.Names[u.Seat.Side] == s.config.Cert.User:
			ours = append(ours, game)
		default:
			others = append(others, game)
		}
	}
	err = withHint(errors.New("there is no unfinished game to resume"), "`pawnterm games` lists the stored games.")
	for _, game := range slices.Concat(ours, others) {
		if err = <-s.Submit(game); !errors.Is(err, store.ErrLocked) {
			break
		}
	}
	return err
}

// isAgainst says no for a game that can't be read, which `play --resume` explains.
func (s *session) isAgainst(seat store.Seat, opponent keys.Public) bool {
	report, err := s.store.Load(seat.Game)
	if err != nil {
		return false
	}
	genesis, err := protocol.ParseGenesis(report.Genesis)
	return err == nil && genesis.Players[seat.Side.Other()].Device == opponent
}

// supervise asks for the games of a series, and ends the session after the last one
// or, with no screen to go back to, when what it was started for has failed.
func (s *session) supervise() {
	asked := 0
	for snapshot := range s.Latest(s.ctx) {
		if err := s.deadEnd(snapshot); err != nil && !s.hasScreen() {
			s.failWith(err)
			return
		}
		switch t := snapshot.Table; {
		case s.games == 0:
		case snapshot.Finished >= s.games:
			s.Submit(view.Quit{})
			return
		case s.challenger && t != nil && t.Done && snapshot.Finished > asked:
			asked = snapshot.Finished
			if err := <-s.Submit(view.Rematch{}); err != nil {
				s.Post(node.Notify{Kind: view.NoticeFailed, Text: "There is no next game: " + err.Error() + "."})
			}
		}
	}
}

func (s *session) deadEnd(snapshot *view.Snapshot) error {
	t := snapshot.Table
	failed := slices.IndexFunc(snapshot.Notices, func(n view.Notice) bool { return n.Kind == view.NoticeFailed })
	switch {
	case t != nil && t.Done && !t.Spectating && !t.State.EndStands[t.Side] && !t.State.Forked:
		return errors.New("the game has not ended, but this device can't go on with it. " + t.Explanation)
	case snapshot.Finished >= s.games:
	case failed >= 0:
		return errors.New(snapshot.Notices[failed].Text)
	case s.challenger && t == nil && snapshot.Outgoing == nil && len(snapshot.Incoming) == 0:
		return errors.New("the challenge was withdrawn, and no game began")
	}
	return nil
}
