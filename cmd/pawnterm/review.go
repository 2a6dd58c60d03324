package main

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"pawnterm/internal/config"
	"pawnterm/internal/engine"
	"pawnterm/internal/review"
)

func (a *app) addReviewFlags(cmd *cobra.Command) {
	addSettingFlags(cmd.Flags(), "engine")
	cmd.Flags().StringArrayVar(&a.engineOptions, "engine-option", nil, "set the UCI engine's option `NAME=VALUE`; may be repeated")
}

func (a *app) parseEngineOptions() (options []engine.Option, _ error) {
	for _, text := range a.engineOptions {
		option, err := engine.ParseOption(text)
		if err != nil {
			return nil, usageError(a.cmd, err)
		}
		options = append(options, option)
	}
	return options, nil
}

func (a *app) analyst(cfg *config.Config, options []engine.Option) *review.Analyst {
	return review.NewAnalyst(cfg.Engine, options, filepath.Join(a.home().Dir, "reviews"))
}

// startAnalyst starts the engine that reviews, until the command returns.
func (a *app) startAnalyst(ctx context.Context) (*review.Analyst, error) {
	options, err := a.parseEngineOptions()
	if err != nil {
		return nil, err
	}
	cfg, err := a.config()
	if err != nil {
		return nil, err
	}
	analyst := a.analyst(cfg, options)
	a.closers = append(a.closers, analyst.Close)
	return analyst, badInput(analyst.Start(ctx))
}
