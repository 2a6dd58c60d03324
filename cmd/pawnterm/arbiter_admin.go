package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/arbiter/ratings"
	"pawnterm/protocol"
)

// ledger makes none: a mistyped --home must not look like an arbiter without games.
func (a *app) ledger(open func(string) (*ledger.Ledger, error)) (*ledger.Ledger, error) {
	dir := a.home().Dir
	if _, err := os.Stat(ledger.File(dir)); err != nil {
		return nil, withHint(fmt.Errorf("no arbiter has run in %s: %w", dir, errors.Unwrap(err)), "Give the --home that `pawnterm arbiter serve` has, on its machine.")
	}
	l, err := open(dir)
	if err == nil {
		a.closers = append(a.closers, l.Close)
	}
	return l, err
}

func arbiterGamesCommand(a *app) *cobra.Command {
	return a.withJSON("print one JSON object a line", &cobra.Command{
		Use:   "games",
		Short: "List the arbiter's games, oldest first",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			l, err := a.ledger(ledger.OpenToRead)
			if err != nil {
				return err
			}
			out, write := bufio.NewWriter(a.stdout), writeCaseJSON
			if !a.json {
				write = writeCaseRow
				writeGameHeading(out)
			}
			return errors.Join(l.Cases(func(c ledger.Case) error { return write(out, c) }), out.Flush())
		},
	})
}

func writeCaseRow(out io.Writer, c ledger.Case) error {
	l := c.ListedAt(ledger.Now())
	counting, _ := ratings.CountingOf(c, ledger.Now())
	l.Rated = counting == ratings.Counts
	words := resultWords(l)
	if c.Rated && !l.Rated {
		words += ", not rated: " + strings.ReplaceAll(string(counting), "_", " ")
	}
	return writeGameRow(out, l, words)
}

type caseLine struct {
	gameLine
	MarkedRated bool             `json:"marked_rated"`
	Rated       bool             `json:"rated"`
	Rating      ratings.Counting `json:"rating"`
	Certified   bool             `json:"certified"`
	Public      bool             `json:"public"`
	Reported    []string         `json:"reported"`
	Added       string           `json:"added"`
}

func writeCaseJSON(out io.Writer, c ledger.Case) error {
	l := c.ListedAt(ledger.Now())
	counting, _ := ratings.CountingOf(c, ledger.Now())
	return writeJSONLine(out, caseLine{
		gameLine: gameLineOf(l), MarkedRated: c.Rated, Rated: counting == ratings.Counts, Rating: counting,
		Certified: c.Certified, Public: c.Public, Reported: sidesWith(c.Reported), Added: timestamp(l.Added),
	})
}

func arbiterRevokeCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "revoke NAME|FINGERPRINT",
		Short: "Revoke all the devices of an account, or one by its fingerprint",
		Long: "Revoke all the devices of an account, or one by its fingerprint. It is cut off within a second,\n" +
			"and for good. Its later games are saved and not rated. `arbiter code` lets the owner back in.",
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return a.revoke(strings.TrimSpace(args[0])) },
	}
}

func (a *app) revoke(whom string) error {
	l, err := a.ledger(ledger.Open)
	if err != nil {
		return err
	}
	revoked, err := l.Revoke(whom, ledger.Now())
	if err != nil {
		return err
	}
	if len(revoked) == 0 {
		fmt.Fprintln(a.stderr, "That was revoked already.")
	}
	for _, device := range revoked {
		fmt.Fprintf(a.stdout, "Revoked %s of %s\n", device.Key.Fingerprint(), protocol.Printable(device.Account, protocol.MaxName))
	}
	return nil
}

func arbiterCodeCommand(a *app) *cobra.Command {
	return a.withJSON("print one JSON object", &cobra.Command{
		Use:   "code NAME",
		Short: "Make a one-time code for an account that has no device left",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			l, err := a.ledger(ledger.Open)
			if err != nil {
				return err
			}
			account, err := l.AccountNamed(args[0])
			if err != nil {
				return err
			}
			code, err := l.NewCode(nil, account)
			if err != nil {
				return err
			}
			return a.printCode(code, "ADDR")
		},
	})
}
