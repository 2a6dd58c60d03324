package main

import (
	"github.com/spf13/cobra"

	"pawnterm/protocol"
)

func soloCommand(a *app) *cobra.Command {
	var f face
	var resume bool
	cmd := &cobra.Command{
		Use:     "solo",
		Short:   "Play the built-in opponent or a UCI engine",
		Long:    "Play the built-in opponent, or the UCI engine that --engine starts. The game is signed and stored like any other, and needs no network.",
		Example: "  pawnterm solo\n  pawnterm solo --engine stockfish --move-time 100ms --color black",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.runSession(cmd, f, func(s *session) (func() error, error) {
				return s.prepareSolo(cmd.Flags().Changed("engine"), resume)
			})
		},
	}
	flags := f.addFlags(cmd)
	addSettingFlags(flags, "time", "color", "engine", "move-time")
	flags.BoolVar(&resume, "resume", false, "go on with the newest unfinished solo game")
	return cmd
}

func (s *session) prepareSolo(useEngine, resume bool) (func() error, error) {
	terms, err := s.settings.Terms(s.settings.Time, s.settings.Color, false, protocol.Offline)
	if err != nil {
		return nil, badInput(err)
	}
	opponent := s.builtinOpponent()
	if useEngine {
		if opponent, err = s.openEngine(); err != nil {
			return nil, err
		}
	}
	if opponent.Pace = soloPace; !s.hasScreen() {
		opponent.Pace = 0
	}
	s.addSolo(s.ctx, opponent, s.failWith)
	s.resumeCommand = "pawnterm solo --resume"
	if resume {
		return func() error { return s.resume("", new(s.soloKey().Public())) }, nil
	}
	return func() error { return s.challenge(soloAddr, terms) }, nil
}
