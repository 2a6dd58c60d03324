package main

import (
	"github.com/spf13/cobra"

	"pawnterm/internal/view"
)

func watchCommand(a *app) *cobra.Command {
	var f face
	cmd := &cobra.Command{
		Use:   "watch PEER",
		Short: "Follow a public game, checking every signature",
		Long:  "Follow the game that PEER, a name on the LAN or host[:port], is playing. Both players must have made it --public.",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.runSession(cmd, f, func(s *session) (func() error, error) {
				err := s.goOnline()
				s.announces = nil // a spectator is not looking for a game
				return func() error { return <-s.Submit(view.Watch{Peer: args[0]}) }, err
			})
		},
	}
	f.addFlags(cmd)
	return cmd
}
