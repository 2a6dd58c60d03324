package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/arbiter/ratings"
	"pawnterm/internal/engine"
	"pawnterm/protocol"
)

func arbiterAccountsCommand(a *app) *cobra.Command {
	var command string
	cmd := a.withJSON("print one JSON object a line", &cobra.Command{
		Use:   "accounts",
		Short: "List the ratings, and each account's cancellations and disputes",
		Long: "List the ratings, and each account's cancellations and disputes with an evaluation of the\n" +
			"last position from that account's side. Many with a minus sign suggest a sore loser.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.listAccounts(cmd.Context(), command) },
	})
	cmd.Flags().StringVar(&command, "engine", engine.BuiltinCommand, "evaluate with the UCI engine that `CMD` starts")
	return cmd
}

func (a *app) listAccounts(ctx context.Context, command string) error {
	l, err := a.ledger(ledger.OpenToRead)
	if err != nil {
		return err
	}
	judge, err := engine.Setup{Command: command}.Open(ctx)
	if err != nil {
		return err
	}
	defer judge.Close()
	accounts, err := ratings.Accounts(ctx, l, judge, ledger.Now())
	if err != nil {
		return err
	}
	var text strings.Builder
	fmt.Fprintf(&text, accountRowFormat, nameColumn("NAME"), "RATING", "RD", "WON", "DRAWN", "LOST", "CANCELED", "DISPUTED", "DEVICES")
	for _, account := range accounts {
		writeAccountRows(&text, account)
	}
	return printResult(a, text.String(), accounts...)
}

const accountRowFormat = "%s  %-6v %4v %5v %5v %5v %9v %9v  %s\n"

func writeAccountRows(out *strings.Builder, a ratings.Account) {
	rating, revoked := fmt.Sprintf("%.0f", a.Rating), 0
	if a.Provisional {
		rating += "?"
	}
	for _, device := range a.Devices {
		if device.Revoked {
			revoked++
		}
	}
	devices := fmt.Sprint(len(a.Devices) - revoked)
	if revoked > 0 {
		devices += fmt.Sprintf(", %d revoked", revoked)
	}
	fmt.Fprintf(out, accountRowFormat, nameColumn(a.Name), rating, fmt.Sprintf("%.0f", a.Deviation),
		a.Wins, a.Draws, a.Losses, a.Cancellations, a.Disputes, devices)
	for _, incident := range a.Incidents {
		fmt.Fprintf(out, "  %s  %-13s at %6s after %d plies against %s, ended by %s\n", shortID(incident.Game), cmp.Or(incident.Termination, string(incident.State)), incident.Evaluation,
			incident.Plies, protocol.Printable(incident.Opponent, protocol.MaxName), cmp.Or(protocol.Printable(incident.EndedBy, protocol.MaxName), "neither"))
	}
}
