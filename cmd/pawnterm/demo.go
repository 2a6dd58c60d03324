package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"pawnterm/cmd/pawnterm/console"
	"pawnterm/internal/config"
	"pawnterm/internal/lab/drill"
	"pawnterm/ui/demo"
	"pawnterm/ui/term"
)

// demoCommand takes nothing from the app, so it can't touch the user's home.
func demoCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use:   "demo [ATTACK]",
		Short: "Show the protocol and its attacks on a projector",
		Long: "Show two players side by side with the protocol between them, and watch any attack play out.\n" +
			"It opens with a fair game, or with ATTACK, a name from `pawnterm drill list`.\n" +
			"It runs in memory: no network, and none of your keys, games or settings.",
		Example: "  pawnterm demo\n  pawnterm demo second-thoughts",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			first := demo.FairGame()
			if len(args) > 0 {
				if first, err = drill.Find(args[0]); err != nil {
					return badInput(withHint(err, "`pawnterm drill list` names them all."))
				}
			}
			if err := console.Check(); err != nil {
				return withHint(err, "For the attacks as text, use `pawnterm drill run --all --verbose`.")
			}
			return console.Use(cmd.Context(), func(ctx context.Context, terminal term.Terminal) error {
				return demo.Run(ctx, terminal, first, pieceStyle(config.PiecesAuto, os.Getenv("TERM")))
			})
		},
	}
}
