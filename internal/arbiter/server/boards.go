package server

import (
	"strconv"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/hall"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/arbiter/ratings"
	"pawnterm/internal/store"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/protocol/game"
)

// boardMark is what tells one board from another without the cost of making it.
type boardMark struct {
	position  *board.Position
	outcome   protocol.Outcome
	endStands [2]bool
	clocks    [2]clocks.Millis
	since     clocks.Millis // when the mover's clock began to run; 0 if it stands
}

// show hands the page the game as it stands, if it is public and has changed.
func (g *liveGame) show(now clocks.Millis) {
	var mark boardMark
	if g.referee.Public() {
		state := g.referee.Game().State()
		mark = boardMark{position: state.Position, outcome: state.Outcome, endStands: state.EndStands, clocks: state.Clocks}
		switch elapsed, runs := g.referee.Elapsed(now); {
		case state.TurnFree:
		case runs:
			mark.since = now - elapsed
		default:
			mark.clocks[state.Position.Turn()] -= elapsed
		}
	}
	if mark == g.shown {
		return
	}
	if g.shown = mark; !g.referee.Public() {
		g.registry.hall.Hide(g.id)
		return
	}
	b := boardOf(g.referee.Game(), g.registry.rater.ratings())
	b.Clocks, b.Since, b.Ticking = mark.clocks, mark.since, mark.since != 0
	g.registry.hall.Show(b)
}

// boardOf has the clocks as they were when the turn began.
func boardOf(g *game.Game, rated ratings.Ratings) hall.Board {
	state, summary := g.State(), ledger.Rule(g).Summary
	position := state.Position
	b := hall.Board{Game: heading(summary), FEN: position.FEN(), Check: position.InCheck(), Turn: position.Turn(), Clocks: state.Clocks}
	b.Began, _ = g.Stamp(protocol.White, 0)
	if ply, ok := state.LastPly(); ok {
		dots := [2]string{protocol.White: "…", protocol.Black: ". "}[position.Turn()]
		b.LastMove, b.LastSAN = ply.Move.UCI(), strconv.Itoa((position.Ply()+1)/2)+dots+ply.SAN
	}
	for side, name := range summary.Names {
		b.Ratings[side] = rated[name].Rounded().Value
	}
	return b
}

func heading(s store.Summary) hall.Game {
	g := hall.Game{
		ID: s.Game, Time: s.Time.String(), Rated: s.Rated && (s.Status == game.Pending || s.Status == game.Final),
		White: shownName(s.Names[protocol.White]), Black: shownName(s.Names[protocol.Black]),
	}
	if s.Status != game.Pending {
		g.Result, g.Termination = s.Outcome.Result.String(), s.Outcome.Termination.String()
		g.Ending = view.OutcomeInWords(s.Outcome, g.White, g.Black)
	}
	return g
}

// shownName has room for the longest account, since two names may differ only at their ends.
func shownName(name string) string { return protocol.Printable(name, protocol.MaxName) }
