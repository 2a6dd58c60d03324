package main

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"pawnterm/internal/arbiter/event"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/ui/canvas"
)

// tableCommand prints a table of the event and then, also with --json, the games that need the organiser.
func (o *organiser) tableCommand(use, short string, write func(out io.Writer, e *event.Event, asJSON bool) error) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, e, err := o.read()
			if err != nil {
				return err
			}
			out := bufio.NewWriter(o.stdout)
			if !asJSON {
				fmt.Fprintf(out, "%s\n\n", eventHeading(e))
			}
			if err := write(out, e, asJSON); err != nil {
				return err
			}
			defer o.warnOfUndecided(e)
			return out.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object a line")
	return cmd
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

func (o *organiser) standingsCommand() *cobra.Command {
	return o.tableCommand("standings", "List the players, best first", func(out io.Writer, e *event.Event, asJSON bool) error {
		const row = "%4v  %s  %6v  %5v  %8v%s\n"
		cells, tieBreak := nameCells(e), map[event.Format]string{event.Swiss: "BUCHHOLZ", event.Arena: "WINS"}[e.Format]
		if !asJSON {
			fmt.Fprintf(out, row, "RANK", padded("NAME", cells), "POINTS", "GAMES", tieBreak, "")
		}
		for _, s := range e.Standings() {
			if asJSON {
				if err := writeJSONLine(out, s); err != nil {
					return err
				}
				continue
			}
			tie, status := s.Buchholz.String(), ""
			if e.Format == event.Arena {
				tie = fmt.Sprint(s.Wins)
			}
			if s.Status != event.Active {
				status = "  " + string(s.Status)
			}
			fmt.Fprintf(out, row, s.Rank, padded(s.Name, cells), s.Points, s.Games, tie, status)
		}
		return nil
	})
}

type pairingLine struct {
	Round  int          `json:"round"`
	White  string       `json:"white"`
	Black  string       `json:"black"`
	Result event.Result `json:"result"`
	GameID string       `json:"game_id"`
	State  event.State  `json:"state"`
}

func pairingLineOf(e *event.Event, p event.Pairing) pairingLine {
	line := pairingLine{Round: p.Round, White: e.NameOf(p.Players[protocol.White]), Black: e.NameOf(p.Players[protocol.Black]), Result: p.Result(), State: p.State()}
	if p.HasGame() {
		line.GameID = p.Game.ID.String()
	}
	return line
}

func (o *organiser) pairingsCommand() *cobra.Command {
	return o.tableCommand("pairings", "List the games, byes and forfeits, oldest first", func(out io.Writer, e *event.Event, asJSON bool) error {
		const row = "%5v  %s  %s  %-7s  %-8.8s  %s\n"
		cells := nameCells(e)
		if !asJSON {
			fmt.Fprintf(out, row, "ROUND", padded("WHITE", cells), padded("BLACK", cells), "RESULT", "GAME", "")
		}
		for _, p := range e.Pairings {
			if line := pairingLineOf(e, p); !asJSON {
				fmt.Fprintf(out, row, line.Round, padded(line.White, cells), padded(line.Black, cells), line.Result, line.GameID, remark(p))
			} else if err := writeJSONLine(out, line); err != nil {
				return err
			}
		}
		return nil
	})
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
