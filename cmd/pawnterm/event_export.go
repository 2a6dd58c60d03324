package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"pawnterm/internal/arbiter/event"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/files/gamefile"
	"pawnterm/internal/files/pgn"
	"pawnterm/keys"
)

func (o *organiser) exportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "export [DIR]",
		Short: "Write the games as PGN, their signed reports, and a CSV crosstable",
		Long:  "Write games.pgn, crosstable.csv and one signed report for each game into DIR (default: event-N).",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			l, e, err := o.read()
			if err != nil {
				return err
			}
			dir := cmp.Or(cmp.Or(args...), fmt.Sprint("event-", e.Number))
			games, err := exportEvent(l, e, dir)
			if err != nil {
				return err
			}
			defer o.warnOfUndecided(e)
			_, err = fmt.Fprintf(o.stdout, "Wrote games.pgn, crosstable.csv and the signed reports to %s. Games: %d.\n", dir, games)
			return err
		},
	}
}

// exportEvent writes all that it can, even if a game is damaged.
func exportEvent(l *ledger.Ledger, e *event.Event, dir string) (games int, err error) {
	key, err := l.Key()
	if err != nil {
		return 0, err
	}
	if err := checkExportFolder(dir, e); err != nil {
		return 0, err
	}
	type exported struct {
		pgn []byte
		err error
	}
	begun := slices.DeleteFunc(slices.Clone(e.Pairings), func(p event.Pairing) bool { return !p.HasGame() })
	var all, table bytes.Buffer
	for one := range gamefile.Map(slices.Values(begun), func(p event.Pairing) exported {
		text, err := exportEventGame(l, key, e, p, dir)
		return exported{text, err}
	}) {
		all.Write(one.pgn)
		err = errors.Join(err, one.err)
	}
	err = errors.Join(err, e.WriteCrosstable(&table))
	return len(begun), errors.Join(err, writeExported(dir, "games.pgn", all.Bytes()), writeExported(dir, "crosstable.csv", table.Bytes()))
}

// checkExportFolder lets an export replace an earlier one of the same event, and no other games.pgn.
func checkExportFolder(dir string, e *event.Event) error {
	old, _ := os.ReadFile(filepath.Join(dir, "games.pgn")) //nolint:gosec // the user's own folder; with no such file there is nothing to lose
	ours := 0
	for _, p := range e.Pairings {
		if _, err := os.Stat(filepath.Join(dir, reportName(p))); err == nil {
			ours++
		}
	}
	if len(old) > 0 && (ours == 0 || bytes.Count(old, []byte(`[Event "`)) > ours) {
		return withHint(fmt.Errorf("%s holds a games.pgn that is not this event's", dir), "Name another folder.")
	}
	return os.MkdirAll(dir, 0o750)
}

func reportName(p event.Pairing) string { return p.Game.ID.String() + ".report.json" }

func writeExported(dir, name string, data []byte) error {
	return os.WriteFile(filepath.Join(dir, name), data, 0o644) //nolint:gosec // an event's games are public
}

func exportEventGame(l *ledger.Ledger, key *keys.Private, e *event.Event, p event.Pairing, dir string) ([]byte, error) {
	filed, err := l.Case(p.Game.ID)
	if err != nil {
		return nil, err
	}
	g, err := l.Replay(p.Game.ID, key)
	if err != nil {
		return nil, err
	}
	a := pgn.Annotations{Event: e.Name, Round: strconv.Itoa(p.Round)}
	if p.State() == event.ByHand {
		a.Remark = fmt.Sprintf("Scored %s by the organiser.", p.Result())
	}
	text := pgn.Annotated(g, time.UnixMilli(int64(filed.Added)), a)
	return text, writeExported(dir, reportName(p), append(g.Report().JSON(), '\n'))
}
