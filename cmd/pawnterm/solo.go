package main

import (
	"context"

	"github.com/spf13/cobra"

	"pawnterm/internal/device/session"
	"pawnterm/internal/engine"
	"pawnterm/internal/view"
)

func soloCommand(a *app) *cobra.Command {
	var f outputMode
	var resume bool
	cmd := &cobra.Command{
		Use:     "solo",
		Short:   "Play the built-in opponent or a UCI engine",
		Long:    "Play the built-in opponent, or the UCI engine that --engine starts. The game is signed and stored like any other, and needs no network.",
		Example: "  pawnterm solo --level 3\n  pawnterm solo --engine stockfish --move-time 100ms --color black",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.runSession(cmd, f, func(ctx context.Context, p *plan) error {
				terms, err := a.terms(p.choice)
				if err != nil {
					return err
				}
				if a.given("engine", "level", "engine-option") {
					if p.Opponent, err = a.openEngine(ctx); err != nil {
						return err
					}
				}
				if level, err := engine.ParseLevel(a.level); err == nil && !a.given("engine") {
					p.level = view.BotLevel(level)
				}
				if p.Opponent.Pace = soloPace; !f.hasScreen() {
					p.Opponent.Pace = 0
				}
				p.LAN, p.Arbiter, p.resumeCommand = nil, nil, "pawnterm solo --resume"
				if p.goal.Command = (view.ChallengeBot{Terms: terms}); resume {
					p.goal.Resume = &session.Resume{SoloOnly: true}
				}
				return nil
			})
		},
	}
	flags := f.addFlags(cmd)
	addSettingFlags(flags, "time", "color")
	a.addEngineFlags(cmd)
	flags.BoolVar(&resume, "resume", false, "go on with the newest unfinished solo game")
	return cmd
}
