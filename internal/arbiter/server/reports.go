package server

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"

	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/arbiter/referee"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// errNotYours does not tell a private game from one that does not exist.
var errNotYours = refuse(http.StatusNotFound, "this device plays in no such game here")

func (s *Server) anchor(c caller) error {
	m, err := readJSON[protocol.ToArbiter](c, s.cfg.Limits.BodyBytes)
	if err != nil {
		return err
	}
	return s.answerStep(c, anchorAccess(c.device, m), func(g *liveGame) referee.Output {
		return g.step(referee.Anchor{ToArbiter: m})
	})
}

func (s *Server) upload(c caller) error {
	data, err := c.body(s.cfg.Limits.BodyBytes)
	if err != nil {
		return err
	}
	report, err := protocol.ParseReport(data)
	if err != nil {
		return refuse(http.StatusBadRequest, "the report can't be read: %v", err)
	}
	a, err := uploadAccess(c.device, report)
	if err != nil {
		return err
	}
	return s.answerStep(c, a, func(g *liveGame) referee.Output {
		// Whoever stole a key must not go on to fork the games that its owner finished.
		if c.device.Revoked != 0 && !awaits(g.referee.Game(), a.side) {
			report = protocol.Report{}
		}
		return g.step(referee.Upload{Side: a.side, Report: report})
	})
}

// awaits reports whether a game's result still needs side's report.
func awaits(g *game.Game, side protocol.Side) bool {
	ruling := ledger.Rule(g)
	return ruling.Status == game.Pending || ruling.OpenClaim && ruling.EndedBy != side
}

// answerStep steps a game, and answers once all that the step has stored is durable.
func (s *Server) answerStep(c caller, a access, step func(*liveGame) referee.Output) error {
	var reply *protocol.FromArbiter
	if err := s.registry.withGame(c.Context(), a, func(g *liveGame) { reply = step(g).Reply }); err != nil {
		return err
	}
	if err := s.committer.flush(c.Context()); err != nil {
		return err
	}
	return answer(c, reply)
}

// report serves any device of either player's account.
func (s *Server) report(c caller) error {
	var id protocol.GameID
	if err := id.UnmarshalText([]byte(c.PathValue("id"))); err != nil {
		return refuse(http.StatusBadRequest, "%v", err)
	}
	filed, err := s.archive.Case(id)
	if err != nil && !errors.Is(err, ledger.ErrNoGame) {
		return err
	}
	if !slices.ContainsFunc(filed.Devices[:], func(d ledger.Device) bool { return d.Account == c.device.Account }) {
		return errNotYours
	}
	g, err := s.archive.Replay(id, s.referee.Key)
	if err != nil {
		return err
	}
	return answer(c, json.RawMessage(g.Report().JSON()))
}
