package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"pawnterm/internal/store"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

func gamesCommand(a *app) *cobra.Command {
	var asJSON bool
	var last uint16
	cmd := &cobra.Command{
		Use:   "games",
		Short: "List the stored games, oldest first",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return a.listGames(asJSON, int(last)) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object a line")
	cmd.Flags().Uint16Var(&last, "last", 0, "list only the newest `N` games")
	return cmd
}

func (a *app) listGames(asJSON bool, last int) error {
	games, err := a.store()
	if err != nil {
		return err
	}
	enrolment, err := a.enrolment()
	if err != nil {
		return err
	}
	count, err := games.Count()
	if err != nil {
		return err
	}
	skip := 0
	if last > 0 {
		skip = max(0, count-last)
	}
	bar := a.startProgress("Listing", count-skip)
	out, write := bar.buffered(a.stdout), writeGameJSON
	switch {
	case asJSON:
	case count == 0:
		fmt.Fprintln(a.stderr, "No games yet. Play one with `pawnterm`, or with `pawnterm solo`.")
	default:
		write = writeGameRow
		writeGameHeading(out)
	}
	defer bar.clear()
	now := time.Now()
	for listed, err := range games.Games(skip) {
		if err != nil {
			return err
		}
		listed.Status = listed.StatusAt(now)
		listed.AwaitsUpload = listed.AwaitsUpload && enrolment != nil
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

func writeGameRow(out io.Writer, l store.Listed) error {
	return writeRowWithResult(out, l, standing(l))
}

func writeRowWithResult(out io.Writer, l store.Listed, result string) error {
	_, err := fmt.Fprintf(out, gameRowFormat, shortID(l.Game), l.Added.Format(time.DateOnly),
		nameColumn(l.Names[protocol.White]), nameColumn(l.Names[protocol.Black]), l.Time, fmt.Sprint((l.Plies+1)/2), result)
	return err
}

func shortID(id protocol.GameID) string { return id.String()[:8] }

// nameColumn has a fixed width, so that rows can be printed as they are read.
func nameColumn(name string) string {
	const cells = 12
	name = protocol.Printable(name, cells)
	return name + strings.Repeat(" ", max(0, cells-ansi.StringWidth(name)))
}

func standing(l store.Listed) string {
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

type listedGame struct {
	GameID       protocol.GameID `json:"game_id"`
	White        string          `json:"white"`
	Black        string          `json:"black"`
	State        game.Status     `json:"state"`
	Result       string          `json:"result"`
	Termination  string          `json:"termination"`
	Closed       bool            `json:"closed"`
	Plies        int             `json:"plies"`
	Time         string          `json:"time"`
	Mode         string          `json:"mode"`
	Rated        bool            `json:"rated"`
	Added        string          `json:"added"`
	Played       []string        `json:"played"`
	Imported     bool            `json:"imported"`
	Resumable    bool            `json:"resumable"`
	AwaitsUpload bool            `json:"awaiting_upload"`
}

func writeGameJSON(out io.Writer, l store.Listed) error {
	played := []string{}
	for side, seated := range l.Played {
		if seated {
			played = append(played, protocol.Side(side).String())
		}
	}
	return writeJSONLine(out, listedGame{
		GameID: l.Game, White: l.Names[protocol.White], Black: l.Names[protocol.Black],
		State: l.Status, Result: l.Outcome.Result.String(), Termination: l.Outcome.Termination.String(),
		Closed: l.Closed, Plies: l.Plies, Time: l.Time.String(), Mode: l.Mode.String(), Rated: l.Rated,
		Added: timestamp(l.Added), Played: played, Imported: l.Imported, Resumable: l.Resumable, AwaitsUpload: l.AwaitsUpload,
	})
}
