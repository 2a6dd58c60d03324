package server

import (
	"strconv"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/hall"
	"pawnterm/internal/arbiter/ratings"
	"pawnterm/internal/store"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// show hands the page the game as it stands, if it is public.
func (g *liveGame) show(now clocks.Millis) {
	page := g.registry.hall
	if !g.referee.Public() {
		page.Hide(g.id)
		return
	}
	b := boardOf(g.referee.Game(), g.registry.rater.ratings())
	if elapsed, runs := g.referee.Elapsed(now); !g.referee.Game().State().TurnFree {
		if b.Ticking = runs; runs {
			b.Since = now - elapsed
		} else {
			b.Clocks[b.Turn] -= elapsed
		}
	}
	page.Show(b)
}

// boardOf has the clocks as they were when the turn began.
func boardOf(g *game.Game, rated ratings.Ratings) hall.Board {
	state, summary := g.State(), store.Summarize(g)
	// Until a player has given it up, a suspension is a pause: most end within a round trip.
	if state.Phase == game.Suspended && state.EndStands == [2]bool{} {
		summary.Status = game.Pending
	}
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
