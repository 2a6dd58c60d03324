package main

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"pawnterm/internal/engine"
	"pawnterm/internal/files/pgn"
	"pawnterm/internal/review"
	"pawnterm/protocol/game"
)

// analysts returns what makes an analyst with the engine of the settings.
func (a *app) analysts(options []engine.Option) (func() *review.Analyst, error) {
	cfg, err := a.config()
	return func() *review.Analyst {
		return review.NewAnalyst(cfg.Engine, options, filepath.Join(a.home().Dir, "reviews"))
	}, err
}

// addReviewFlags returns analysts for the flags that it adds.
func (a *app) addReviewFlags(cmd *cobra.Command) func() (func() *review.Analyst, error) {
	addSettingFlags(cmd.Flags(), "engine")
	texts := cmd.Flags().StringArray("engine-option", nil, "set the UCI engine's option `NAME=VALUE`; may be repeated")
	return func() (func() *review.Analyst, error) {
		options, err := engine.ParseOptions(*texts)
		if err != nil {
			return nil, usageError(cmd, err)
		}
		return a.analysts(options)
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
