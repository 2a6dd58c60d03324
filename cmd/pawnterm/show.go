package main

import (
	"context"

	"github.com/spf13/cobra"

	"pawnterm/cmd/pawnterm/console"
	"pawnterm/ui"
	"pawnterm/ui/term"
)

func showCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "show {GAME | FILE.pgn}",
		Short: "Review a stored game or a PGN file",
		Long: "Step through a game, with its mistakes, the better moves and the time per move. GAME is an id, a\n" +
			"prefix of one, or \"last\". The games of a PGN file are unsigned, and are not stored.",
		Example: "  pawnterm show last\n  pawnterm show games.pgn --engine builtin\n  pawnterm show games.pgn --json",
		Args:    cobra.ExactArgs(1),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each game, without a terminal")
	a.addReviewFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if asJSON && namesFile(args[0]) {
			return a.printFileGames(args[0])
		}
		games, err := a.storeToRead()
		if err != nil {
			return err
		}
		listed, err := games.Find(args[0])
		if err != nil {
			return err
		}
		if asJSON {
			return a.printStoredGame(listed.Game)
		}
		if err := console.Check(); err != nil {
			return withHint(err, "For text, add --json, or use `pawnterm export GAME --format pgn`.")
		}
		options, err := a.uiOptions()
		if err != nil {
			return err
		}
		options.Review = &listed.Game
		return showScreens(cmd.Context(), options)
	}
	return cmd
}

func showScreens(ctx context.Context, options ui.Options) error {
	return console.Use(ctx, func(ctx context.Context, terminal term.Terminal) error { return ui.Run(ctx, terminal, options) })
}
