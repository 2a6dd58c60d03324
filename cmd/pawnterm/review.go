package main

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"pawnterm/internal/config"
	"pawnterm/internal/engine"
	"pawnterm/internal/files/pgn"
	"pawnterm/internal/review"
	"pawnterm/protocol/game"
)

func (a *app) analyst(cfg *config.Config, options []engine.Option) *review.Analyst {
	return review.NewAnalyst(cfg.Engine, options, filepath.Join(a.home().Dir, "reviews"))
}

// addEngineOptionFlag returns what reads the flag, once the command line has been parsed.
func addEngineOptionFlag(cmd *cobra.Command) func() ([]engine.Option, error) {
	texts := cmd.Flags().StringArray("engine-option", nil, "set the UCI engine's option `NAME=VALUE`; may be repeated")
	return func() ([]engine.Option, error) {
		options, err := engine.ParseOptions(*texts)
		if err != nil {
			return nil, usageError(cmd, err)
		}
		return options, nil
	}
}

// addReviewFlags returns what makes the analyst that they ask for.
func (a *app) addReviewFlags(cmd *cobra.Command) func() (*review.Analyst, error) {
	addSettingFlags(cmd.Flags(), "engine")
	engineOptions := addEngineOptionFlag(cmd)
	return func() (*review.Analyst, error) {
		options, err := engineOptions()
		if err != nil {
			return nil, err
		}
		cfg, err := a.config()
		if err != nil {
			return nil, err
		}
		return a.analyst(cfg, options), nil
	}
}

func annotator(ctx context.Context, analyst *review.Analyst) func(*game.Game) (pgn.Annotations, error) {
	return func(g *game.Game) (pgn.Annotations, error) {
		if g.State().Phase != game.Ended {
			return pgn.Annotations{}, errors.New("a game that could go on gets no help from an engine")
		}
		r, err := analyst.Review(ctx, g.State().Position.Line(), nil)
		if err != nil {
			return pgn.Annotations{}, err
		}
		return r.Annotations(), nil
	}
}
