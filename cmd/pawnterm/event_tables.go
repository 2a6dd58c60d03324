package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pawnterm/internal/arbiter/event"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/ui/canvas"
)

// tableCommand prints a table of the event and then, also with --json, the games that need the organiser.
func tableCommand[Row any](o *organiser, use, short string, table func(*event.Event) (text string, rows []Row)) *cobra.Command {
	return o.withJSON("print one JSON object a line", &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, e, err := o.read()
			if err != nil {
				return err
			}
			defer o.warnOfUndecided(e)
			text, rows := table(e)
			return printResult(o.app, eventHeading(e)+"\n\n"+text, rows...)
		},
	})
}

func eventHeading(e *event.Event) string {
	shown := view.Event{
		Time: e.Time, Rated: e.Rated, Phase: view.EventPhase(e.Phase), Round: e.Round, Rounds: e.Rounds, TimeLeft: e.TimeLeft(), EndsAt: e.TimeLeft(),
	}
	heading := fmt.Sprintf("Event %d, %s: %s, %s", e.Number, e.Name, shown.Kind(), shown.Progress(0))
	if e.Phase == event.Open {
		heading += ", not started"
	}
	return heading
}

func (o *organiser) warnOfUndecided(e *event.Event) {
	if !slices.ContainsFunc(e.Pairings, event.Pairing.NeedsOrganiser) {
		return
	}
	for _, p := range e.Pairings {
		if p.NeedsOrganiser() {
			fmt.Fprintf(o.stderr, "Round %d, %s against %s: %s.\n", p.Round, e.NameOf(p.Players[protocol.White]), e.NameOf(p.Players[protocol.Black]), remark(p))
		}
	}
	fmt.Fprintln(o.stderr, "`pawnterm arbiter event result NAME RESULT` scores a game by hand.")
}

// nameCells is the room that the event's longest name takes.
func nameCells(e *event.Event) int {
	cells := len("WHITE")
	for _, p := range e.Players {
		cells = max(cells, canvas.Width(p.Name))
	}
	return cells
}

func standingsTable(e *event.Event) (string, []event.Standing) {
	const row = "%4v  %s  %6v  %5v  %8v%s\n"
	cells, tieBreak := nameCells(e), map[event.Format]string{event.Swiss: "BUCHHOLZ", event.Arena: "WINS"}[e.Format]
	var text strings.Builder
	fmt.Fprintf(&text, row, "RANK", padded("NAME", cells), "POINTS", "GAMES", tieBreak, "")
	standings := e.Standings()
	for _, s := range standings {
		tie, status := s.Buchholz.String(), ""
		if e.Format == event.Arena {
			tie = fmt.Sprint(s.Wins)
		}
		if s.Status != event.Active {
			status = "  " + string(s.Status)
		}
		fmt.Fprintf(&text, row, s.Rank, padded(s.Name, cells), s.Points, s.Games, tie, status)
	}
	return text.String(), standings
}

type pairingLine struct {
	Round  int          `json:"round"`
	White  string       `json:"white"`
	Black  string       `json:"black"`
	Result event.Result `json:"result"`
	GameID string       `json:"game_id"`
	State  event.State  `json:"state"`
}

func pairingsTable(e *event.Event) (_ string, lines []pairingLine) {
	const row = "%5v  %s  %s  %-7s  %-8.8s  %s\n"
	cells := nameCells(e)
	var text strings.Builder
	fmt.Fprintf(&text, row, "ROUND", padded("WHITE", cells), padded("BLACK", cells), "RESULT", "GAME", "")
	for _, p := range e.Pairings {
		line := pairingLine{Round: p.Round, White: e.NameOf(p.Players[protocol.White]), Black: e.NameOf(p.Players[protocol.Black]), Result: p.Result(), State: p.State()}
		if p.HasGame() {
			line.GameID = p.Game.ID.String()
		}
		fmt.Fprintf(&text, row, line.Round, padded(line.White, cells), padded(line.Black, cells), line.Result, line.GameID, remark(p))
		lines = append(lines, line)
	}
	return text.String(), lines
}

// remark says how a pairing came by its result, or why it has none.
func remark(p event.Pairing) string {
	switch state := p.State(); {
	case state == event.Played:
		return ""
	case state == event.ByHand:
		return "by hand"
	case state == event.Stalled:
		return "stands still until a player is back"
	case state == event.Waiting && p.NeedsOrganiser():
		return "has not begun"
	case state == event.NoResult && p.Game.Status == "":
		return "no result: it never began"
	case state == event.NoResult && p.Call == event.SetAside:
		return "no result: set aside unfinished"
	case state == event.NoResult:
		return "no result: " + string(p.Game.Status)
	default:
		return string(state)
	}
}
