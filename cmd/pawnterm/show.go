package main

import (
	"context"

	"github.com/spf13/cobra"

	"pawnterm/cmd/pawnterm/console"
	"pawnterm/ui"
	"pawnterm/ui/term"
)

func showCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show GAME",
		Short: "Step through a stored game",
		Long: "Step through a stored game, with its verification status and the time per move. With an engine\n" +
			"set, a finished game also gets an evaluation graph. GAME is an id, a prefix of one, or \"last\".",
		Example: "  pawnterm show last\n  pawnterm show 3f9a --engine stockfish",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			games, err := a.storeToRead()
			if err != nil {
				return err
			}
			listed, err := games.Find(args[0])
			if err != nil {
				return err
			}
			if err := console.Check(); err != nil {
				return withHint(err, "For text, use `pawnterm export GAME --format pgn`.")
			}
			options, err := a.uiOptions()
			if err != nil {
				return err
			}
			options.Review = &listed.Game
			return showScreens(cmd.Context(), options)
		},
	}
	addSettingFlags(cmd.Flags(), "engine")
	return cmd
}

func showScreens(ctx context.Context, options ui.Options) error {
	return console.Use(ctx, func(ctx context.Context, terminal term.Terminal) error { return ui.Run(ctx, terminal, options) })
}
