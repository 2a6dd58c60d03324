package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"pawnterm/cmd/pawnterm/console"
	"pawnterm/internal/config"
	"pawnterm/internal/lab/drill"
	"pawnterm/ui/demo"
	"pawnterm/ui/term"
)

// demoCommand is not given the app, so it can't touch the user's home.
func demoCommand() *cobra.Command {
	options := demo.Options{First: demo.FairGame()}
	command := &cobra.Command{
		Use:   "demo [ATTACK]",
		Short: "Show the protocol and its attacks on a projector",
		Long: "Show two players side by side with the protocol between them, and watch any attack play out.\n" +
			"It opens with a fair game, or with ATTACK, a name from `pawnterm drill list`.\n" +
			"It runs in memory: no network, and none of your keys, games or settings.",
		Example: "  pawnterm demo\n  pawnterm demo second-thoughts\n  pawnterm demo --talk",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) > 0 && (options.Talk || options.Loop) {
				return usageError(cmd, errors.New("the talk has its own attacks: leave out ATTACK, or --talk and --loop"))
			}
			if len(args) > 0 {
				if options.First, err = drill.Find(args[0]); err != nil {
					return badInput(withHint(err, "`pawnterm drill list` names them all."))
				}
			}
			if err := console.Check(); err != nil {
				return withHint(err, "For the attacks as text, use `pawnterm drill run --all --verbose`.")
			}
			return console.Use(cmd.Context(), func(ctx context.Context, terminal term.Terminal) error {
				options.Pieces = pieceStyle(config.PiecesAuto, os.Getenv("TERM"))
				return demo.Run(ctx, terminal, options)
			})
		},
	}
	command.Flags().BoolVar(&options.Talk, "talk", false, "a ten-minute talk, which a clicker's two keys drive")
	command.Flags().BoolVar(&options.Loop, "loop", false, "the talk, unattended and for ever, for a booth")
	return command
}
