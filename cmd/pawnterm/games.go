package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pawnterm/internal/store"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

func gamesCommand(a *app) *cobra.Command {
	var last uint16
	var filter store.Filter
	cmd := a.withJSON("print one JSON object a line", &cobra.Command{
		Use:     "games [NAME]",
		Short:   "List the stored games, oldest first",
		Long:    "List the stored games, oldest first. With NAME, list those against that opponent; part of a name will do.",
		Example: "  pawnterm games bo --result lost\n  pawnterm games --opening sicilian --last 5",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			filter.Opponent = strings.Join(args, "")
			return a.listGames(filter, cmp.Or(int(last), math.MaxInt))
		},
	})
	cmd.Flags().Uint16Var(&last, "last", 0, "list only the newest `N` games")
	cmd.Flags().StringVar(&filter.Result, "result", "", "list only this `RESULT`: "+store.Results)
	cmd.Flags().StringVar(&filter.Opening, "opening", "", "list only openings with `TEXT` in their name or ECO code")
	return cmd
}

// chooseGames streams a whole collection, however large.
func chooseGames(games *store.Store, filter store.Filter, last int) (chosen iter.Seq2[store.Listed, error], count int, err error) {
	if filter == (store.Filter{}) {
		count, err = games.Count()
		return games.Games(max(0, count-last)), min(count, last), err
	}
	page, _, err := games.Search(filter, 0, last)
	if errors.Is(err, store.ErrNoSuchResult) {
		err = badInput(fmt.Errorf("--result: %w", err))
	}
	return func(yield func(store.Listed, error) bool) {
		for i := len(page) - 1; i >= 0 && yield(page[i], nil); {
			i--
		}
	}, len(page), err
}

func (a *app) listGames(filter store.Filter, last int) error {
	games, err := a.storeToRead()
	if err != nil {
		return err
	}
	if _, err := a.enrolment(); err != nil { // without it, no game would show as waiting
		return err
	}
	chosen, count, err := chooseGames(games, filter, last)
	if err != nil {
		return err
	}
	bar := a.startProgress("Listing", count)
	out, write := bar.buffered(), writeGameJSON
	switch {
	case a.json:
	case count == 0 && filter != store.Filter{}:
		fmt.Fprintln(a.stderr, "No stored game matches.")
	case count == 0:
		fmt.Fprintln(a.stderr, "No games yet. Play one with `pawnterm`, or with `pawnterm solo`.")
	default:
		write = func(out io.Writer, l store.Listed) error { return writeGameRow(out, l, resultWords(l)) }
		writeGameHeading(out)
	}
	defer bar.clear()
	now := time.Now()
	for listed, err := range chosen {
		if err != nil {
			return errors.Join(err, out.Flush())
		}
		listed.Status = listed.StatusAt(now)
		if err := write(out, listed); err != nil {
			return err
		}
		bar.advance(1)
	}
	return out.Flush()
}

const gameRowFormat = "%-8s  %-10s  %s  %s  %-7s %5s  %s\n"

func writeGameHeading(out io.Writer) {
	fmt.Fprintf(out, gameRowFormat, "GAME", "ADDED", nameColumn("WHITE"), nameColumn("BLACK"), "TIME", "MOVES", "RESULT")
}

func writeGameRow(out io.Writer, l store.Listed, result string) error {
	_, err := fmt.Fprintf(out, gameRowFormat, shortID(l.Game), l.Added.Format(time.DateOnly),
		nameColumn(l.Names[protocol.White]), nameColumn(l.Names[protocol.Black]), l.Time, fmt.Sprint((l.Plies+1)/2), result)
	return err
}

func shortID(id protocol.GameID) string { return id.String()[:8] }

// nameColumn has a fixed width, so that rows can be printed as they are read.
func nameColumn(name string) string {
	const cells = 12
	return padded(protocol.Printable(name, cells), cells)
}

func resultWords(l store.Listed) string {
	words := string(l.Status)
	switch l.Status {
	case game.Final:
		words = fmt.Sprint(l.Outcome.Result, " ", l.Outcome.Termination)
	case game.Canceled:
		words += fmt.Sprint(": ", l.Outcome.Termination)
	}
	if l.Rated {
		words += ", rated"
	}
	if l.Resumable {
		words += ", can be resumed"
	}
	if l.AwaitsUpload {
		words += ", waiting for upload"
	}
	return words
}

// gameLine is how a line of `games --json` and of `arbiter games --json` begins.
type gameLine struct {
	GameID      protocol.GameID `json:"game_id"`
	White       string          `json:"white"`
	Black       string          `json:"black"`
	State       game.Status     `json:"state"`
	Result      string          `json:"result"`
	Termination string          `json:"termination"`
	Closed      bool            `json:"closed"`
	Plies       int             `json:"plies"`
	Time        string          `json:"time"`
	Mode        string          `json:"mode"`
}

func gameLineOf(l store.Listed) gameLine {
	return gameLine{
		GameID: l.Game, White: l.Names[protocol.White], Black: l.Names[protocol.Black],
		State: l.Status, Result: l.Outcome.Result.String(), Termination: l.Outcome.Termination.String(),
		Closed: l.Closed, Plies: l.Plies, Time: l.Time.String(), Mode: l.Mode.String(),
	}
}

// sidesWith names the sides whose value is not zero.
func sidesWith[T comparable](bySide [2]T) []string {
	var zero T
	names := []string{}
	for side, value := range bySide {
		if value != zero {
			names = append(names, protocol.Side(side).String())
		}
	}
	return names
}

type storedGameLine struct {
	gameLine
	Rated        bool     `json:"rated"`
	Added        string   `json:"added"`
	Played       []string `json:"played"`
	Imported     bool     `json:"imported"`
	Resumable    bool     `json:"resumable"`
	AwaitsUpload bool     `json:"awaiting_upload"`
}

func writeGameJSON(out io.Writer, l store.Listed) error {
	return writeJSONLine(out, storedGameLine{
		gameLine: gameLineOf(l), Rated: l.Rated, Added: timestamp(l.Added), Played: sidesWith(l.Played),
		Imported: l.Imported, Resumable: l.Resumable, AwaitsUpload: l.AwaitsUpload,
	})
}
