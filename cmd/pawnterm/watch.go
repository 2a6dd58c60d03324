package main

import (
	"context"

	"github.com/spf13/cobra"

	"pawnterm/internal/view"
)

func watchCommand(a *app) *cobra.Command {
	var f outputMode
	cmd := &cobra.Command{
		Use:   "watch PEER",
		Short: "Follow a public game, checking every signature",
		Long:  "Follow the game that PEER, a name on the LAN or host[:port], is playing. Both players must have made it --public.",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.runSession(cmd, f, func(_ context.Context, p *plan) error {
				p.Unlisted, p.goal.Command = true, view.Watch{Peer: args[0]}
				return nil
			})
		},
	}
	f.addFlags(cmd)
	return cmd
}
